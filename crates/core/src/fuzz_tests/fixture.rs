//! A temporary copy of the home that the first release wrote.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::interface::prolong_command::{self, CommandContext};
use crate::interface::{Reply, recall_tool};
use crate::project::{DataDirectory, SessionHeader};
use crate::render::Audience;
use crate::render::user::status::HostInfo;
use crate::service::{Engine, Session, SessionStart, Workspace};
use crate::warnings::Warnings;

const SAMPLE_HOME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../__test__/fixtures/home-format-1");
pub const PROJECT_NAME: &str = "shop-a83d4f15f4b900df";

pub struct Fixture {
    directory: TempDir,
}

impl Fixture {
    pub fn create_empty() -> Self {
        Self { directory: tempfile::tempdir().unwrap() }
    }

    pub fn create_with_home() -> Self {
        let fixture = Self::create_empty();
        for source in list_files(Path::new(SAMPLE_HOME)) {
            let path = Path::new("home").join(source.strip_prefix(SAMPLE_HOME).unwrap());
            fixture.write_file(path, fs::read(source).unwrap());
        }
        fixture
    }

    pub fn get_path(&self, relative_path: impl AsRef<Path>) -> PathBuf {
        self.directory.path().join(relative_path)
    }

    pub fn get_project_path(&self, relative_path: &str) -> PathBuf {
        self.get_path("home/prolong/projects").join(PROJECT_NAME).join(relative_path)
    }

    pub fn write_file(&self, relative_path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.get_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Each workspace has a new engine, and so no cached state.
    pub fn open_workspace(&self) -> Workspace {
        let data_directory = DataDirectory::new(self.get_path("home"), None);
        let engine = Engine::new(data_directory, Warnings::new(|_| ()), Default::default());
        Workspace::new(engine, Default::default(), "a test")
    }

    /// Runs `/prolong` in the sample home's main session.
    pub fn run_prolong_command(&self, input: &str) -> Reply {
        let header = SessionHeader { id: "session-main".into(), cwd: self.get_path(""), ..SessionHeader::default() };
        let session = Session::open(self.open_workspace().engine, header, SessionStart::Resumed);
        let host = HostInfo { dsh_version: None, has_log_section: true };
        let context =
            CommandContext { session, config: Some(Default::default()), host, audience: Audience::from_locale("en") };
        prolong_command::run_command(&context, input)
    }

    pub fn open_project(&self) -> Workspace {
        self.open_workspace().select_project(PROJECT_NAME).unwrap()
    }
}

pub fn list_files(root: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Returns the text of the reply, which must be bounded whatever the arguments and the stored files are.
pub fn run_recall(workspace: &Workspace, arguments: &Value) -> String {
    let text = recall_tool::run_call(workspace, &arguments.to_string()).text;
    assert!((1..64 << 10).contains(&text.len()), "{} bytes for {arguments}", text.len());
    text
}

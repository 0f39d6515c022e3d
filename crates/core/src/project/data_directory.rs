//! The paths under `$DSH_HOME` that all projects share.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::paths::Project;
use super::session_key::SessionKey;
use crate::Result;
use crate::fs::{DirectoryPath, FileLock, OpenMode};

const FORGET_MARKER: &str = "last-forget";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct DataDirectory {
    root: PathBuf,
    user_home: Option<PathBuf>,
}

impl DataDirectory {
    /// `root` is `$DSH_HOME`, and `user_home` the user's home directory.
    pub fn new(root: PathBuf, user_home: Option<PathBuf>) -> Self {
        Self { root, user_home: user_home.and_then(|path| dunce::canonicalize(path).ok()) }
    }

    pub fn get_root(&self) -> &Path {
        &self.root
    }

    pub fn get_user_home(&self) -> Option<&Path> {
        self.user_home.as_deref()
    }

    pub fn get_user_notes_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.root.join("memories"))
    }

    pub fn get_user_history_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("history"))
    }

    pub fn get_settings_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("settings"))
    }

    /// Holds what earlier imports from other agents read.
    pub fn get_imports_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("imports"))
    }

    pub fn get_prompt_cache_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("prompts"))
    }

    /// Holds the project of each directory that has no git repository.
    pub fn get_bindings_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("directories"))
    }

    /// Holds the order of each author's changes to notes.
    pub fn get_undo_stacks_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("undo"))
    }

    /// Holds a session's record, locks and markers.
    pub fn get_session_state_path(&self, session: &SessionKey) -> DirectoryPath {
        DirectoryPath::from_trusted(self.get_plugin_path().join("state").join(session))
    }

    /// The project whose data directory is `name`, with no work tree.
    pub fn get_project(&self, name: &str) -> Project {
        Project { name: name.into(), work_tree: None, data_path: self.get_plugin_path().join("projects").join(name) }
    }

    pub fn list_projects(&self) -> Result<Vec<Project>> {
        let projects_path = DirectoryPath::from_trusted(self.get_plugin_path().join("projects"));
        let Some(directory) = projects_path.open_existing()? else { return Ok(Vec::new()) };
        let mut names = directory.list_names()?;
        names.retain(|name| !name.starts_with('.'));
        Ok(names.iter().map(|name| self.get_project(name)).collect())
    }

    /// Guards the records of projects and sessions, and the installed preset.
    pub fn lock_records(&self) -> Result<FileLock> {
        FileLock::acquire(&DirectoryPath::from_trusted(self.get_plugin_path()).open_or_create()?, "lock", LOCK_TIMEOUT)
    }

    /// Signals to every process that a missing note may have been forgotten rather than deleted.
    pub fn touch_forget_marker(&self) -> Result<()> {
        let directory = DirectoryPath::from_trusted(self.get_plugin_path()).open_or_create()?;
        Ok(directory.open_file(FORGET_MARKER, OpenMode::ReadWrite)?.set_modified(SystemTime::now())?)
    }

    /// When a note was last forgotten, by any process.
    pub fn read_last_forget_time(&self) -> Option<SystemTime> {
        fs_err::metadata(self.get_plugin_path().join(FORGET_MARKER)).ok()?.modified().ok()
    }

    pub fn get_plugin_path(&self) -> PathBuf {
        self.root.join("prolong")
    }
}

//! Codex: `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`, and `archived_sessions/`.

mod catalog;
mod injected_text;
mod output;
mod parser;
mod patch;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::catalog::Catalog;
use super::importer::{Importer, RecordParser};

const SESSION_DIRECTORIES: [&str; 2] = ["sessions", "archived_sessions"];

pub struct CodexImporter {
    path: PathBuf,
    catalog: OnceLock<Arc<Catalog>>,
}

impl CodexImporter {
    /// `path` is Codex's data directory, a directory in it, or one transcript.
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), catalog: OnceLock::new() }
    }

    fn list_session_directories(home: &Path) -> Vec<PathBuf> {
        SESSION_DIRECTORIES.iter().map(|name| home.join(name)).filter(|path| path.is_dir()).collect()
    }

    fn find_home(&self) -> &Path {
        if Self::list_session_directories(&self.path).is_empty() {
            for ancestor in self.path.ancestors() {
                if SESSION_DIRECTORIES.iter().any(|name| ancestor.ends_with(name)) {
                    return ancestor.parent().unwrap_or(ancestor);
                }
            }
        }
        &self.path
    }
}

impl Importer for CodexImporter {
    fn list_search_roots(&self) -> Vec<PathBuf> {
        let directories = Self::list_session_directories(&self.path);
        if directories.is_empty() { vec![self.path.clone()] } else { directories }
    }

    fn create_parser(&self, _transcript_path: &Path) -> Box<dyn RecordParser> {
        let catalog = self.catalog.get_or_init(|| Catalog::read(self.find_home()).into());
        Box::new(parser::CodexParser::new(catalog.clone()))
    }
}

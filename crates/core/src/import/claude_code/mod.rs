//! Claude Code: `projects/<slug>/<session id>.jsonl`, with subagents and long outputs in `<session id>/`.

mod injected_text;
mod note_directories;
mod parser;
mod tasks;
mod tools;

use std::path::{Path, PathBuf};

use super::importer::{Importer, NoteDirectory, RecordParser};

pub struct ClaudeCodeImporter {
    root: PathBuf,
}

impl ClaudeCodeImporter {
    /// `path` is Claude Code's data directory, a directory in it, or one transcript.
    pub fn new(path: &Path) -> Self {
        let projects = path.join("projects");
        Self { root: if projects.is_dir() { projects } else { path.into() } }
    }
}

impl Importer for ClaudeCodeImporter {
    fn list_search_roots(&self) -> Vec<PathBuf> {
        let mut roots = vec![self.root.clone()];
        let session_directory = self.root.with_extension("");
        if self.root.is_file() && session_directory.is_dir() {
            roots.push(session_directory);
        }
        roots
    }

    fn create_parser(&self, transcript_path: &Path) -> Box<dyn RecordParser> {
        Box::new(parser::ClaudeCodeParser::new(transcript_path))
    }

    fn list_note_directories(&self, working_directories: &[(&Path, &Path)]) -> Vec<NoteDirectory> {
        note_directories::list_note_directories(&self.root, working_directories)
    }
}

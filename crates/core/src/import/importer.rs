//! What the import needs to know about an agent's transcripts.

use std::path::{Path, PathBuf};

use super::transcript::Transcript;

pub trait Importer: Sync {
    /// The files and directories to search for transcripts.
    fn list_search_roots(&self) -> Vec<PathBuf>;

    fn create_parser(&self, transcript_path: &Path) -> Box<dyn RecordParser>;

    /// The agent's own project notes. `working_directories` pairs each transcript with its working directory.
    fn list_note_directories(&self, working_directories: &[(&Path, &Path)]) -> Vec<NoteDirectory> {
        let _ = working_directories;
        Vec::new()
    }
}

/// Converts the records of one JSON Lines transcript, in order.
pub trait RecordParser {
    /// Adds the events of the record `json` to `transcript`. It has no effect if it fails.
    fn parse_record(&mut self, json: &str, transcript: &mut Transcript) -> serde_json::Result<()>;

    /// Whether records of `record_type` are read, so that a failure to parse one loses content.
    fn reads_record_type(&self, record_type: &str) -> bool;

    /// Adds the events that are still buffered at the end of the file.
    fn flush_events(&mut self, transcript: &mut Transcript) {
        let _ = transcript;
    }
}

pub struct NoteDirectory {
    pub path: PathBuf,
    /// A directory of the project that the notes belong to. `None` if it cannot be determined.
    pub working_directory: Option<PathBuf>,
}

//! Turns the transcripts of other coding agents into ordinary logs.
//!
//! An `Importer` knows one agent's files and records. The rest is shared: `reader` streams a file through the
//! agent's parser, `session` formats and redacts the events as the log module does, and `batch` schedules the files.

mod agent;
mod batch;
mod claude_code;
mod codex;
mod content;
mod copies;
mod importer;
mod log_writer;
mod manifest;
mod notes;
mod reader;
mod report;
mod schedule;
mod session;
mod source_file;
mod survey;
#[cfg(test)]
mod tests;
mod transcript;

pub use agent::{Agent, AgentHomes};
pub use batch::{BatchResult, import_transcripts};
pub use importer::NoteDirectory;
pub use manifest::Manifest;
pub use notes::NoteImporter;
pub use report::{DamagedTranscript, HistoryImportReport, NoteSkipReason, SkipReason, SkippedNote, SkippedTranscript};
pub use session::{ImportContext, WriteMode};
pub use survey::{AgentHistory, survey_history};

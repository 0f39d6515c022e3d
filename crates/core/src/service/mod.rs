//! Every operation, once: a typed request in, a typed result out.
//!
//! An [`Engine`] holds what one process shares. A [`Workspace`] is the project and the notes that an operation works
//! on, with or without a session. A [`Session`] is a live session of the host.

pub mod agent_import;
pub mod archive;
mod engine;
#[cfg(test)]
mod erasure_tests;
mod error_hints;
mod exclusion_rules;
pub mod forget_copies;
pub mod forget_note;
pub mod forget_session;
pub mod handoff;
pub mod history;
mod index_update;
mod log_import;
pub mod memory_tool;
pub mod note_conflict;
#[cfg(test)]
mod note_editing_tests;
pub mod note_import;
pub mod note_overview;
mod note_secrets;
pub mod notes;
#[cfg(test)]
mod notes_tests;
pub mod notices;
pub mod projects;
pub mod prompt;
pub mod redact;
pub mod redact_logs;
mod redact_state;
pub mod retention;
pub mod search;
pub mod search_projects;
pub mod select_project;
mod session;
pub mod session_lookup;
pub mod session_notes;
mod session_state;
pub mod sessions;
pub mod status;
pub mod storage_status;
pub mod transcript;
pub mod undo;
mod working_directory;
mod workspace;

pub use engine::Engine;
pub use exclusion_rules::{LOG_DIRECTORY_VARIABLE, LOG_VARIABLE};
pub use log_import::{LogImport, LogImportReport, SkipReason, StoredSession};
pub use session::Session;
pub use session_state::SessionStart;
pub use workspace::Workspace;

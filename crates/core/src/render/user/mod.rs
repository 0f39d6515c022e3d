//! The text that a person reads in slash commands, on the Memory page and in a terminal, in English and Chinese.

pub mod agent_import;
pub mod archive;
pub mod command_line;
mod credentials;
pub mod error;
mod features;
pub mod forget;
pub mod forget_note;
pub mod history;
mod host_error;
mod input_error;
mod list;
pub mod log_import;
pub mod note_error;
pub mod note_import;
pub mod notes;
pub mod projects;
pub mod prolong_usage;
pub mod search;
pub mod sessions;
pub mod status;
pub mod storage_status;
pub mod uninstall;

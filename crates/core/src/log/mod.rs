//! The verbatim log of each session.
//!
//! The host enqueues [`Event`]s on a [`SessionLog`]. One writer thread formats them as sections and appends them.
//! After any interruption (a restart, a full queue or disk, a deleted file) the log needs a replay, and asks the
//! host for the missing range of its session event log.

mod appender;
pub mod change_table;
mod copied_lines;
pub mod creation;
pub mod denials;
pub mod description;
pub mod directory;
mod event;
mod event_formatter;
mod exclusion;
pub mod file;
pub mod format;
mod host;
mod known_secrets;
pub mod note_copies;
mod redactor;
mod replay_position;
pub mod retention;
pub mod rewrite;
mod section;
mod section_encoder;
mod service;
mod session_log;
pub mod stored_log;
mod sync_state;
pub mod title;
pub mod tombstone;
mod tool_call;
mod writer;

pub use event::{Event, EventKind, EventText, Metadata, SpilledStream, Todo, ToolOutput};
pub use event_formatter::EventFormatter;
pub use exclusion::{ExclusionRules, SlashCommandRules};
pub use host::{DeniedCall, Host, RestoredOutput};
pub use known_secrets::KnownSecretStore;
pub use redactor::Redactor;
pub use replay_position::Timeline;
pub use service::LogService;
pub use session_log::{LogAudience, SessionLog};
pub use sync_state::ReplayStep;
pub use writer::{FLUSH_TIMEOUT, TaskHandle};

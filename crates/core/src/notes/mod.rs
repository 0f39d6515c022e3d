//! Notes: Markdown files in three scopes. Every change holds a lock and saves the previous text.

pub mod budget;
mod cache;
mod change;
mod command;
mod content;
pub mod diff;
pub mod edit;
mod encoding;
mod error;
mod front_matter;
pub mod history;
pub mod history_redaction;
mod history_store;
pub mod import;
mod locked_scope;
mod path;
mod repository;
mod revision;
mod spelling;
pub mod summary;
pub mod undo;
mod validation;
pub mod view;
mod viewed;

pub use cache::{NoteCache, NoteEntry, ScopeSnapshot, Snapshots};
pub use change::{Change, NoteFile};
pub use command::Command;
pub use content::{Content, MaskedText, NoteProblem};
pub use diff::format_diff;
pub use encoding::DecodedNote;
pub use locked_scope::{LockedScope, WriteOptions};
pub use path::{NotePath, Scope};
pub use repository::{NoteItem, NoteRepository};
pub use revision::Revision;
pub use validation::CredentialPolicy;
pub use viewed::ViewedNotes;

//! The configuration rows of `cordis.yml`, and the limits that no row changes.

mod kit;
mod limits;
mod log;
mod parse;
mod storage;

pub use kit::KitConfig;
pub use limits::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
pub use log::{LogConfig, LogWindow};
pub use storage::{StorageLocation, read_stored_config, write_stored_config};

/// The names of the plugin's slash commands.
pub const SLASH_COMMANDS: [&str; 2] = ["memory", "prolong"];

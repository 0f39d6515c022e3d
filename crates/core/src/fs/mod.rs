//! Private, contained and atomic file access. Every error names its path.

mod atomic_write;
mod deferred_release;
mod directory;
mod directory_path;
mod event_queue;
mod json_file;
mod linux;
mod lock;
mod names;
mod platform;
mod result;
mod sync_batch;
mod walk;
mod watcher;

pub use atomic_write::{PendingFile, is_temporary_name, remove_file, write_atomically, write_nested_file};
pub use deferred_release::DeferredRelease;
pub use directory::{Directory, OpenMode};
pub use directory_path::DirectoryPath;
pub use fs_err::File;
pub use json_file::{read_json, write_json};
pub use lock::FileLock;
pub use names::{encode_path_segment, is_hidden_name, validate_file_name};
pub use platform::{
    FileStat, get_change_time, get_mode, is_owned_by_current_user, is_same_file, read_file_id, sync_file,
};
pub use result::ignore_not_found;
pub use sync_batch::SyncBatch;
pub use walk::{WalkEntry, WalkOptions, WalkResult, count_entries, walk_directory};
pub use watcher::{DirectoryWatcher, WatchToken, has_hard_link};

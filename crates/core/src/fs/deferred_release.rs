//! Frees the blocks of replaced and removed files in the background.
//!
//! The system frees them with the last reference to the file, and that can wait for the disk as long as a sync does.

use super::directory::Directory;
use crate::task::SHARED_WORKERS;

/// Bounds the open files. Further files are freed by the call that unlinks them.
const MAX_HELD_FILES: usize = 8;

/// Holds references to files, and closes them in the background when it is dropped.
#[derive(Default)]
pub struct DeferredRelease(Vec<std::fs::File>);

impl DeferredRelease {
    /// Called before the file `name` is replaced or removed.
    pub fn hold_file(&mut self, directory: &Directory, name: &str) {
        if self.0.len() < MAX_HELD_FILES {
            self.0.extend(directory.open_reference(name));
        }
    }
}

impl Drop for DeferredRelease {
    fn drop(&mut self) {
        let files = std::mem::take(&mut self.0);
        if !files.is_empty() {
            SHARED_WORKERS.spawn_job(move || drop(files));
        }
    }
}

//! Syncs several files and directories. All writes start before the first wait, so they can share one journal commit.

use super::directory::Directory;
use super::linux::start_writeback;
use super::platform::sync_file;
use crate::Result;

/// Bounds the open files.
const MAX_PENDING_SYNCS: usize = 64;

/// Nothing is durable until [`Self::sync_all`] has succeeded.
#[derive(Default)]
#[must_use]
pub struct SyncBatch {
    files: Vec<fs_err::File>,
    directories: Vec<Directory>,
}

impl SyncBatch {
    pub fn add_file(&mut self, file: fs_err::File) -> Result<()> {
        start_writeback(&file);
        self.files.push(file);
        self.sync_if_full()
    }

    /// Covers the entries that `directory` has now.
    pub fn add_directory(&mut self, directory: Directory) -> Result<()> {
        self.directories.push(directory);
        self.sync_if_full()
    }

    pub fn sync_all(self) -> Result<()> {
        self.files.iter().try_for_each(sync_file)?;
        self.directories.iter().try_for_each(Directory::sync_entries)
    }

    fn sync_if_full(&mut self) -> Result<()> {
        if self.files.len() + self.directories.len() < MAX_PENDING_SYNCS {
            return Ok(());
        }
        std::mem::take(self).sync_all()
    }
}

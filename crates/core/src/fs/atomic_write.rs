//! Replaces a file so that a crash leaves either the old or the new content. The caller holds the file's lock.

use std::io::Write;

use super::directory::{Directory, OpenMode};
use super::platform::{set_mode, sync_file};
use super::sync_batch::SyncBatch;
use crate::hash::hash_to_hex;
use crate::{ErrorKind, Result};

/// A synced temporary file with the next content of a file. Dropping it without a commit removes it.
pub struct PendingFile<'a> {
    directory: &'a Directory,
    name: &'a str,
    temporary_name: String,
    is_committed: bool,
}

impl<'a> PendingFile<'a> {
    pub fn create(directory: &'a Directory, name: &'a str, bytes: &[u8], mode: Option<u32>) -> Result<Self> {
        Self::create_with(directory, name, mode, |file| Ok(file.write_all(bytes)?))
    }

    /// Like [`Self::create`], but the file is synced by `syncs`, which must complete before the commit.
    pub fn create_in_batch(
        directory: &'a Directory,
        name: &'a str,
        bytes: &[u8],
        mode: Option<u32>,
        syncs: &mut SyncBatch,
    ) -> Result<Self> {
        let (pending, file) = Self::create_unsynced(directory, name, mode, |file| Ok(file.write_all(bytes)?))?;
        syncs.add_file(file)?;
        Ok(pending)
    }

    /// Like [`Self::create`], for content that `write_content` streams.
    pub fn create_with(
        directory: &'a Directory,
        name: &'a str,
        mode: Option<u32>,
        write_content: impl FnOnce(&mut fs_err::File) -> Result<()>,
    ) -> Result<Self> {
        let (pending, file) = Self::create_unsynced(directory, name, mode, write_content)?;
        sync_file(&file)?;
        Ok(pending)
    }

    pub fn commit(self) -> Result<()> {
        let directory = self.directory;
        self.replace_target()?;
        directory.sync_entries()
    }

    /// Like [`Self::commit`], but the caller syncs the directory.
    pub fn replace_target(mut self) -> Result<()> {
        self.directory.rename_entry(&self.temporary_name, self.directory, self.name)?;
        self.is_committed = true;
        Ok(())
    }

    fn create_unsynced(
        directory: &'a Directory,
        name: &'a str,
        mode: Option<u32>,
        write_content: impl FnOnce(&mut fs_err::File) -> Result<()>,
    ) -> Result<(Self, fs_err::File)> {
        let pending = Self { directory, name, temporary_name: format_temporary_name(name), is_committed: false };
        let mut file = match directory.open_file(&pending.temporary_name, OpenMode::CreateNew) {
            // A killed writer left the temporary file.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                directory.unlink_file(&pending.temporary_name)?;
                directory.open_file(&pending.temporary_name, OpenMode::CreateNew)?
            }
            result => result?,
        };
        write_content(&mut file)?;
        if let Some(mode) = mode {
            set_mode(&file, mode)?;
        }
        Ok((pending, file))
    }
}

impl Drop for PendingFile<'_> {
    fn drop(&mut self) {
        if !self.is_committed {
            let _ = self.directory.unlink_file(&self.temporary_name);
        }
    }
}

pub fn write_atomically(directory: &Directory, name: &str, bytes: &[u8], mode: Option<u32>) -> Result<()> {
    PendingFile::create(directory, name, bytes, mode)?.commit()
}

/// Like [`write_atomically`] for a `/`-separated `path`, whose missing directories are created.
pub fn write_nested_file(directory: &Directory, path: &str, bytes: &[u8], mode: Option<u32>) -> Result<()> {
    match path.split_once('/') {
        Some((first, remainder)) => write_nested_file(&directory.create_subdirectory(first)?, remainder, bytes, mode),
        None => write_atomically(directory, path, bytes, mode),
    }
}

/// Removes the file `name` if it exists, and any temporary file of it that a killed writer left.
pub fn remove_file(directory: &Directory, name: &str) -> Result<()> {
    directory.unlink_file(&format_temporary_name(name))?;
    directory.unlink_file(name)
}

pub fn is_temporary_name(name: &str) -> bool {
    name.strip_circumfix(".prolong-", ".tmp").is_some()
}

/// The name is deterministic, unlike tempfile's, so that the next write or removal finds a leftover file.
fn format_temporary_name(name: &str) -> String {
    format!(".prolong-{}.tmp", hash_to_hex(name))
}

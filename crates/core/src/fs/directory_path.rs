//! The path of a directory, split into a trusted prefix and an untrusted suffix.

use std::path::{Path, PathBuf};

use super::directory::Directory;
use super::result::ignore_not_found;
use crate::{Error, Result};

/// A directory that may not exist yet. Symlinks are followed in `trusted`, which the user controls, and never in
/// `untrusted`, which a cloned repository or a sandboxed command could have created.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DirectoryPath {
    trusted: PathBuf,
    untrusted: PathBuf,
}

impl DirectoryPath {
    pub fn from_trusted(path: impl Into<PathBuf>) -> Self {
        Self { trusted: path.into(), untrusted: PathBuf::new() }
    }

    /// Appends `name` to the untrusted suffix.
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        Self { trusted: self.trusted.clone(), untrusted: self.untrusted.join(name) }
    }

    pub fn to_path_buf(&self) -> PathBuf {
        if self.untrusted.as_os_str().is_empty() { self.trusted.clone() } else { self.trusted.join(&self.untrusted) }
    }

    pub fn open(&self) -> Result<Directory> {
        Directory::open(&self.trusted)?.open_path(&self.untrusted)
    }

    /// Returns `None` if the directory does not exist.
    pub fn open_existing(&self) -> Result<Option<Directory>> {
        ignore_not_found(self.open())
    }

    /// Like [`Self::open_existing`], but a dangling symlink, as to an unmounted disk, is an error.
    pub fn open_unless_absent(&self) -> Result<Option<Directory>> {
        // The common case at each step, in one system call and with no error message to format.
        if self.trusted.symlink_metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound) {
            return Ok(None);
        }
        let directory = self.open_existing()?;
        if directory.is_none() {
            check_symlink(&self.to_path_buf())?;
        }
        Ok(directory)
    }

    pub fn open_or_create(&self) -> Result<Directory> {
        create_trusted_path(&self.trusted)?.create_path(&self.untrusted)
    }
}

fn create_trusted_path(path: &Path) -> Result<Directory> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Directory::open(path) };
    if let Some(directory) = ignore_not_found(Directory::open(path))? {
        return Ok(directory);
    }
    check_symlink(path)?;
    create_trusted_path(parent)?.create_subdirectory(name)
}

fn check_symlink(missing_path: &Path) -> Result<()> {
    if missing_path.is_symlink() { Err(Error::DanglingSymlink { path: missing_path.into() }) } else { Ok(()) }
}

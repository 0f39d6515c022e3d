//! A directory handle. No path resolved through it leaves the directory or follows a symlink.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, Metadata, ReadDir};
use fs_err::File;

use super::linux;
use super::platform::{self, FileStat, retry_on_sharing_violation};
use super::result::{add_context, ignore_not_found};
use crate::{Error, Result};

pub struct Directory {
    handle: Dir,
    /// Used only in error messages.
    path: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OpenMode {
    Read,
    /// Creates the file if it does not exist.
    ReadWrite,
    /// Writes at the end, and creates the file if it does not exist.
    Append,
    /// Fails if the file exists.
    CreateNew,
}

impl Directory {
    /// Opens a `path` that the user controls, following its symlinks.
    pub fn open(path: &Path) -> Result<Self> {
        match Dir::open_ambient_dir(path, cap_std::ambient_authority()) {
            Ok(handle) => Ok(Self { handle, path: path.into() }),
            Err(error) => Err(add_context(error, "open directory", path)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens the directory at the relative `path`.
    pub fn open_path(self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if let Some(descendant) = self.open_descendant(path) {
            return Ok(descendant);
        }
        path.iter().try_fold(self, |parent, name| parent.open_subdirectory(name))
    }

    /// Like [`Self::open_path`], but creates missing directories.
    pub fn create_path(self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if let Some(descendant) = self.open_descendant(path) {
            return Ok(descendant);
        }
        path.iter().try_fold(self, |parent, name| parent.create_subdirectory(name))
    }

    pub fn open_subdirectory(&self, name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        match self.handle.open_dir_nofollow(name) {
            Ok(handle) => Ok(Self { handle, path: self.path.join(name) }),
            Err(error) => Err(self.convert_open_error(error, "open directory", name)),
        }
    }

    /// Opens the subdirectory `name`, creating it if it does not exist.
    pub fn create_subdirectory(&self, name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        if let Some(subdirectory) = ignore_not_found(self.open_subdirectory(name))? {
            return Ok(subdirectory);
        }
        let subdirectory = self.create_unsynced_subdirectory(name)?;
        self.sync_entries()?;
        Ok(subdirectory)
    }

    /// Like [`Self::create_subdirectory`], but the caller makes a new entry durable.
    pub fn create_unsynced_subdirectory(&self, name: impl AsRef<Path>) -> Result<Self> {
        if let Err(error) = self.handle.create_dir_with(&name, &platform::create_private_directory_builder())
            && error.kind() != io::ErrorKind::AlreadyExists
        {
            return Err(add_context(error, "create directory", &self.path.join(name)));
        }
        self.open_subdirectory(name)
    }

    /// Runs `operation` on the directory at the `/`-separated `path`. An empty `path` is this directory.
    pub fn with_subdirectory<T>(&self, path: &str, operation: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        match path.split_once('/').unwrap_or((path, "")) {
            ("", _) => operation(self),
            (first, remainder) => operation(&self.open_subdirectory(first)?.open_path(remainder)?),
        }
    }

    /// The metadata of the entry `name` itself, even if it is a symlink.
    pub fn read_metadata(&self, name: impl AsRef<Path>) -> Result<Option<Metadata>> {
        match self.handle.symlink_metadata(&name) {
            Ok(metadata) => Ok(Some(metadata)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(add_context(error, "query metadata of", &self.path.join(name))),
        }
    }

    /// Stats the relative `path` in one system call. It may traverse a symlink, so use it only to detect changes.
    pub fn stat_path(&self, path: &str) -> Option<FileStat> {
        platform::stat_path(&self.handle, path)
    }

    /// A reference that keeps the file `name` allocated, and does not block its removal. `None` where there is none.
    pub(super) fn open_reference(&self, name: &str) -> Option<std::fs::File> {
        linux::open_reference(&self.handle, name)
    }

    pub(super) fn read_entries(&self) -> Result<ReadDir> {
        self.handle.entries().map_err(|error| add_context(error, "read directory", &self.path))
    }

    /// The names of the entries, in unspecified order.
    pub fn list_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.read_entries()? {
            let entry = entry.map_err(|error| add_context(error, "read directory", &self.path))?;
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
        Ok(names)
    }

    /// Opens a regular file. A FIFO or a device is rejected without blocking.
    pub fn open_file(&self, name: &str, mode: OpenMode) -> Result<File> {
        self.open_file_with_metadata(name, mode).map(|(file, _)| file)
    }

    pub fn open_file_with_metadata(&self, name: &str, mode: OpenMode) -> Result<(File, std::fs::Metadata)> {
        let mut options = platform::create_private_file_options();
        options.read(true).write(mode != OpenMode::Read).follow(FollowSymlinks::No).nonblock(true);
        options.create(matches!(mode, OpenMode::ReadWrite | OpenMode::Append)).create_new(mode == OpenMode::CreateNew);
        options.append(mode == OpenMode::Append);
        let file = self
            .retry_on_file(name, || self.handle.open_with(name, &options))
            .map_err(|error| self.convert_open_error(error, "open file", name.as_ref()))?;
        let file = File::from_parts(file.into_std(), self.path.join(name));
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Error::NotRegularFile { path: file.path().into() });
        }
        Ok((file, metadata))
    }

    /// Reads the file at the `/`-separated `path`. A file larger than `max_bytes` is rejected before it is read.
    pub fn read_file(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>> {
        let (parent_path, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (file, metadata) =
            self.with_subdirectory(parent_path, |parent| parent.open_file_with_metadata(name, OpenMode::Read))?;
        let mut bytes = Vec::new();
        if metadata.len() <= max_bytes {
            bytes.reserve_exact(metadata.len() as usize + 1);
            file.take(max_bytes + 1).read_to_end(&mut bytes)?;
        }
        if metadata.len().max(bytes.len() as u64) > max_bytes {
            return Err(Error::FileTooLarge { path: self.path.join(path), max_bytes });
        }
        Ok(bytes)
    }

    pub fn rename_entry(&self, name: &str, target: &Self, new_name: &str) -> Result<()> {
        retry_on_sharing_violation(|| self.handle.rename(name, &target.handle, new_name))
            .map_err(|error| add_context(error, "rename a file to", &target.path.join(new_name)))
    }

    /// Removes the file `name` if it exists.
    pub(super) fn unlink_file(&self, name: &str) -> Result<()> {
        self.check_removal(self.retry_on_file(name, || self.handle.remove_file(name)), name)
    }

    /// Removes the directory `name` recursively if it exists.
    pub fn remove_tree(&self, name: &str) -> Result<()> {
        self.check_removal(retry_on_sharing_violation(|| self.handle.remove_dir_all(name)), name)
    }

    /// Removes the directory `name` if it is empty, and returns whether it was removed.
    pub fn remove_if_empty(&self, name: &str) -> bool {
        self.handle.remove_dir(name).is_ok()
    }

    /// Makes changes to the directory's entries durable.
    pub fn sync_entries(&self) -> Result<()> {
        platform::sync_directory(&self.handle).map_err(|error| add_context(error, "sync directory", &self.path))
    }

    /// Opens a `path` of several names in one system call. `None` if it is shorter, or after any failure, whose cause
    /// only opening each name in turn can locate.
    fn open_descendant(&self, path: &Path) -> Option<Self> {
        path.iter().nth(1)?;
        Some(Self { handle: linux::open_descendant(&self.handle, path)?, path: self.path.join(path) })
    }

    /// Windows reports a file operation on a directory as denied access, which must not be retried.
    fn retry_on_file<T>(&self, name: &str, operation: impl Fn() -> io::Result<T>) -> io::Result<T> {
        let is_directory = || self.handle.symlink_metadata(name).is_ok_and(|metadata| metadata.is_dir());
        retry_on_sharing_violation(|| match operation() {
            Err(_) if cfg!(windows) && is_directory() => Err(io::ErrorKind::IsADirectory.into()),
            result => result,
        })
    }

    fn check_removal(&self, result: io::Result<()>, name: &str) -> Result<()> {
        match result {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(add_context(error, "remove", &self.path.join(name)))
            }
            _ => Ok(()),
        }
    }

    /// The system reports a rejected symlink as `ELOOP` or `ENOTDIR`, neither of which names the cause.
    fn convert_open_error(&self, error: io::Error, operation: &str, name: &Path) -> Error {
        let path = self.path.join(name);
        let is_symlink = error.kind() != io::ErrorKind::NotFound
            && self.handle.symlink_metadata(name).is_ok_and(|metadata| metadata.is_symlink());
        if is_symlink { Error::Symlink { path } } else { add_context(error, operation, &path) }
    }
}

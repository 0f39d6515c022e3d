//! The file operations that differ between Unix and Windows.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::{Dir, DirBuilder, Metadata, OpenOptions};

use super::result::add_context;

const PRIVATE_FILE_MODE: u32 = 0o600;
const SHARING_RETRY_TIMEOUT: Duration = Duration::from_secs(2);
const SHARING_RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const SHARING_ERROR_CODES: [i32; 3] = [5, 32, 33];

/// The part of a file's metadata that a write changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileStat {
    pub bytes: u64,
    pub modified: Option<SystemTime>,
    /// See [`get_change_time`].
    pub change_time: Option<Duration>,
}

/// On Windows, retries `operation` while another program has the file open.
pub(super) fn retry_on_sharing_violation<T>(operation: impl Fn() -> io::Result<T>) -> io::Result<T> {
    if !cfg!(windows) {
        return operation();
    }
    let deadline = Instant::now() + SHARING_RETRY_TIMEOUT;
    loop {
        let result = operation();
        let error_code = result.as_ref().err().and_then(io::Error::raw_os_error);
        if error_code.is_none_or(|code| !SHARING_ERROR_CODES.contains(&code)) || Instant::now() >= deadline {
            return result;
        }
        std::thread::sleep(SHARING_RETRY_INTERVAL);
    }
}

/// Makes the content of `file` durable, on a file system that can.
pub fn sync_file(file: &fs_err::File) -> crate::Result<()> {
    sync_handle(file.file()).map_err(|error| add_context(error, "sync file", file.path()))
}

/// Identifies the file system object at `path` across renames and mounts. Inode numbers are reused, so the creation
/// time is part of it.
pub fn read_file_id(path: &Path) -> Option<String> {
    // The error of fs-err would allocate a message at each step, for each scope without notes.
    let metadata = path.metadata().ok()?;
    let creation_time = cfg_select! {
        // The standard library has no creation time for musl.
        all(target_os = "linux", target_env = "musl") => {
            rustix::fs::statx(rustix::fs::CWD, path, rustix::fs::AtFlags::empty(), rustix::fs::StatxFlags::BTIME)
                .ok()
                .map(|stat| Duration::new(stat.stx_btime.tv_sec as u64, stat.stx_btime.tv_nsec))
        }
        _ => metadata.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()),
    };
    Some(format!("{}-{}", get_inode(&metadata), creation_time.unwrap_or_default().as_nanos()))
}

cfg_select! {
    unix => {
        use cap_std::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};

        pub(super) fn create_private_directory_builder() -> DirBuilder {
            let mut builder = DirBuilder::new();
            builder.mode(0o700);
            builder
        }

        pub(super) fn create_private_file_options() -> OpenOptions {
            let mut options = OpenOptions::new();
            options.mode(PRIVATE_FILE_MODE);
            options
        }

        /// The permission bits of a file.
        pub fn get_mode(metadata: &Metadata) -> Option<u32> {
            Some(metadata.mode() & 0o777)
        }

        /// Sets the permission bits of a file that was created private.
        pub(super) fn set_mode(file: &fs_err::File, mode: u32) -> io::Result<()> {
            if mode == PRIVATE_FILE_MODE {
                return Ok(());
            }
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
        }

        /// The time of the last change since the epoch. Unlike the modification time, no program can set it back.
        pub fn get_change_time(metadata: &Metadata) -> Option<Duration> {
            Some(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
        }

        pub fn is_same_file(first: &std::fs::Metadata, second: &std::fs::Metadata) -> bool {
            use std::os::unix::fs::MetadataExt;
            first.ino() == second.ino()
        }

        pub(super) fn stat_path(directory: &Dir, path: &str) -> Option<FileStat> {
            let stat = rustix::fs::statat(directory, path, rustix::fs::AtFlags::SYMLINK_NOFOLLOW).ok()?;
            let seconds = u64::try_from(stat.st_mtime).ok();
            let age = seconds.map(|seconds| Duration::new(seconds, stat.st_mtime_nsec as u32));
            let change_time = u64::try_from(stat.st_ctime).ok().map(|seconds| Duration::new(seconds, stat.st_ctime_nsec as u32));
            let modified = age.map(|age| SystemTime::UNIX_EPOCH + age);
            Some(FileStat { bytes: stat.st_size as u64, modified, change_time })
        }

        pub(super) fn sync_directory(directory: &Dir) -> io::Result<()> {
            sync_handle(&directory.open(".")?.into_std())
        }

        /// Network and FUSE file systems reject a sync that they do not implement, and offer no alternative.
        fn sync_handle(file: &std::fs::File) -> io::Result<()> {
            use rustix::io::Errno;
            let is_unsupported = |error: &io::Error| {
                Errno::from_io_error(error)
                    .is_some_and(|errno| [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS].contains(&errno))
            };
            let mut result = file.sync_all();
            // On macOS `sync_all` is F_FULLFSYNC, which fewer file systems implement than fsync.
            if cfg!(target_vendor = "apple") && result.as_ref().is_err_and(is_unsupported) {
                result = rustix::fs::fsync(file).map_err(Into::into);
            }
            result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
        }

        fn get_inode(metadata: &std::fs::Metadata) -> u64 {
            std::os::unix::fs::MetadataExt::ino(metadata)
        }

        pub fn is_owned_by_current_user(path: &Path) -> bool {
            let user_id = rustix::process::geteuid().as_raw();
            fs_err::symlink_metadata(path).is_ok_and(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata) == user_id)
        }
    }
    _ => {
        pub(super) fn create_private_directory_builder() -> DirBuilder {
            DirBuilder::new()
        }

        pub(super) fn create_private_file_options() -> OpenOptions {
            OpenOptions::new()
        }

        pub fn get_mode(metadata: &Metadata) -> Option<u32> {
            (!metadata.permissions().readonly()).then_some(PRIVATE_FILE_MODE)
        }

        pub(super) fn set_mode(_file: &fs_err::File, _mode: u32) -> io::Result<()> {
            Ok(())
        }

        pub fn get_change_time(metadata: &Metadata) -> Option<Duration> {
            metadata.modified().ok()?.into_std().duration_since(SystemTime::UNIX_EPOCH).ok()
        }

        pub fn is_same_file(first: &std::fs::Metadata, second: &std::fs::Metadata) -> bool {
            first.created().ok() == second.created().ok()
        }

        pub(super) fn stat_path(directory: &Dir, path: &str) -> Option<FileStat> {
            let metadata = directory.symlink_metadata(path).ok()?;
            let modified = metadata.modified().ok().map(|time| time.into_std());
            Some(FileStat { bytes: metadata.len(), modified, change_time: get_change_time(&metadata) })
        }

        fn sync_handle(file: &std::fs::File) -> io::Result<()> {
            file.sync_all()
        }

        /// The file index is not available in stable Rust.
        fn get_inode(_metadata: &std::fs::Metadata) -> u64 {
            0
        }

        /// Ownership is not checked on Windows.
        pub fn is_owned_by_current_user(_path: &Path) -> bool {
            true
        }

        /// Windows has no system call that syncs a directory.
        pub(super) fn sync_directory(_directory: &Dir) -> io::Result<()> {
            Ok(())
        }
    }
}

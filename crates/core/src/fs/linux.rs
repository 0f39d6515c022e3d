//! The system calls that only Linux has. Each only saves time, and does nothing on another system.

use std::path::Path;

use cap_std::fs::Dir;

cfg_select! {
    target_os = "linux" => {
        use rustix::fs::{Mode, OFlags, ResolveFlags, StatFs, fstatfs, openat, openat2, statfs};

        /// The `statfs` types of ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS and ZFS.
        const LOCAL_FILE_SYSTEMS: [u32; 7] =
            [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0xf2f5_2010, 0x2fc1_2fc1];

        /// Opens the directory at the relative `path` unless it has a symlink.
        pub fn open_descendant(directory: &Dir, path: &Path) -> Option<Dir> {
            let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
            let resolve_flags = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
            openat2(directory, path, flags, Mode::empty(), resolve_flags).ok().map(Dir::from)
        }

        /// A network file system would keep a referenced file under another name, so it gives `None`.
        pub fn open_reference(directory: &Dir, name: &str) -> Option<std::fs::File> {
            fstatfs(directory).ok().filter(is_local)?;
            let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            openat(directory, name, flags, Mode::empty()).ok().map(Into::into)
        }

        /// Starts to write the content of `file` to the disk. A failure is reported by the sync that follows.
        pub fn start_writeback(file: &fs_err::File) {
            let descriptor = std::os::fd::AsRawFd::as_raw_fd(file);
            // SAFETY: The call takes no pointer, and `file` keeps the descriptor open.
            unsafe { libc::sync_file_range(descriptor, 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
        }

        pub fn is_on_local_file_system(path: &Path) -> bool {
            statfs(path).is_ok_and(|stats| is_local(&stats))
        }

        fn is_local(stats: &StatFs) -> bool {
            LOCAL_FILE_SYSTEMS.contains(&(stats.f_type as u32))
        }
    }
    _ => {
        pub fn open_descendant(_directory: &Dir, _path: &Path) -> Option<Dir> {
            None
        }

        pub fn open_reference(_directory: &Dir, _name: &str) -> Option<std::fs::File> {
            None
        }

        pub fn start_writeback(_file: &fs_err::File) {}

        pub fn is_on_local_file_system(_path: &Path) -> bool {
            false
        }
    }
}

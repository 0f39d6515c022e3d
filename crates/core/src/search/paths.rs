//! The layout of a project's `index/` directory, and its locks.

use std::time::Duration;

use crate::Result;
use crate::fs::{DirectoryPath, FileLock};
use crate::hash::hash_to_hex;
use crate::project::Project;
use crate::task::CancellationToken;

pub const INDEX_DIRECTORY: &str = "index";
/// Changes whenever terms, passages, digests or a file's layout change, so that releases keep separate indexes.
pub const FORMAT_DIRECTORY: &str = "v2";
pub const DIGESTS_DIRECTORY: &str = "digests";
pub const SEGMENTS_DIRECTORY: &str = "segments";
/// A builder holds its lock for one segment at a time.
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// The directory of this release's derived data.
pub fn get_cache_path(project: &Project) -> DirectoryPath {
    project.get_data_path().join(INDEX_DIRECTORY).join(FORMAT_DIRECTORY)
}

pub fn get_digests_path(project: &Project) -> DirectoryPath {
    get_cache_path(project).join(DIGESTS_DIRECTORY)
}

/// Each work tree that has logs of its own sees a different set of logs, and so has separate segments.
pub fn get_segments_path(project: &Project, work_tree_log_root: Option<&DirectoryPath>) -> DirectoryPath {
    let name = match work_tree_log_root {
        Some(log_root) => hash_to_hex(log_root.to_path_buf().as_os_str().as_encoded_bytes()),
        None => "home".into(),
    };
    get_cache_path(project).join(SEGMENTS_DIRECTORY).join(name)
}

/// Held from reading logs until their segment is committed, so that no segment outlives an erasure.
pub fn lock_segments(project: &Project, cancellation: &CancellationToken) -> Result<FileLock> {
    FileLock::acquire_cancellable(&project.get_data_path().open()?, "index.lock", LOCK_TIMEOUT, cancellation)
}

/// Separate from [`lock_segments`], so that saving a digest never waits for a build.
pub fn lock_digests(project: &Project, timeout: Duration) -> Result<FileLock> {
    FileLock::acquire(&project.get_data_path().open()?, "digests.lock", timeout)
}

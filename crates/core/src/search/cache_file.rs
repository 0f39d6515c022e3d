//! Small, checksummed files of derived data. They are never synced: a damaged one is recomputed.

use std::io::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fs::{Directory, OpenMode, remove_file};
use crate::hash::hash_bytes;
use crate::{Error, Result};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Callers hold the directory's lock, so one name suffices, and the next write replaces a leftover file.
pub const TEMPORARY_NAME: &str = ".pending";

/// Returns `None` if the file is missing, unreadable or damaged.
pub fn read_cache_file<T: DeserializeOwned>(directory: &Directory, name: &str) -> Option<T> {
    let bytes = directory.read_file(name, MAX_FILE_BYTES).ok()?;
    let (payload, checksum) = bytes.split_last_chunk()?;
    if hash_bytes(payload) != u64::from_le_bytes(*checksum) {
        return None;
    }
    postcard::from_bytes(payload).ok()
}

/// Replaces the file atomically. The caller excludes other writers of `directory`.
pub fn write_cache_file(directory: &Directory, name: &str, value: &impl Serialize) -> Result<()> {
    let mut bytes = postcard::to_vec(value).map_err(Error::internal)?;
    bytes.extend(hash_bytes(&bytes).to_le_bytes());
    remove_file(directory, TEMPORARY_NAME)?;
    directory.open_file(TEMPORARY_NAME, OpenMode::CreateNew)?.write_all(&bytes)?;
    directory.rename_entry(TEMPORARY_NAME, directory, name)
}

//! Persists a session's prompt text, so that its request prefix survives a restart.
//!
//! The records are a cache. Forgetting anything removes all of them.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fs::{Directory, FileLock, read_json, remove_file, write_json};
use crate::project::{DataDirectory, SessionKey};

const LOCK_FILE: &str = ".lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
/// No provider caches a prefix for this long, so an older session is better served by current notes.
const MAX_RECORD_AGE: Duration = Duration::from_hours(7 * 24);

#[derive(Deserialize, Serialize)]
pub struct PromptRecord {
    pub profile_hash: u64,
    pub text: String,
    pub verified_at: SystemTime,
    pub prompt_notes: BaselineRecord,
    pub baseline: BaselineRecord,
}

#[derive(Deserialize, Serialize)]
pub struct BaselineRecord {
    pub project: Option<String>,
    /// The hash of each note's text, by virtual path.
    pub hashes: BTreeMap<String, u64>,
}

pub fn read_record(data_directory: &DataDirectory, session: &SessionKey) -> Option<PromptRecord> {
    let directory = data_directory.get_prompt_cache_path();
    let metadata = fs_err::metadata(directory.to_path_buf().join(session)).ok()?;
    if is_expired(metadata.modified().ok()?) {
        return None;
    }
    read_json(&directory, session.as_str()).ok()?
}

/// Stores the result of `create_record`, which runs under the lock. `None` removes the record.
pub fn write_record(
    data_directory: &DataDirectory,
    session: &SessionKey,
    create_record: impl FnOnce() -> Option<PromptRecord>,
) -> Result<()> {
    let path = data_directory.get_prompt_cache_path();
    let (directory, _lock) = lock_records(data_directory)?;
    let is_current = |record: &PromptRecord| data_directory.read_last_forget_time() < Some(record.verified_at);
    match create_record().filter(is_current) {
        Some(record) => write_json(&path, session.as_str(), &record),
        None => remove_file(&directory, session.as_str()),
    }
}

pub fn remove_all_records(data_directory: &DataDirectory) -> Result<()> {
    remove_records(data_directory, |_| true)
}

pub fn remove_expired_records(data_directory: &DataDirectory) -> Result<()> {
    remove_records(data_directory, is_expired)
}

fn remove_records(data_directory: &DataDirectory, should_remove: impl Fn(SystemTime) -> bool) -> Result<()> {
    if data_directory.get_prompt_cache_path().open_existing()?.is_none() {
        return Ok(());
    }
    let (directory, _lock) = lock_records(data_directory)?;
    for name in directory.list_names()?.iter().filter(|name| *name != LOCK_FILE) {
        if directory.stat_path(name).and_then(|stat| stat.modified).is_none_or(&should_remove) {
            remove_file(&directory, name)?;
        }
    }
    directory.sync_entries()
}

fn lock_records(data_directory: &DataDirectory) -> Result<(Directory, FileLock)> {
    let directory = data_directory.get_prompt_cache_path().open_or_create()?;
    let lock = FileLock::acquire(&directory, LOCK_FILE, LOCK_TIMEOUT)?;
    Ok((directory, lock))
}

fn is_expired(modified: SystemTime) -> bool {
    modified.elapsed().is_ok_and(|age| age > MAX_RECORD_AGE)
}

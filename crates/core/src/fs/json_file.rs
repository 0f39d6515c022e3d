//! Reads and writes the plugin's small JSON records.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic_write::write_atomically;
use super::directory_path::DirectoryPath;
use super::result::ignore_not_found;
use crate::{Error, Result};

const MAX_RECORD_BYTES: u64 = 4 << 20;

/// Returns `None` for a missing or malformed record, since each record can be recreated.
pub fn read_json<T: DeserializeOwned>(directory: &DirectoryPath, name: &str) -> Result<Option<T>> {
    let Some(directory) = directory.open_existing()? else { return Ok(None) };
    let bytes = ignore_not_found(directory.read_file(name, MAX_RECORD_BYTES))?;
    Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}

pub fn write_json(directory: &DirectoryPath, name: &str, record: &impl Serialize) -> Result<()> {
    let bytes = serde_json::to_vec_pretty(record).map_err(Error::internal)?;
    write_atomically(&directory.open_or_create()?, name, &bytes, None)
}

//! Where files are stored, and the persisted copy of a row that lets a process without dsh find them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parse::{Row, deserialize_row, serialize_row};
use crate::Result;
use crate::fs::{DirectoryPath, FileLock, read_json, write_json};

const LOCK_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(5);

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageLocation {
    #[default]
    Home,
    Workspace,
}

/// Reads the row stored as `name`. Missing keys have their defaults, and keys of a newer release are ignored.
pub fn read_stored_config<T: Default + Serialize + DeserializeOwned>(
    directory: &DirectoryPath,
    name: &str,
) -> Result<T> {
    let known_keys = serialize_row(&T::default())?;
    let mut row: Row = read_json(directory, name)?.unwrap_or_default();
    row.retain(|key, _| known_keys.contains_key(key));
    deserialize_row(row)
}

/// Stores the keys of `config` that differ from their defaults. Writes nothing if they are stored already.
pub fn write_stored_config<T: Default + Serialize>(directory: &DirectoryPath, name: &str, config: &T) -> Result<()> {
    let defaults = serialize_row(&T::default())?;
    let mut row = serialize_row(config)?;
    row.retain(|key, value| defaults.get(key) != Some(value));
    if row == read_json::<Row>(directory, name)?.unwrap_or_default() {
        return Ok(());
    }
    let _lock = FileLock::acquire(&directory.open_or_create()?, "lock", LOCK_TIMEOUT)?;
    write_json(directory, name, &row)
}

//! Binds a path to a project, for a directory that has no git repository to hold the project id.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::data_directory::DataDirectory;
use crate::Result;
use crate::fs::{read_file_id, read_json, remove_file, write_json};
use crate::hash::{hash_bytes, hash_to_hex};

/// A directory with more entries is represented by the smallest hashes, which two similar sets mostly share.
const MAX_NAME_HASHES: usize = 128;
const MAX_SCANNED_NAMES: usize = 10_000;

#[derive(Deserialize, PartialEq, Serialize)]
pub struct PathBinding {
    pub project: String,
    /// `None` if the directory did not exist.
    pub fingerprint: Option<Fingerprint>,
}

/// Tells a directory from another one that later has its path.
#[derive(Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fingerprint {
    file_id: String,
    name_hashes: BTreeSet<u32>,
}

impl PathBinding {
    /// A restored backup is another file system object with mostly the same top-level names.
    pub fn matches_directory(&self, directory: &Path) -> bool {
        let Some(recorded) = &self.fingerprint else { return true };
        if read_file_id(directory).is_none_or(|file_id| file_id == recorded.file_id) {
            return true;
        }
        let current_hashes = hash_entry_names(directory);
        let shared_count = current_hashes.intersection(&recorded.name_hashes).count();
        let name_count = current_hashes.len().max(recorded.name_hashes.len());
        name_count == 0 || 2 * shared_count > name_count
    }
}

pub fn read_binding(data_directory: &DataDirectory, directory: &Path) -> Result<Option<PathBinding>> {
    read_json(&data_directory.get_bindings_path(), &format_file_name(directory))
}

/// Binds `directory` with its current fingerprint, unless that is stored already.
pub fn update_binding(data_directory: &DataDirectory, directory: &Path, project_name: &str) -> Result<()> {
    let fingerprint =
        read_file_id(directory).map(|file_id| Fingerprint { file_id, name_hashes: hash_entry_names(directory) });
    let binding = PathBinding { project: project_name.into(), fingerprint };
    let stored = read_binding(data_directory, directory)?;
    if stored
        .is_some_and(|stored| stored == binding || (stored.project == project_name && binding.fingerprint.is_none()))
    {
        return Ok(());
    }
    write_json(&data_directory.get_bindings_path(), &format_file_name(directory), &binding)
}

pub fn remove_binding(data_directory: &DataDirectory, directory: &Path) -> Result<()> {
    match data_directory.get_bindings_path().open_existing()? {
        Some(bindings) => remove_file(&bindings, &format_file_name(directory)),
        None => Ok(()),
    }
}

fn hash_entry_names(directory: &Path) -> BTreeSet<u32> {
    let entries = fs_err::read_dir(directory).into_iter().flatten().flatten().take(MAX_SCANNED_NAMES);
    let hashes: BTreeSet<_> = entries.map(|entry| hash_bytes(entry.file_name().as_encoded_bytes()) as u32).collect();
    hashes.into_iter().take(MAX_NAME_HASHES).collect()
}

fn format_file_name(directory: &Path) -> String {
    format!("{}.json", hash_to_hex(directory.as_os_str().as_encoded_bytes()))
}

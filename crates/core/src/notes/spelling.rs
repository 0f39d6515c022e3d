//! Maps a path to its spelling on disk, so that one file has one path and one history.
//!
//! Spellings differ in Unicode normalization on any file system, and in letter case on a case-insensitive one.

use unicode_normalization::UnicodeNormalization;

use super::path::NotePath;
use crate::Result;
use crate::fs::{Directory, ignore_not_found};

/// Equal for two texts that differ only in letter case or normalization.
pub fn fold_spelling(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().nfc().collect() }
}

pub fn fold_path(path: &NotePath) -> NotePath {
    path.scope.get_root().join(&fold_spelling(path.relative_path()))
}

/// Replaces each name in `relative_path` that exists below `root` with the name of its directory entry.
pub fn resolve_spelling(root: Directory, relative_path: &str) -> Result<String> {
    let mut names: Vec<_> = relative_path.split('/').map(String::from).collect();
    let name_count = names.len();
    let mut directory = root;
    for (index, name) in names.iter_mut().enumerate() {
        if let Some(entry_name) = find_other_spelling(&directory, name)? {
            *name = entry_name;
        }
        if index + 1 < name_count {
            let Some(subdirectory) = ignore_not_found(directory.open_subdirectory(&name))? else { break };
            directory = subdirectory;
        }
    }
    Ok(names.join("/"))
}

/// The entry of `directory` that `name` denotes, unless it is spelled exactly `name`.
fn find_other_spelling(directory: &Directory, name: &str) -> Result<Option<String>> {
    let exists = |name: &str| directory.stat_path(name).is_some();
    // One stat proves that an ASCII name has no other spelling, so the directory is rarely listed.
    if name.is_ascii() && !exists(&swap_ascii_case(name)) {
        return Ok(None);
    }
    let folded_name = fold_spelling(name);
    let mut candidates = directory.list_names()?;
    candidates.retain(|candidate| fold_spelling(candidate) == folded_name);
    if candidates.iter().any(|candidate| candidate == name) {
        return Ok(None);
    }
    // No entry is spelled `name`, so the name exists only if the file system folds it.
    let is_folded_by_file_system = exists(name);
    Ok(candidates.into_iter().filter(|candidate| is_folded_by_file_system || candidate.nfc().eq(name.nfc())).min())
}

fn swap_ascii_case(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }).collect()
}

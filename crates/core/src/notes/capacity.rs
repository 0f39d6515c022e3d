//! Keeps a scope within the number of entries that a scan reads.

use std::collections::HashSet;

use super::path::{MAX_DEPTH, NotePath, Scope};
use crate::config::MAX_SCOPE_ENTRIES;
use crate::fs::{Directory, count_entries};
use crate::{NoteError, Result};

/// The files and directories below a scope's `root`. The count stops once it exceeds the limit.
pub fn count_scope_entries(root: &Directory) -> Result<usize> {
    count_entries(root, MAX_DEPTH, MAX_SCOPE_ENTRIES)
}

/// The directories that must be created below a scope's `root` to hold `paths`.
pub fn count_missing_directories(root: &Directory, paths: &[&NotePath]) -> usize {
    let mut missing_paths = HashSet::new();
    for path in paths {
        let mut parent_path = path.parent_path();
        while !parent_path.is_empty() && root.stat_path(parent_path).is_none() {
            missing_paths.insert(parent_path);
            parent_path = parent_path.rsplit_once('/').map_or("", |(grandparent_path, _)| grandparent_path);
        }
    }
    missing_paths.len()
}

pub fn check_entry_count(scope: Scope, entry_count: usize) -> Result<()> {
    if entry_count > MAX_SCOPE_ENTRIES {
        return Err(NoteError::ScopeFull { path: scope.get_root().to_string(), max_entries: MAX_SCOPE_ENTRIES }.into());
    }
    Ok(())
}

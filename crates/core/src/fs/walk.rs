//! A bounded, recursive directory listing.

use std::collections::VecDeque;
use std::io;

use cap_std::fs::Metadata;

use super::directory::Directory;
use super::names::is_hidden_name;
use super::result::add_context;
use crate::Result;

#[derive(Clone, Copy)]
pub struct WalkOptions {
    pub max_depth: usize,
    pub max_entries: usize,
    /// Whether to include the names that [`is_hidden_name`] matches.
    pub include_hidden: bool,
}

pub struct WalkEntry {
    /// Relative to the root of the walk, with `/` as the separator.
    pub path: String,
    pub metadata: Metadata,
}

#[derive(Default)]
pub struct WalkResult {
    /// Sorted by path.
    pub entries: Vec<WalkEntry>,
    /// `max_entries` was exceeded, or a subdirectory could not be read.
    pub is_truncated: bool,
    /// The entries that count against `max_entries`, which include the hidden ones.
    pub visited_count: usize,
}

/// Walks breadth first, so that one large subdirectory cannot exhaust `max_entries` before its siblings are listed.
pub fn walk_directory(root: &Directory, options: WalkOptions) -> Result<WalkResult> {
    let mut result = WalkResult::default();
    let mut pending = VecDeque::from([(String::new(), 1)]);
    'walk: while let Some((prefix, depth)) = pending.pop_front() {
        let entries = match root.with_subdirectory(&prefix, Directory::read_entries) {
            Err(_) if depth > 1 => {
                result.is_truncated = true;
                continue;
            }
            entries => entries?,
        };
        for entry in entries {
            result.visited_count += 1;
            if result.visited_count > options.max_entries {
                result.is_truncated = true;
                break 'walk;
            }
            let entry = entry.map_err(|error| add_context(error, "read directory", &root.path().join(&prefix)))?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if !options.include_hidden && is_hidden_name(&name) {
                continue;
            }
            let path = [&prefix, &*name].concat();
            let metadata = match entry.metadata() {
                Ok(metadata) => metadata,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => return Err(add_context(error, "query metadata of", &root.path().join(path))),
            };
            if metadata.is_dir() && depth < options.max_depth {
                pending.push_back((format!("{path}/"), depth + 1));
            }
            result.entries.push(WalkEntry { path, metadata });
        }
    }
    result.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(result)
}

/// The number of entries that a walk without hidden names counts against `max_entries`. It stats no file, and stops
/// once the count exceeds `max_entries`.
pub fn count_entries(directory: &Directory, max_depth: usize, max_entries: usize) -> Result<usize> {
    let mut entry_count = 0;
    for entry in directory.read_entries()? {
        let entry = entry.map_err(|error| add_context(error, "read directory", directory.path()))?;
        entry_count += 1;
        if entry_count > max_entries {
            break;
        }
        if max_depth > 1 && entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
            let name = entry.file_name();
            // A walk skips an unreadable subdirectory too.
            if !is_hidden_name(&name.to_string_lossy())
                && let Ok(subdirectory) = directory.open_subdirectory(&name)
            {
                entry_count += count_entries(&subdirectory, max_depth - 1, max_entries - entry_count)?;
            }
        }
    }
    Ok(entry_count)
}

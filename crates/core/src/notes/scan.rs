//! Reads the files of one scope into a snapshot. A file whose metadata is unchanged is not read again.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use super::change_token::ChangeToken;
use super::content::{Content, NoteProblem};
use super::path::{MAX_DEPTH, Scope};
use super::revision::Revision;
use super::snapshot::{NoteEntry, ScopeSnapshot};
use super::spelling::fold_spelling;
use super::summary::extract_summary;
use crate::config::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
use crate::fs::{
    Directory, DirectoryPath, DirectoryWatcher, WalkEntry, WalkOptions, WatchToken, has_hard_link, ignore_not_found,
    walk_directory,
};
use crate::task::map_in_parallel;
use crate::text::truncate_text;
use crate::{Error, Result};

/// The limit on the cached text of one scope. A session's first scan runs on the host's event loop.
const MAX_SCOPE_BYTES: u64 = 16 << 20;
const MAX_SUMMARY_BYTES: usize = 160;
/// With more changed files, a scan is faster than an update.
const MAX_UPDATED_FILES: usize = 32;

/// What keeps a snapshot current without another scan.
#[derive(Clone)]
pub struct ScopeWatch {
    pub token: WatchToken,
    /// The number of files above which a scan would be truncated.
    pub max_file_count: usize,
}

/// There is no watch if a change to the result could go unnoticed.
pub fn read_scope(
    path: &DirectoryPath,
    scope: Scope,
    previous: Option<&ScopeSnapshot>,
    watcher: &DirectoryWatcher,
) -> Result<(ScopeSnapshot, Option<ScopeWatch>)> {
    let start = watcher.start_scan(path.to_path_buf());
    let Some(directory) = path.open_unless_absent()? else {
        let watch = watcher.watch_tree(start, &[]).map(|token| ScopeWatch { token, max_file_count: 0 });
        return Ok((ScopeSnapshot::default(), watch));
    };
    let options = WalkOptions { max_depth: MAX_DEPTH, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let walk = walk_directory(&directory, options)?;
    let token = if walk.is_truncated { None } else { watcher.watch_tree(start, &walk.entries) };
    let files: Vec<_> = walk.entries.iter().filter(|entry| !entry.metadata.is_dir()).collect();
    let mut entries = load_entries(&directory, scope, files, previous);
    entries.sort_by(|a, b| a.path.relative_path().cmp(b.path.relative_path()));

    let max_file_count = entries.len() + MAX_SCOPE_ENTRIES.saturating_sub(walk.visited_count);
    let watch = token.filter(|_| !entries.iter().any(is_unreadable)).map(|token| ScopeWatch { token, max_file_count });
    let error = walk.is_truncated.then(|| Error::TruncatedListing { max_entries: MAX_SCOPE_ENTRIES }.into());
    Ok((ScopeSnapshot { entries, error }, watch))
}

/// Reads only `changed_paths` again. `None` if the result could differ from that of [`read_scope`].
pub fn update_snapshot(
    path: &DirectoryPath,
    scope: Scope,
    previous: &ScopeSnapshot,
    changed_paths: BTreeSet<String>,
    max_file_count: usize,
) -> Option<ScopeSnapshot> {
    let is_within_limits = |entries: &[Arc<NoteEntry>]| {
        entries.len() <= max_file_count && is_within_byte_limit(entries.iter().map(|entry| entry.bytes))
    };
    if changed_paths.len() > MAX_UPDATED_FILES || !is_within_limits(&previous.entries) {
        return None;
    }
    let directory = path.open().ok()?;
    let now = SystemTime::now();
    let mut entries = previous.entries.clone();
    for path in changed_paths {
        let index = match entries.binary_search_by(|entry| entry.path.relative_path().cmp(&path)) {
            Ok(index) => {
                entries.remove(index);
                index
            }
            // On a case-insensitive file system, an event can have another spelling of an entry.
            Err(_) if has_other_spelling(&previous.entries, &path) => return None,
            Err(index) => index,
        };
        let (parent_path, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let metadata = ignore_not_found(directory.with_subdirectory(parent_path, |parent| parent.read_metadata(name)));
        let Some(metadata) = metadata.ok()?.flatten() else { continue };
        let file = WalkEntry { path, metadata };
        let entry = read_entry(&directory, scope, &file, now, MAX_SCOPE_BYTES);
        if file.metadata.is_dir() || has_hard_link(&file) || is_unreadable(&entry) {
            return None;
        }
        entries.insert(index, entry);
    }
    is_within_limits(&entries).then_some(ScopeSnapshot { entries, error: None })
}

fn load_entries(
    directory: &Directory,
    scope: Scope,
    mut files: Vec<&WalkEntry>,
    previous: Option<&ScopeSnapshot>,
) -> Vec<Arc<NoteEntry>> {
    let now = SystemTime::now();
    let load_entry = |file: &WalkEntry, remaining_bytes| {
        let change_token = ChangeToken::from_metadata(&file.metadata, now);
        match previous.and_then(|previous| previous.find_entry(&file.path)) {
            Some(cached) if change_token.is_some() && cached.change_token == change_token => cached.clone(),
            _ => read_entry(directory, scope, file, now, remaining_bytes),
        }
    };
    if is_within_byte_limit(files.iter().map(|file| file.metadata.len())) {
        return map_in_parallel(&files, |file| load_entry(file, MAX_SCOPE_BYTES));
    }
    // Top-level notes are loaded into the prompt, so they are read before the limit is reached.
    files.sort_by_key(|file| file.path.contains('/'));
    let mut remaining_bytes = MAX_SCOPE_BYTES;
    let mut entries = Vec::with_capacity(files.len());
    for file in files {
        let entry = load_entry(file, remaining_bytes);
        if entry.content.as_text().is_some() {
            remaining_bytes = remaining_bytes.saturating_sub(entry.bytes);
        }
        entries.push(entry);
    }
    entries
}

fn is_within_byte_limit(file_sizes: impl Iterator<Item = u64>) -> bool {
    file_sizes.fold(0, u64::saturating_add) <= MAX_SCOPE_BYTES
}

fn has_other_spelling(entries: &[Arc<NoteEntry>], path: &str) -> bool {
    let folded_path = fold_spelling(path);
    entries.iter().any(|entry| fold_spelling(entry.path.relative_path()) == folded_path)
}

/// The next read of an unreadable file may succeed with no change to it.
fn is_unreadable(entry: &Arc<NoteEntry>) -> bool {
    matches!(entry.content, Content::Skipped(NoteProblem::Unreadable { .. }))
}

fn read_entry(
    directory: &Directory,
    scope: Scope,
    file: &WalkEntry,
    now: SystemTime,
    remaining_bytes: u64,
) -> Arc<NoteEntry> {
    let metadata = &file.metadata;
    let path = scope.get_root().join(&file.path);
    let max_bytes = MAX_NOTE_BYTES as u64;
    let bytes = if metadata.is_symlink() {
        Err(NoteProblem::Symlink)
    } else if !metadata.is_file() {
        Err(NoteProblem::SpecialFile)
    } else if let Err(reason) = path.validate() {
        Err(NoteProblem::InvalidPath { reason })
    } else if metadata.len() > max_bytes {
        Err(NoteProblem::TooLarge { max_bytes })
    } else if metadata.len() > remaining_bytes {
        Err(NoteProblem::ScopeTooLarge { max_bytes: MAX_SCOPE_BYTES })
    } else {
        directory.read_file(&file.path, max_bytes).map_err(|error| NoteProblem::Unreadable { cause: error.into() })
    };
    // These two conditions can end with no change to the file.
    let is_transient = matches!(bytes, Err(NoteProblem::ScopeTooLarge { .. } | NoteProblem::Unreadable { .. }));
    let change_token = ChangeToken::from_metadata(metadata, now).filter(|_| !is_transient);
    let revision = bytes.as_deref().ok().map(Revision::from_bytes);
    let content = bytes.map_or_else(Content::Skipped, |bytes| Content::decode(&path, &bytes));
    let modified = metadata.modified().ok().and_then(|time| time.into_std().try_into().ok()).unwrap_or_default();
    let summary = truncate_text(&extract_summary(content.as_text().unwrap_or_default()), MAX_SUMMARY_BYTES).into();
    NoteEntry { path, bytes: metadata.len(), modified, content, summary, revision, change_token }.into()
}

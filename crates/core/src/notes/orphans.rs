//! Finds histories whose note is gone, so that a forget can recognize a note that moved with no record of the move.

use std::collections::HashSet;

use super::change::NoteFile;
use super::encoding::DecodedNote;
use super::front_matter::split_front_matter;
use super::history::{ScopeHistory, Version, VersionKey};
use super::path::NotePath;
use super::repository::NoteRepository;
use crate::Result;

/// The versions of `path` up to `last_id`, whose note no longer exists under that path.
pub struct OrphanedHistory {
    pub path: NotePath,
    pub last_id: i64,
    last_text: String,
    /// Whether the plugin deleted the note. Otherwise another program renamed or removed it.
    is_deleted: bool,
}

#[derive(Default)]
pub struct OrphanScan {
    pub orphans: Vec<OrphanedHistory>,
    /// Every path that has an intact version.
    pub paths: Vec<NotePath>,
    pub damaged_keys: Vec<VersionKey>,
}

impl OrphanedHistory {
    /// Whether the note became one whose versions are `texts`, which consist of `lines`. A deleted note must match
    /// exactly. One that another program renamed may also have been edited, so most of its text is enough.
    pub fn is_continued_by(&self, texts: &HashSet<String>, lines: &HashSet<&str>) -> bool {
        let mut total_bytes = 0;
        let mut shared_bytes = 0;
        for line in list_content_lines(&self.last_text) {
            total_bytes += line.len();
            shared_bytes += if lines.contains(line) { line.len() } else { 0 };
        }
        total_bytes > 0
            && if self.is_deleted { texts.contains(&self.last_text) } else { 2 * shared_bytes > total_bytes }
    }
}

/// The lines of the body that have a letter or a digit.
pub fn list_content_lines(text: &str) -> impl Iterator<Item = &str> {
    split_front_matter(text).body.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric))
}

/// Reads every record of `history`.
pub fn scan_orphans(repository: &NoteRepository, history: &ScopeHistory) -> Result<OrphanScan> {
    let mut scan = OrphanScan::default();
    let mut move_sources = HashSet::new();
    for keys in history.list_notes() {
        let mut previous: Option<Version> = None;
        for key in keys {
            let Some(version) = history.read_version(key)? else {
                scan.damaged_keys.push(key.clone());
                continue;
            };
            move_sources.extend(version.change.moved_from.clone().map(|source| (source, key.id)));
            // The note disappeared between two records, and another one took its path.
            if let Some(previous) = previous.filter(|previous| previous.change.after.is_some())
                && version.change.before.is_none()
                && !version.is_reversal()
            {
                scan.orphans.extend(create_orphan(previous));
            }
            previous = Some(version);
        }
        scan.paths.extend(previous.as_ref().map(|last| last.change.path.clone()));
        if let Some(last) = previous
            && matches!(repository.stat_item(&last.change.path), Ok(None))
        {
            scan.orphans.extend(create_orphan(last));
        }
    }
    scan.orphans.retain(|orphan| !move_sources.contains(&(orphan.path.clone(), orphan.last_id)));
    Ok(scan)
}

fn create_orphan(Version { record, change }: Version) -> Option<OrphanedHistory> {
    let is_deleted = change.after.is_none();
    let NoteFile { bytes, .. } = change.after.or(change.before)?;
    let last_text = DecodedNote::decode(&bytes)?.text.into_owned();
    Some(OrphanedHistory { path: change.path, last_id: record.id, last_text, is_deleted })
}

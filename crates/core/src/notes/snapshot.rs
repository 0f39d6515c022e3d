//! The notes of one scope at one moment.

use std::sync::Arc;

use jiff::Timestamp;

use super::change_token::ChangeToken;
use super::content::Content;
use super::path::NotePath;
use super::revision::Revision;
use crate::Cause;

/// One snapshot per scope, indexed by `Scope as usize`.
pub type Snapshots = [Arc<ScopeSnapshot>; 3];

#[derive(Debug, PartialEq)]
pub struct NoteEntry {
    pub path: NotePath,
    pub bytes: u64,
    pub modified: Timestamp,
    pub content: Content,
    /// The line that represents the note in a listing. Empty for a skipped file.
    pub summary: Box<str>,
    /// `None` if the file was not read.
    pub revision: Option<Revision>,
    /// `None` if the next scan must read the file regardless of its metadata.
    pub(super) change_token: Option<ChangeToken>,
}

/// Lets `Arc` compare equal entries by pointer.
impl Eq for NoteEntry {}

#[derive(Debug, Default, PartialEq)]
pub struct ScopeSnapshot {
    /// Sorted by path.
    pub entries: Vec<Arc<NoteEntry>>,
    /// Why `entries` may be incomplete.
    pub error: Option<Cause>,
}

impl ScopeSnapshot {
    pub fn find_entry(&self, relative_path: &str) -> Option<&Arc<NoteEntry>> {
        let index = self.entries.binary_search_by(|entry| entry.path.relative_path().cmp(relative_path)).ok()?;
        Some(&self.entries[index])
    }
}

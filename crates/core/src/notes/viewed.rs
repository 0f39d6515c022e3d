//! The texts that one session has viewed or written. `create` may replace only those.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use parking_lot::Mutex;

use super::change::Change;
use super::encoding::DecodedNote;
use super::path::NotePath;
use super::spelling::fold_path;
use crate::hash::hash_bytes;

#[derive(Clone, Copy)]
struct ViewedPrefix {
    text_hash: u64,
    line_count: usize,
}

/// Keyed by the folded path, so that any spelling finds an entry. The hash distinguishes two notes with one key.
#[derive(Default)]
pub struct ViewedNotes(Mutex<HashMap<NotePath, ViewedPrefix>>);

impl ViewedNotes {
    /// A long note counts as viewed once its viewed ranges cover it contiguously from line 1.
    pub fn mark_viewed(&self, path: &NotePath, text: &str, lines: RangeInclusive<usize>) {
        let text_hash = hash_bytes(text);
        let key = fold_path(path);
        let mut prefixes = self.0.lock();
        let known = prefixes.get(&key).filter(|prefix| prefix.text_hash == text_hash);
        let mut line_count = known.map_or(0, |prefix| prefix.line_count);
        if *lines.start() <= line_count.saturating_add(1) {
            line_count = line_count.max(*lines.end());
        }
        prefixes.insert(key, ViewedPrefix { text_hash, line_count });
    }

    pub fn is_fully_viewed(&self, path: &NotePath, text: &str) -> bool {
        let prefix = self.0.lock().get(&fold_path(path)).copied();
        prefix.is_some_and(|prefix| prefix.text_hash == hash_bytes(text) && prefix.line_count >= text.lines().count())
    }

    /// Records a `change` that this session made.
    pub fn apply_change(&self, change: &Change) {
        if let Some(previous_path) = &change.moved_from {
            let mut prefixes = self.0.lock();
            if let Some(prefix) = prefixes.remove(&fold_path(previous_path)) {
                prefixes.insert(fold_path(&change.path), prefix);
            }
        } else if let Some(note) = change.after.as_ref().and_then(|file| DecodedNote::decode(&file.bytes)) {
            self.mark_viewed(&change.path, &note.text, 1..=usize::MAX);
        }
    }
}

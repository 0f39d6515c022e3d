//! Allocates a scope's load budget among its top-level notes.
//!
//! If the notes exceed the budget, front matter is dropped. An index is then served first, whole notes next, smallest
//! first, and the other notes share the remainder by max-min fairness.

use std::fmt;

use serde::Serialize;

use super::front_matter::split_front_matter;
use super::path::{NotePath, Scope};
use super::snapshot::ScopeSnapshot;
use crate::config::KitConfig;
use crate::text::count_newlines;

const INDEX_NAMES: [&str; 2] = ["MEMORY.md", "index.md"];

/// A size or a limit, in both units of the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextSize {
    pub lines: usize,
    pub bytes: usize,
}

impl TextSize {
    fn measure_text(text: &str) -> Self {
        let has_unterminated_line = !text.is_empty() && !text.ends_with('\n');
        Self { lines: count_newlines(text.as_bytes()) + usize::from(has_unterminated_line), bytes: text.len() }
    }

    fn fits_in(self, limit: Self) -> bool {
        self.lines <= limit.lines && self.bytes <= limit.bytes
    }

    fn subtract_size(self, other: Self) -> Self {
        Self { lines: self.lines - other.lines, bytes: self.bytes - other.bytes }
    }

    /// Proportional to the larger of the two fractions of `limit` that this size takes.
    fn compute_share(self, limit: Self) -> u128 {
        (self.lines as u128 * limit.bytes as u128).max(self.bytes as u128 * limit.lines as u128)
    }
}

/// The line limit of the repo scope bounds the number of loaded notes, whose paths and fences are not counted.
const REPO_BYTES_PER_LINE: usize = 25;

/// The load budget of `scope`. `None` if its notes are only listed.
pub fn get_load_budget(config: &KitConfig, scope: Scope) -> Option<TextSize> {
    match scope {
        Scope::User => Some(TextSize { lines: config.auto_load_lines, bytes: config.auto_load_bytes }),
        Scope::Repo => {
            let bytes = config.get_repo_load_bytes();
            (bytes > 0).then(|| TextSize { lines: bytes.div_ceil(REPO_BYTES_PER_LINE), bytes })
        }
        Scope::Session => None,
    }
}

/// The part of one note that is loaded: a prefix of its loadable text.
pub struct Allocation<'a> {
    pub path: &'a NotePath,
    /// The number of leading lines that are not loadable, because they are front matter.
    pub skipped_lines: usize,
    /// The size of the loadable text.
    pub requested: TextSize,
    /// A truncated line counts as a line.
    pub loaded: TextSize,
    loadable_text: &'a str,
}

impl<'a> Allocation<'a> {
    fn new(path: &'a NotePath, text: &'a str) -> Self {
        let requested = TextSize::measure_text(text);
        Self { path, skipped_lines: 0, requested, loaded: TextSize::default(), loadable_text: text }
    }

    pub fn get_loaded_text(&self) -> &'a str {
        &self.loadable_text[..self.loaded.bytes]
    }

    /// Whether all loadable text is loaded. That is the whole file only if `skipped_lines` is 0.
    pub fn is_whole(&self) -> bool {
        self.loaded.bytes == self.requested.bytes
    }

    /// `None` if all loadable text is loaded.
    pub fn get_omission(&self) -> Option<Omission> {
        (!self.is_whole()).then(|| Omission {
            path: self.path.clone(),
            first_line: self.skipped_lines + self.loaded.lines + usize::from(!self.ends_mid_line()),
            last_line: self.skipped_lines + self.requested.lines,
            truncated_at_bytes: self.ends_mid_line().then_some(self.loaded.bytes),
        })
    }

    fn is_index(&self) -> bool {
        INDEX_NAMES.iter().any(|name| name.eq_ignore_ascii_case(self.path.relative_path()))
    }

    fn ends_mid_line(&self) -> bool {
        self.loaded.bytes > 0 && !self.is_whole() && !self.get_loaded_text().ends_with('\n')
    }

    /// Has no effect on a note that consists of front matter alone.
    fn skip_front_matter(&mut self) {
        let parts = split_front_matter(self.loadable_text);
        let body = parts.body.trim_start_matches('\n');
        if !parts.front_matter.is_empty() && !body.trim().is_empty() {
            let requested = TextSize::measure_text(body);
            self.skipped_lines = self.requested.lines - requested.lines;
            self.requested = requested;
            self.loadable_text = body;
        }
    }

    /// Loads the next line if it fits in `available`, and subtracts it. Returns whether it was loaded.
    fn load_next_line(&mut self, available: &mut TextSize) -> bool {
        let Some(line) = self.loadable_text[self.loaded.bytes..].split_inclusive('\n').next() else { return false };
        let size = TextSize { lines: 1, bytes: line.len() };
        let fits = !self.ends_mid_line() && size.fits_in(*available);
        if fits {
            self.load_prefix(size, available);
        }
        fits
    }

    /// Extends the loaded prefix by `size`, and subtracts it from `available`.
    fn load_prefix(&mut self, size: TextSize, available: &mut TextSize) {
        self.loaded.lines += size.lines;
        self.loaded.bytes += size.bytes;
        *available = available.subtract_size(size);
    }
}

/// The lines of a note that exceed the budget.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Omission {
    pub path: NotePath,
    pub first_line: usize,
    pub last_line: usize,
    /// Set if `first_line` is loaded in part.
    pub truncated_at_bytes: Option<usize>,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, first_line, last_line, truncated_at_bytes } = self;
        write!(formatter, "{path}: ")?;
        if let Some(bytes) = truncated_at_bytes {
            write!(formatter, "line {first_line} is cut after {bytes} bytes, and ")?;
        }
        write!(formatter, "lines {first_line}-{last_line} are not loaded in full; ")?;
        write!(formatter, "view them with view_range [{first_line}, {last_line}]")
    }
}

/// One allocation for each non-blank, top-level Markdown note of `snapshot`: an index first, then by file name.
pub fn allocate_budget(snapshot: &ScopeSnapshot, budget: TextSize) -> Vec<Allocation<'_>> {
    let mut allocations = Vec::new();
    for entry in snapshot.entries.iter().filter(|entry| entry.path.is_top_level_markdown()) {
        if let Some(text) = entry.content.as_text().filter(|text| !text.trim().is_empty()) {
            allocations.push(Allocation::new(&entry.path, text));
        }
    }
    distribute_budget(&mut allocations, budget);
    allocations
}

pub fn sum_sizes(sizes: impl Iterator<Item = TextSize>) -> TextSize {
    let mut total = TextSize::default();
    for size in sizes {
        total.lines += size.lines;
        total.bytes += size.bytes;
    }
    total
}

/// Splits `total` equally, except that no share exceeds its demand.
pub fn allocate_max_min_fair(demands: Vec<usize>, total: usize) -> Vec<usize> {
    let mut shares = demands;
    let mut ascending: Vec<_> = shares.iter_mut().collect();
    ascending.sort();
    let share_count = ascending.len();
    let mut remaining = total;
    for (index, share) in ascending.into_iter().enumerate() {
        *share = (remaining / (share_count - index)).min(*share);
        remaining -= *share;
    }
    shares
}

fn distribute_budget(allocations: &mut [Allocation], budget: TextSize) {
    allocations.sort_by_key(|allocation| !allocation.is_index());
    if !sum_sizes(allocations.iter().map(|allocation| allocation.requested)).fits_in(budget) {
        allocations.iter_mut().for_each(Allocation::skip_front_matter);
    }
    let mut available = budget;
    let (indexes, mut notes): (Vec<_>, Vec<_>) = allocations.iter_mut().partition(|allocation| allocation.is_index());
    let mut partial_indexes = load_whole_notes(indexes, &mut available);
    // An index that cannot be loaded whole is guaranteed only half, so that it does not displace every other note.
    let mut index_share = TextSize { lines: available.lines / 2, bytes: available.bytes / 2 };
    distribute_lines(&mut partial_indexes, &mut index_share);
    available = available.subtract_size(sum_sizes(partial_indexes.iter().map(|index| index.loaded)));

    notes.sort_by_cached_key(|note| note.requested.compute_share(budget));
    let mut partial_notes = load_whole_notes(notes, &mut available);
    partial_notes.sort_by_key(|note| note.path);
    partial_notes.splice(..0, partial_indexes);
    distribute_lines(&mut partial_notes, &mut available);
    load_truncated_lines(&mut partial_notes, &mut available);
}

/// Loads each of `notes` that fits whole, in order, and returns the others.
fn load_whole_notes<'list, 'a>(
    notes: Vec<&'list mut Allocation<'a>>,
    available: &mut TextSize,
) -> Vec<&'list mut Allocation<'a>> {
    let mut remaining_notes = Vec::new();
    for note in notes {
        if note.requested.fits_in(*available) {
            note.load_prefix(note.requested, available);
        } else {
            remaining_notes.push(note);
        }
    }
    remaining_notes
}

/// Loads lines round-robin until no note's next line fits.
fn distribute_lines(notes: &mut [&mut Allocation], available: &mut TextSize) {
    let mut active: Vec<_> = notes.iter_mut().collect();
    while !active.is_empty() {
        active.retain_mut(|note| note.load_next_line(available));
    }
}

/// Splits the remaining bytes among the notes whose first line did not fit.
fn load_truncated_lines(notes: &mut [&mut Allocation], available: &mut TextSize) {
    /// A shorter prefix of a line carries no information.
    const MIN_PREFIX_BYTES: usize = 200;
    let max_note_count = available.lines.min(available.bytes / MIN_PREFIX_BYTES);
    let unloaded: Vec<_> = notes.iter_mut().filter(|note| note.loaded.bytes == 0).take(max_note_count).collect();
    let share = available.bytes / unloaded.len().max(1);
    for note in unloaded {
        let bytes = note.loadable_text.floor_char_boundary(share);
        note.load_prefix(TextSize { lines: 1, bytes }, available);
    }
}

#[cfg(test)]
#[path = "budget_tests.rs"]
mod tests;

//! Compares two texts line by line.

use std::borrow::Cow;
use std::time::Duration;

use similar::{DiffOp, TextDiff};

/// After this time a diff is still correct, but not minimal.
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

pub fn compare_lines(old_lines: &[&str], new_lines: &[&str]) -> Vec<DiffOp> {
    TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(old_lines, new_lines).ops().to_vec()
}

/// Formats a unified diff with no file header.
pub fn format_diff(before: &str, after: &str, context_lines: usize) -> String {
    let before = terminate_last_line(before);
    let after = terminate_last_line(after);
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&*before, &*after);
    diff.unified_diff().context_radius(context_lines).to_string()
}

/// Returns every line of both texts, with their common lines once. Where they differ, `first` precedes `second`.
pub fn merge_texts(first: &str, second: &str) -> String {
    let first_lines: Vec<_> = first.lines().collect();
    let second_lines: Vec<_> = second.lines().collect();
    let mut merged = String::new();
    for operation in compare_lines(&first_lines, &second_lines) {
        let added_lines = match operation {
            DiffOp::Equal { .. } => &[],
            _ => &second_lines[operation.new_range()],
        };
        for line in first_lines[operation.old_range()].iter().chain(added_lines) {
            merged.extend([line, "\n"]);
        }
    }
    merged
}

fn terminate_last_line(text: &str) -> Cow<'_, str> {
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n").into() }
}

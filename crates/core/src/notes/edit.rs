//! The edits, as pure functions of a note's text.

use std::ops::Range;

use super::encoding::normalize_newlines;
use super::path::NotePath;
use crate::text::{count_newlines, truncate_text};
use crate::{NoteError, Result};

const MAX_REPORTED_MATCHES: usize = 20;
const MAX_REPORTED_TEXT_BYTES: usize = 300;

/// The 1-based number of the line that contains `offset`.
pub fn find_line_number(text: &str, offset: usize) -> usize {
    1 + count_newlines(&text.as_bytes()[..offset])
}

/// Replaces the only occurrence of `old_text`. Returns the result and the range of `new_text` in it.
pub fn replace_text(path: &NotePath, text: &str, old_text: &str, new_text: &str) -> Result<(String, Range<usize>)> {
    let old_text = normalize_newlines(old_text);
    let new_text = normalize_newlines(new_text);
    let offsets = find_matches(text, &old_text);
    if let [start] = offsets[..] {
        let result = [&text[..start], &new_text, &text[start + old_text.len()..]].concat();
        return Ok((result, start..start + new_text.len()));
    }
    let old_text = truncate_text(&old_text, MAX_REPORTED_TEXT_BYTES).into_owned();
    if offsets.is_empty() {
        return Err(NoteError::NoMatch { path: path.into(), old_text }.into());
    }
    let line_numbers = offsets.iter().map(|&offset| find_line_number(text, offset)).collect();
    Err(NoteError::AmbiguousMatch { old_text, line_numbers }.into())
}

/// The offsets of the first occurrences of `pattern`, including those that overlap.
fn find_matches(text: &str, pattern: &str) -> Vec<usize> {
    let finder = memchr::memmem::Finder::new(pattern);
    let mut offsets = Vec::new();
    let mut start = 0;
    while offsets.len() < MAX_REPORTED_MATCHES
        && let Some(distance) = text.as_bytes().get(start..).and_then(|remainder| finder.find(remainder))
    {
        offsets.push(start + distance);
        start += distance + 1;
    }
    offsets
}

/// Inserts `new_text` as whole lines after `line`, where 0 is the top. A missing final newline stays missing.
pub fn insert_lines(text: &str, line: i64, new_text: &str) -> Result<String> {
    let line_count = text.lines().count();
    let Some(head_line_count) = usize::try_from(line).ok().filter(|&line| line <= line_count) else {
        return Err(NoteError::InvalidInsertLine { line, line_count }.into());
    };
    let (head, tail) = text.split_at(text.split_inclusive('\n').take(head_line_count).map(str::len).sum());
    let new_text = normalize_newlines(new_text);
    let new_text = new_text.strip_suffix('\n').unwrap_or(&new_text);
    if head.is_empty() || head.ends_with('\n') {
        Ok([head, new_text, "\n", tail].concat())
    } else {
        Ok([head, "\n", new_text].concat())
    }
}

/// Appends `item` as a Markdown list item on a line of its own.
pub fn append_list_item(text: &str, item: &str) -> String {
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let bullet = if item.starts_with("- ") { "" } else { "- " };
    format!("{text}{separator}{bullet}{item}\n")
}

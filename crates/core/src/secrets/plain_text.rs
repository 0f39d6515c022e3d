//! The text that rules scan: ANSI control sequences are removed, and existing markers are masked.

use std::borrow::Cow;
use std::ops::Range;

use super::control_sequences::find_control_sequences;
use super::marker::{find_markers, is_in_marker};

pub struct PlainText<'a> {
    text: Cow<'a, str>,
    removals: Vec<Removal>,
    markers: Vec<Range<usize>>,
}

struct Removal {
    /// Offset in the plain text at which a control sequence was removed.
    offset: usize,
    /// Bytes removed up to and including this sequence.
    total_bytes: usize,
}

impl<'a> PlainText<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut plain_text = Self::strip_control_sequences(source);
        // A marker's kind ("password") must not act as a keyword, and its replacement is a placeholder to all rules.
        plain_text.markers = find_markers(&plain_text.text).collect();
        for marker in &plain_text.markers {
            let content = marker.start + 1..marker.end - 1;
            plain_text.text.to_mut().replace_range(content.clone(), &"*".repeat(content.len()));
        }
        plain_text
    }

    fn strip_control_sequences(source: &'a str) -> Self {
        let mut text = String::new();
        let mut removals = Vec::new();
        let mut copied_end = 0;
        for sequence in find_control_sequences(source) {
            text.push_str(&source[copied_end..sequence.start]);
            copied_end = sequence.end;
            removals.push(Removal { offset: text.len(), total_bytes: copied_end - text.len() });
        }
        let text = if removals.is_empty() { source.into() } else { (text + &source[copied_end..]).into() };
        Self { text, removals, markers: Vec::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_in_marker(&self, span: &Range<usize>) -> bool {
        is_in_marker(&self.markers, span)
    }

    /// Maps a non-empty `span` to the source. Control sequences at either end stay outside the result.
    pub fn map_to_source(&self, span: &Range<usize>) -> Range<usize> {
        let map_offset = |offset: usize| {
            let removal_count = self.removals.partition_point(|removal| removal.offset <= offset);
            offset + self.removals[..removal_count].last().map_or(0, |removal| removal.total_bytes)
        };
        map_offset(span.start)..map_offset(span.end - 1) + 1
    }
}

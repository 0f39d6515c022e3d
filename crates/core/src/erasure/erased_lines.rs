//! The lines of a logged event that were erased, identified by position so that nothing of their content is stored.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const ERASED_LINE: &str = "[REDACTED note]";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErasedLines {
    pub seq: u32,
    pub event_time: Timestamp,
    line_count: usize,
    /// In ascending order.
    indexes: Vec<usize>,
}

impl ErasedLines {
    /// `erased_text` is the event's text with each erased line replaced by [`ERASED_LINE`].
    pub fn new(seq: u32, event_time: Timestamp, erased_text: &str) -> Self {
        let lines: Vec<_> = erased_text.split('\n').collect();
        let indexes = (0..lines.len()).filter(|&index| lines[index] == ERASED_LINE).collect();
        Self { seq, event_time, line_count: lines.len(), indexes }
    }

    /// Erases the same lines from the replayed `text`, or all of it if its lines no longer correspond.
    pub fn erase_lines(&self, text: &str) -> String {
        let mut lines: Vec<_> = text.split('\n').collect();
        if lines.len() != self.line_count {
            return ERASED_LINE.into();
        }
        for (index, line) in lines.iter_mut().enumerate() {
            if self.indexes.binary_search(&index).is_ok() {
                *line = ERASED_LINE;
            }
        }
        lines.join("\n")
    }
}

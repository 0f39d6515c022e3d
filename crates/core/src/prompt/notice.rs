//! A message that the plugin appends to the conversation.

use crate::text::truncate_text;

/// dsh's limit for the summary of a message.
const MAX_SUMMARY_BYTES: usize = 120;

pub struct Notice {
    /// One line for the chat row. The chat view recognises the kind of notice by its first words.
    pub summary: String,
    pub text: String,
}

impl Notice {
    pub fn new(summary: &str, text: String) -> Self {
        Self { summary: truncate_text(summary, MAX_SUMMARY_BYTES).into(), text }
    }
}

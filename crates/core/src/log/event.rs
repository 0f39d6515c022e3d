//! A session event, independent of the host that produced it.

use std::ops::Deref;

use jiff::Timestamp;

/// The queue memory of an event, apart from its texts.
const EVENT_OVERHEAD_BYTES: usize = 256;

pub struct Event {
    /// The event's index in the host's session event log.
    pub seq: u32,
    pub time: Timestamp,
    pub kind: EventKind,
}

pub enum EventKind {
    UserMessage {
        text: EventText,
    },
    /// A message that the host or a plugin, named by `source`, added to the conversation.
    Notice {
        source: String,
        text: EventText,
    },
    AssistantMessage {
        text: EventText,
        reasoning: Option<EventText>,
        is_interrupted: bool,
    },
    ToolCall {
        call_id: String,
        tool: String,
        /// Set for a call that a program made from within another call.
        parent_call_id: Option<String>,
        /// A JSON object.
        arguments: EventText,
    },
    ToolResult {
        call_id: String,
        text: EventText,
        error_code: Option<String>,
        output: Option<Box<ToolOutput>>,
    },
    Summary {
        text: EventText,
    },
    Metadata(Metadata),
}

/// An event that is logged in a line or two.
pub enum Metadata {
    TurnStart { turn: Option<u32> },
    TurnEnd { error_code: Option<String>, message: String },
    CommandStart { command_id: String, name: String, arguments: String },
    CommandEnd { command_id: String, reply: String, is_error: bool },
    Todos { todos: Vec<Todo> },
    PlanMode { is_active: bool },
    Goal { description: String },
    ApprovalRequest { tool: String, reason: String },
    ApprovalDecision { outcome: String },
    Subagent { description: String },
    Title { title: String },
}

#[derive(serde::Deserialize)]
pub struct Todo {
    pub status: String,
    pub content: String,
}

/// A call's output before the host truncated it. It exists only at run time, not in the session event log.
#[derive(Default)]
pub struct ToolOutput {
    pub exit_code: Option<i32>,
    pub untruncated: Option<EventText>,
    pub spilled_streams: Vec<SpilledStream>,
}

/// A shell stream whose result contains only `tail`. The whole stream is in the temporary file at `path`.
pub struct SpilledStream {
    pub tail: String,
    pub path: String,
    /// For a background job, the bytes of the file that no earlier result has restored.
    pub range: Option<std::ops::Range<usize>>,
}

/// Text in the encoding that is cheapest for the host to supply. The writer thread converts it.
pub enum EventText {
    Utf8(String),
    Utf16(Box<dyn Deref<Target = [u16]> + Send>),
}

impl Event {
    /// The approximate memory that the event occupies in the queue.
    pub fn estimate_size(&self) -> usize {
        let text_bytes = match &self.kind {
            EventKind::UserMessage { text } | EventKind::Notice { text, .. } | EventKind::Summary { text } => {
                text.count_bytes()
            }
            EventKind::AssistantMessage { text, reasoning, .. } => {
                text.count_bytes() + reasoning.as_ref().map_or(0, EventText::count_bytes)
            }
            EventKind::ToolCall { arguments, .. } => arguments.count_bytes(),
            EventKind::ToolResult { text, output, .. } => {
                text.count_bytes() + output.as_deref().map_or(0, ToolOutput::count_bytes)
            }
            EventKind::Metadata(Metadata::CommandStart { arguments: text, .. })
            | EventKind::Metadata(Metadata::CommandEnd { reply: text, .. }) => text.len(),
            EventKind::Metadata(_) => 0,
        };
        EVENT_OVERHEAD_BYTES + text_bytes
    }
}

impl ToolOutput {
    fn count_bytes(&self) -> usize {
        let tail_bytes: usize = self.spilled_streams.iter().map(|stream| stream.tail.len()).sum();
        tail_bytes + self.untruncated.as_ref().map_or(0, EventText::count_bytes)
    }
}

impl EventText {
    /// Converts to UTF-8. A lone surrogate becomes U+FFFD.
    pub fn into_string(self) -> String {
        match self {
            Self::Utf8(text) => text,
            Self::Utf16(code_units) => convert_utf16(&code_units),
        }
    }

    fn count_bytes(&self) -> usize {
        match self {
            Self::Utf8(text) => text.len(),
            Self::Utf16(code_units) => 2 * code_units.len(),
        }
    }
}

impl From<String> for EventText {
    fn from(text: String) -> Self {
        Self::Utf8(text)
    }
}

/// Several times as fast as `String::from_utf16_lossy`, which limits the writer thread's throughput.
fn convert_utf16(code_units: &[u16]) -> String {
    // ASCII fits in the first pass. The remainder of other text needs up to three bytes per code unit.
    let mut text = "\0".repeat(code_units.len());
    let (read_count, mut byte_count) = encoding_rs::mem::convert_utf16_to_str_partial(code_units, &mut text);
    let remainder = &code_units[read_count..];
    text.truncate(byte_count);
    text.push_str(&"\0".repeat(3 * remainder.len()));
    byte_count += encoding_rs::mem::convert_utf16_to_str(remainder, &mut text[byte_count..]);
    text.truncate(byte_count);
    text
}

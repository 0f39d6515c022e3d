//! What the log needs to know about the program whose sessions it records.

use super::event::ToolOutput;

pub trait Host: Send + Sync {
    /// The exit code that the `text` of a result of `tool` states, for a result that has no [`ToolOutput`].
    fn parse_exit_code(&self, tool: &str, text: &str) -> Option<i32>;

    /// Reverses the host's truncation of a result's `text` as far as `output` allows.
    fn restore_output(&self, text: String, output: ToolOutput) -> RestoredOutput {
        let _ = output;
        RestoredOutput { text, is_truncated: false }
    }
}

pub struct RestoredOutput {
    pub text: String,
    pub is_truncated: bool,
}

/// A call that a policy or the sandbox denied.
pub struct DeniedCall {
    pub tool: String,
    /// A JSON object.
    pub arguments: String,
    pub cause: String,
}

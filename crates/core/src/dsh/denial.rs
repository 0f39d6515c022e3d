//! Distinguishes a call that was denied from one that failed.

use crate::log::DeniedCall;

/// Errors that precede dispatch but are not denials.
const NON_DENIAL_CODES: [&str; 3] = ["UNKNOWN_TOOL", "ABORTED", "ABORTED_BEFORE_DISPATCH"];
/// The shell tool's messages for a denied request to widen the sandbox.
const ESCALATION_DENIAL_MESSAGES: [&str; 3] =
    ["the user rejected escalating", "approval for escalating", "but no approval"];

/// A call that ended in an error, or that the sandbox blocked.
pub struct FailedCall {
    pub tool: String,
    /// A JSON object.
    pub arguments: String,
    /// Whether it passed dsh's policies and reached the tool.
    pub is_dispatched: bool,
    pub is_sandbox_denied: bool,
    pub error_code: Option<String>,
    pub message: String,
}

impl FailedCall {
    pub fn into_denied_call(self) -> Option<DeniedCall> {
        let error_code = self.error_code.as_deref().unwrap_or_default();
        let is_policy_denial = !self.is_dispatched && !NON_DENIAL_CODES.contains(&error_code);
        let is_escalation_denial = ESCALATION_DENIAL_MESSAGES.iter().any(|message| self.message.contains(message));
        let cause = if self.is_sandbox_denied || error_code == "FS_SANDBOX_DENIED" {
            "the sandbox".into()
        } else if is_policy_denial || is_escalation_denial {
            self.message
        } else {
            return None;
        };
        Some(DeniedCall { tool: self.tool, arguments: self.arguments, cause })
    }
}

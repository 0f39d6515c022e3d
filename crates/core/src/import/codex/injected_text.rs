//! Separates the user's words from the text that Codex stores under the user's role.

const DISCARDED_PREFIXES: [&str; 9] = [
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<skill>",
    "<turn_aborted>",
    "<recommended_plugins>",
    "<image name=",
    "<image>",
    "</image>",
];
const NOTICE_PREFIXES: [&str; 3] = ["<subagent_notification>", "<user_shell_command>", "<user_action>"];
/// An IDE extension puts the open files before this heading, and the prompt after it.
const IDE_REQUEST_HEADING: &str = "## My request for Codex:";

pub enum UserText {
    Request(String),
    Notice(String),
    Discarded,
}

pub fn classify_user_text(text: String) -> UserText {
    let start = text.trim_start();
    if start.is_empty() || DISCARDED_PREFIXES.iter().any(|prefix| start.starts_with(prefix)) {
        UserText::Discarded
    } else if NOTICE_PREFIXES.iter().any(|prefix| start.starts_with(prefix)) {
        UserText::Notice(text)
    } else if let Some((_, request)) = start.split_once(IDE_REQUEST_HEADING).filter(|_| start.starts_with('#')) {
        UserText::Request(request.trim().into())
    } else {
        UserText::Request(text)
    }
}

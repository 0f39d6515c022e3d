//! Translates the names and the results of Claude Code's tools.

use std::path::Path;

use crate::fs::Directory;
use crate::import::transcript::{CallOutcome, EDIT_TOOL, READ_TOOL, SHELL_TOOL, WRITE_TOOL};

const MAX_PERSISTED_OUTPUT_BYTES: u64 = 32 << 20;
const DENIAL_PREFIXES: [&str; 6] = [
    "The user doesn't want",
    "[Request interrupted",
    "Permission for this action was denied",
    "Permission to use ",
    "Claude requested permissions",
    "<tool_use_error>Cancelled",
];

pub fn translate_tool_name(tool: &str) -> &str {
    match tool {
        "Bash" => SHELL_TOOL,
        "PowerShell" => "pwsh",
        "Read" => READ_TOOL,
        "Edit" | "MultiEdit" | "NotebookEdit" => EDIT_TOOL,
        "Write" => WRITE_TOOL,
        "Grep" => "grep",
        "Glob" => "glob",
        _ => tool,
    }
}

pub fn translate_arguments(tool: &str, json: &str) -> String {
    if tool == "NotebookEdit" { json.replacen(r#""notebook_path""#, r#""file_path""#, 1) } else { json.into() }
}

/// Classifies a result that has `is_error`, and returns its text without Claude Code's framing.
pub fn parse_error_result(tool: &str, text: String) -> (String, CallOutcome) {
    if DENIAL_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
        return (text, CallOutcome::Denied);
    }
    let (first_line, output) = text.split_once('\n').unwrap_or((&text, ""));
    if is_shell_tool(tool)
        && let Some(Ok(exit_code)) = first_line.strip_prefix("Exit code ").map(str::parse)
    {
        return (output.into(), CallOutcome::Exited(exit_code));
    }
    match text.strip_circumfix("<tool_use_error>", "</tool_use_error>") {
        Some(message) => (message.into(), CallOutcome::Failed),
        None => (text, CallOutcome::Failed),
    }
}

pub fn classify_success(tool: &str, text: &str) -> CallOutcome {
    let has_exited = is_shell_tool(tool) && !text.starts_with("Command running in background with ID");
    if has_exited { CallOutcome::Exited(0) } else { CallOutcome::Returned }
}

/// The whole output of which `text` is a preview. Only a file in the session's own `tool-results` is read.
pub fn read_persisted_output(text: &str, session_directory: &Path) -> Option<String> {
    let path_line = text.strip_prefix("<persisted-output>")?.lines().find(|line| line.contains("saved to: "))?;
    let file_name = path_line.trim_end().rsplit(['/', '\\']).next()?;
    let directory = Directory::open(session_directory).ok()?.open_subdirectory("tool-results").ok()?;
    Some(String::from_utf8_lossy_owned(directory.read_file(file_name, MAX_PERSISTED_OUTPUT_BYTES).ok()?))
}

fn is_shell_tool(tool: &str) -> bool {
    matches!(tool, "Bash" | "PowerShell")
}

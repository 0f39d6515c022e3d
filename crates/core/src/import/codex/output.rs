//! Parses the result of a shell command or a patch. Codex stores no failure flag, only a header in the text.

use std::sync::LazyLock;

use regex::Regex;

use crate::import::transcript::CallOutcome;
use crate::json::parse_json;

/// The header of `exec_command` and `write_stdin`, or that of `shell` and `shell_command`.
static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let process = r"(?:Command: (?s:.*?)\n)??(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?Process (?:exited with code (?<code>-?[0-9]+)|running with session ID (?<id>[0-9]+))";
    let shell = r"Exit code: (?<shell_code>-?[0-9]+)";
    let statistics = r"(?:(?:Wall time|Original token count|Total output lines): .*\n)*";
    Regex::new(&format!(r"\A(?:{process}|{shell})\n{statistics}Output:\n?")).expect("a valid pattern")
});
const DENIAL_PREFIXES: [&str; 4] =
    ["aborted", "exec command rejected by user", "patch rejected by user", "rejected by user"];

pub enum ProcessOutput {
    Finished { text: String, outcome: CallOutcome },
    Running { text: String, process_id: u64 },
}

pub fn parse_process_output(text: String) -> ProcessOutput {
    if let Some(header) = HEADER.captures(&text) {
        let output = text[header.get_match().end()..].to_owned();
        if let Some(Ok(process_id)) = header.name("id").map(|id| id.as_str().parse()) {
            return ProcessOutput::Running { text: output, process_id };
        }
        let exit_code = header.name("code").or(header.name("shell_code")).and_then(|code| code.as_str().parse().ok());
        return ProcessOutput::Finished {
            text: output,
            outcome: exit_code.map_or(CallOutcome::Failed, CallOutcome::Exited),
        };
    }
    if text.starts_with('{')
        && let Ok(result) = parse_json(&text)
        && let (Some(output), Some(exit_code)) = (result["output"].as_str(), result["metadata"]["exit_code"].as_i64())
    {
        return ProcessOutput::Finished { text: output.into(), outcome: CallOutcome::Exited(exit_code as i32) };
    }
    // Without a header, the text is Codex's own message.
    let first_line = text.lines().next().unwrap_or_default();
    let outcome = if DENIAL_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
        CallOutcome::Denied
    } else if first_line.contains("failed") || first_line.starts_with("execution error") {
        CallOutcome::Failed
    } else {
        CallOutcome::Returned
    };
    ProcessOutput::Finished { text, outcome }
}

//! Reads exit codes from the status lines that dsh's shell and job tools append to their results.

use super::tool_output::strip_spill_notice;

const SHELL_TOOLS: [&str; 2] = ["bash", "pwsh"];
const JOB_OUTPUT_TOOL: &str = "job_output";
/// The one-shot shells use the first; the persistent shells use either, depending on the release.
const EXIT_CODE_PREFIXES: [&str; 2] = ["[exit code: ", "[Command finished with exit code "];
/// The last lines of a command that has no exit code.
const UNFINISHED_PREFIXES: [&str; 3] =
    ["[killed by signal: ", "started background job ", "The command keeps running in the background."];

/// Returns the exit code that the `text` of a result of `tool` states.
pub fn parse_exit_code(tool: &str, text: &str) -> Option<i32> {
    // A status line has no line terminator, so a file's last line is not taken for one.
    let mut lines = strip_spill_notice(text).unwrap_or(text).rsplit('\n');
    let last_line = lines.next()?;
    if tool == JOB_OUTPUT_TOOL {
        let detail = last_line.strip_circumfix("[status: completed, exit code: ", ']')?;
        return detail.split(';').next()?.parse().ok();
    }
    if !SHELL_TOOLS.contains(&tool) || UNFINISHED_PREFIXES.iter().any(|prefix| last_line.starts_with(prefix)) {
        return None;
    }
    if last_line.starts_with(&format!("The persistent {tool} shell was reset;")) {
        // After a timeout or a signal, the shell is reset without an exit code.
        return lines.next()?.strip_circumfix("[shell exited: code ", ']')?.parse().ok();
    }
    parse_status_line(last_line).or(Some(0))
}

fn parse_status_line(line: &str) -> Option<i32> {
    EXIT_CODE_PREFIXES.iter().find_map(|prefix| line.strip_circumfix(*prefix, ']')?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESET: &str = "The persistent bash shell was reset; the next bash call starts from the workspace.";

    #[test]
    fn each_status_line_gives_its_exit_code() {
        let cases = [
            ("bash", "out\n[exit code: 2]".into(), Some(2)),
            ("pwsh", "out\n[exit code: -1]".into(), Some(-1)),
            ("bash", "out\n[Command finished with exit code 5]".into(), Some(5)),
            ("bash", format!("exit\n[shell exited: code 3]\n{RESET}"), Some(3)),
            ("bash", format!("out\n[Command timed out or OOM]\n{RESET}"), None),
            ("bash", "out\n[killed by signal: SIGKILL]".into(), None),
            ("bash", "started background job bash-1".into(), None),
            ("job_output", "out\n[status: completed, exit code: 4]".into(), Some(4)),
            ("job_output", "[status: completed, exit code: 1; [sandbox: denied]]".into(), Some(1)),
            ("job_output", "out\n[status: running]".into(), None),
            ("job_output", "out\n[status: killed, signal: SIGTERM]".into(), None),
        ];
        for (tool, text, expected) in cases {
            let text: String = text;
            assert_eq!(parse_exit_code(tool, &text), expected, "{text}");
        }
    }

    #[test]
    fn output_that_quotes_a_status_line_does_not_change_the_exit_code() {
        assert_eq!(parse_exit_code("bash", "notes\n[exit code: 3]\n"), Some(0));
        assert_eq!(parse_exit_code("bash", "[exit code: 3]\n[Command finished with exit code 0]"), Some(0));
        assert_eq!(parse_exit_code("job_output", "[exit code: 3]\n[status: completed, exit code: 0]"), Some(0));
        assert_eq!(parse_exit_code("job_output", "[status: completed, exit code: 3]\n[status: running]"), None);
        assert_eq!(parse_exit_code("read", "[exit code: 3]"), None);
    }
}

//! Decides whether a logged shell command failed, and extracts its error lines.

use std::sync::LazyLock;

use regex::Regex;

use super::shell::{is_inspection, masks_exit_code};

const MAX_ERROR_LINES: usize = 8;

/// Lines with which a compiler, test runner, interpreter or shell reports its own failure.
const FAILURE_REPORTS: [&str; 14] = [
    r"^(?:error|fatal|panic|FATAL|Error|ERROR)(?:\[\w+\]| TS\d+)?: ",
    r"^(?:E +|Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?:: |$)",
    r"^(?:FAILED|FAIL|--- FAIL|not ok|BUILD FAILED|\[ERROR\])(?:[ \t:]|$)",
    r"^Traceback \(most recent call last\)",
    r"^npm (?:ERR!|error) |^ ?(?:ERR_PNPM_\w+|ELIFECYCLE) ",
    r"^g?make(?:\[\d+\])?: \*\*\* ",
    r"^thread '.*' (?:\(\d+\) )?panicked at ",
    r"^test result: FAILED",
    r"^[^ :\n]+(?::\d+(?::\d+)?:|\(\d+,\d+\):) (?:fatal )?error[ :]",
    r"^[^ :\n]+\.go:\d+:\d+: ",
    r"^(?:=+ | *Tests:? +| *Test Suites: +)?(?:\d+ \w+, )*[1-9]\d* (?:failed|failing)(?:[ ,]|$)",
    r"^(?: +[1-9]\d* failing|(?:#|ℹ) fail [1-9])",
    r"^[^ :\n]+: (?:line \d+: |\d+: )?(?:[^ :\n]+: )?(?:command not found|not found$|No module named )",
    r"^Segmentation fault",
];
/// Lines that state a cause. They appear in successful output too, so they count only after a failure is established.
const ERROR_MENTIONS: &str = r"(?i:error|fail|fatal|denied|refused|not found|no such|cannot|can't|could not|unable to|undefined|invalid|timed out)|(?-u:\b)E(?:NO[A-Z]|ACCES|ADDR|AI_|BUSY|CONN|EXIST|INVAL|ISDIR|MFILE|PERM|PIPE|ROFS|TIMEDOUT)|错误|失败";

static FAILURE_REPORT: LazyLock<Regex> = LazyLock::new(|| {
    // ASCII classes keep the search in the DFA.
    let pattern = FAILURE_REPORTS.join("|").replace(r"[\w.]", "[0-9A-Za-z_.]");
    let pattern = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
    Regex::new(&format!("(?m){pattern}")).expect("a valid pattern")
});
static ERROR_MENTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(ERROR_MENTIONS).expect("a valid pattern"));

/// `output` must be free of escape sequences. A zero `exit_code` is overruled only if `command` hides a job's exit
/// code, as `npm test | tail` does, and `output` contains a failure report.
pub fn is_failed_command(command: &str, exit_code: Option<i32>, output: &str) -> bool {
    match exit_code {
        // `grep` without a match and `diff` with a difference exit with 1.
        Some(1) if is_inspection(command) => output.lines().any(is_diagnostic),
        Some(0) | None => masks_exit_code(command) && FAILURE_REPORT.is_match(output),
        Some(_) => true,
    }
}

/// The distinct lines of a failed command's `output` that describe the failure, in order.
pub fn extract_error_lines(output: &str) -> Vec<&str> {
    for pattern in [&FAILURE_REPORT, &ERROR_MENTION] {
        let mut error_lines = Vec::new();
        for line in output.lines() {
            let is_error = pattern.is_match(line) && !line.starts_with("Traceback ");
            if is_error && !error_lines.contains(&line.trim()) {
                error_lines.push(line.trim());
            }
            if error_lines.len() == MAX_ERROR_LINES {
                break;
            }
        }
        if !error_lines.is_empty() {
            return error_lines;
        }
    }
    Vec::new()
}

/// Whether `line` has the form `program: message`, in which Unix tools report errors.
fn is_diagnostic(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(program, message)| {
        program.bytes().all(|byte| byte.is_ascii_lowercase()) && ERROR_MENTION.is_match(message)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_behind_a_zero_exit_code_is_detected() {
        for (command, output) in [
            ("npm test 2>&1 | tail -5", "Tests:       1 failed, 4 passed, 5 total"),
            ("npm test | tail", "FAIL src/cart.test.js"),
            ("cd api && cargo build 2>&1 | head", "error[E0432]: unresolved import `x`"),
            ("python -m pytest | tail -3", "/usr/bin/python: No module named pytest"),
            ("make || true", "make: *** [all] Error 2"),
            ("node run.js; echo done", "TypeError: x is not a function\ndone"),
        ] {
            assert!(is_failed_command(command, Some(0), output), "{command}");
        }
    }

    #[test]
    fn a_quoted_error_is_not_a_failure() {
        for (command, exit_code, output) in [
            ("grep ENOENT guide.md", 0, "Error: ENOENT: no such file or directory"),
            ("cat build.log | tail", 0, "error: linker failed\n[exit code: 3]"),
            ("git log -3 | head", 0, "FAIL is now reported"),
            ("npm test | tail", 0, "Tests: 0 failed, 5 passed\nℹ fail 0\n  ✓ handles Error: timeout"),
            ("python demo.py", 0, "ValueError: expected by the demonstration"),
            ("npm test && cat notes.md", 0, "Error: an old one"),
            ("grep -r needle src", 1, "[exit code: 1]"),
        ] {
            assert!(!is_failed_command(command, Some(exit_code), output), "{command}");
        }
        assert!(is_failed_command("cat a.md", Some(1), "cat: a.md: No such file or directory"));
    }

    #[test]
    fn error_lines_prefer_reports_to_mentions() {
        let traceback = "Traceback (most recent call last):\n  raise error\nKeyError: 'id'\nKeyError: 'id'";
        assert_eq!(extract_error_lines(traceback), ["KeyError: 'id'"]);
        assert_eq!(extract_error_lines("ISSUE_TEMPLATE\n  connection refused\n"), ["connection refused"]);
    }
}

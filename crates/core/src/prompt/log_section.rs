//! The prompt section about the log. It contains no path, so a fork's prompt equals its parent's.

use std::path::Path;

use crate::config::{LogConfig, LogWindow};
use crate::text::format_count;

/// Empty if the log is disabled, or `shell` is not a supported shell tool.
pub fn format_log_section(config: &LogConfig, shell: &str) -> String {
    let recipes = match shell {
        _ if !config.register_prompt => return String::new(),
        "bash" => include_str!("../../prompts/log-bash.md"),
        "pwsh" => include_str!("../../prompts/log-pwsh.md"),
        _ => return String::new(),
    };
    let window = match config.get_window() {
        LogWindow::Disabled => return String::new(),
        LogWindow::Unlimited => String::new(),
        LogWindow::LastSections(section_count) => {
            format!(
                " The log is partial: each turn's end trims it to its last {}.",
                format_count(section_count, "section")
            )
        }
    };
    include_str!("../../prompts/log.md")
        .trim_end()
        .replace("{window}", &window)
        .replace("{recipes}", recipes.trim_end())
}

/// Includes the real path, because the `grep` and `read` tools expand no variables.
pub fn format_compaction_notice(config: &LogConfig, path: &Path) -> String {
    let events = if config.get_window() == LogWindow::Unlimited {
        "The earlier events are"
    } else {
        "The most recent earlier events are"
    };
    format!(
        "The conversation was compacted. {events} verbatim in the session log, which you can grep or read:\n{}",
        path.display()
    )
}

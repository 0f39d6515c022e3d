//! Finds the secrets that a session must remember, because they may recur without their context.

use super::command_output::OutputFilter;
use super::values::{is_long_literal, is_possible_secret};
use super::{Secret, scan};

/// Lists at most `max_count` secrets of `text` that only their context identifies, and that are distinctive enough to
/// be redacted wherever they recur. `command` is the shell script that printed `text`, or empty.
pub fn list_contextual_values(command: &str, text: &str, max_count: usize) -> Vec<String> {
    let filter = OutputFilter::new(command, text);
    let secrets = scan::find_matches(text, &|text: &str, secrets: &mut Vec<Secret>| {
        scan::apply_all_rules(text, secrets);
        if let Some(filter) = &filter {
            filter.find_secrets(text, secrets);
        }
    });
    let values = secrets.into_iter().map(|secret| &text[secret.span]);
    let is_distinctive = |value: &&str| {
        is_possible_secret(value) || is_long_literal(value) && !value.contains(' ') && value.contains('-')
    };
    values
        .filter(is_distinctive)
        .filter(|value| super::redact(value) == *value)
        .take(max_count)
        .map(String::from)
        .collect()
}

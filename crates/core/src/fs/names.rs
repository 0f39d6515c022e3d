//! File names that are valid and distinct on every file system.

use crate::PathProblem;
use crate::hash::hash_to_hex;

const MAX_NAME_BYTES: usize = 200;
const MAX_UNENCODED_BYTES: usize = 80;
const ENCODED_PREFIX_CHARS: usize = 40;

/// Checks that `name` is one portable file name.
pub fn validate_file_name(name: &str) -> Result<(), PathProblem> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        Err(PathProblem::NameLength)
    } else if name.contains(|c: char| c.is_control() || r#"/\<>:"|?*"#.contains(c)) {
        Err(PathProblem::ReservedCharacter)
    } else if name.ends_with(['.', ' ']) {
        Err(PathProblem::TrailingCharacter)
    } else if is_windows_device_name(name) {
        Err(PathProblem::DeviceName)
    } else {
        Ok(())
    }
}

/// Whether `name` is a dot-file, an editor's backup or auto-save file, or `node_modules`.
pub fn is_hidden_name(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || name.strip_circumfix('#', '#').is_some() || name == "node_modules"
}

fn is_windows_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let is_one_of = |text: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(text));
    let is_port = stem.split_at_checked(3).is_some_and(|(prefix, number)| {
        is_one_of(prefix, &["com", "lpt"]) && matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³'))
    });
    is_port || is_one_of(stem, &["con", "prn", "aux", "nul", "conin$", "conout$"])
}

/// Encodes any `id` as one path segment. Distinct ids stay distinct, also on a case-insensitive file system.
pub fn encode_path_segment(id: &str) -> String {
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if id.len() <= MAX_UNENCODED_BYTES && id.chars().all(is_safe) && validate_file_name(id).is_ok() {
        return id.to_owned();
    }
    let lowercase_id = id.to_ascii_lowercase();
    let prefix: String =
        lowercase_id.chars().take(ENCODED_PREFIX_CHARS).map(|c| if is_safe(c) { c } else { '_' }).collect();
    format!("{prefix}~{}", hash_to_hex(id))
}

#[test]
fn every_id_gets_a_distinct_safe_segment() {
    let long_id = "x".repeat(300);
    let ids = ["team/job:1", "team_job_1", "..", ".", "", "Job", "job", "nul", "会话", "对话", &long_id];
    let segments: std::collections::HashSet<_> = ids.iter().map(|id| encode_path_segment(id).to_lowercase()).collect();
    assert_eq!(segments.len(), ids.len());
    assert!(segments.iter().all(|name| validate_file_name(name).is_ok() && !name.starts_with('.')));
    assert_eq!(encode_path_segment("session-0cbe"), "session-0cbe");
}

#[test]
fn device_names_are_rejected_in_every_form() {
    for name in ["COM¹", "lpt³.md", "com1.tar.gz", "NUL .md", "CONOUT$"] {
        assert_eq!(validate_file_name(name), Err(PathProblem::DeviceName), "{name}");
    }
    for name in ["com10.md", "common.md", "com⁴.md", "订单.md"] {
        assert_eq!(validate_file_name(name), Ok(()), "{name}");
    }
}

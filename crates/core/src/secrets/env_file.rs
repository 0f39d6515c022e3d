//! Reads the assignments of a dotenv file.
//!
//! Loaders expand variables from the process environment and stop at a malformed line. This reader does neither.

use std::sync::LazyLock;

use regex::Regex;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"^[\x{feff} \t#]*(?:export[ \t]+)?([A-Za-z_][A-Za-z0-9_.-]*)[ \t]*=[ \t]*";
    let value = r#"(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|([^\r\n]*))"#;
    Regex::new(&format!("(?mR){name}{value}")).expect("the pattern is valid")
});

/// Returns each name with its raw value, a subslice of `text`. Commented-out assignments are included.
pub fn parse_assignments(text: &str) -> impl Iterator<Item = (&str, &str)> {
    ASSIGNMENT.captures_iter(text).filter_map(|captures| {
        let name = captures.get(1)?.as_str();
        if let Some(unquoted) = captures.get(5) {
            let value = unquoted.as_str();
            let comment_start = value.find(" #").or_else(|| value.find("\t#"));
            return Some((name, value[..comment_start.unwrap_or(value.len())].trim_end()));
        }
        Some((name, captures.iter().skip(2).flatten().next()?.as_str()))
    })
}

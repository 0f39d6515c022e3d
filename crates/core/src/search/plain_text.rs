//! Removes terminal escape sequences, control characters and direction overrides from stored text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::truncate_text;

/// No alternative matches `\n`, so line numbers stay valid.
static CONTROL_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r"(?:\x1b\[|\u{9b})[0-?]*[ -/]*[@-~]",
        r"\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)",
        r"\x1b[ -/]*[0-~]",
        r"\r+(?m:$)",
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u{61c}\u{200e}\u{200f}\u{2028}-\u{202e}\u{2066}-\u{2069}]",
    ];
    Regex::new(&alternatives.join("|")).expect("a valid pattern")
});

/// Keeps `\n` and `\t`. Any other character that separates words becomes a space.
pub fn strip_control_sequences(text: &str) -> Cow<'_, str> {
    if !may_contain_control_sequence(text.as_bytes()) {
        return text.into();
    }
    CONTROL_SEQUENCE.replace_all(text, |captures: &Captures| {
        let sequence = captures.get_match();
        let is_separator = sequence.as_str().starts_with(|c: char| c.is_whitespace() || c == '\0');
        let ends_line = text.as_bytes().get(sequence.end()).is_none_or(|&byte| byte == b'\n');
        if is_separator && !ends_line { " " } else { "" }
    })
}

/// `text` on one line of at most `max_bytes`, with runs of whitespace collapsed.
pub fn flatten_text(text: &str, max_bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if line.len() > max_bytes {
            break;
        }
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    truncate_text(&line, max_bytes).into()
}

/// Tests byte pairs without an early exit, which vectorizes, and spares most text the regular expression.
fn may_contain_control_sequence(bytes: &[u8]) -> bool {
    let is_control = |byte: u8| (byte < 0x20) & (byte != b'\n') & (byte != b'\t') | (byte == 0x7f);
    let mut is_found = bytes.first().is_some_and(|&byte| is_control(byte));
    for (&lead, &byte) in bytes.iter().zip(bytes.get(1..).unwrap_or_default()) {
        is_found |= is_control(byte) | (lead == 0xc2) | (lead == 0xd8) | (lead == 0xe2) & (byte & 0xfe == 0x80);
    }
    is_found
}

#[test]
fn control_sequences_are_removed_and_lines_are_kept() {
    assert_eq!(strip_control_sequences("conn\x1b[01;31m\x1b[Kect\x1b(B\x1b[m\r\nb"), "connect\nb");
    assert_eq!(strip_control_sequences("\x1b]0;title\x07a\u{202e}b\u{9b}1mc\u{2067}"), "abc");
    assert_eq!(strip_control_sequences("10%\r20%\u{2028}x\x1b]0;open\ny\x1b"), "10% 20% x0;open\ny");
}

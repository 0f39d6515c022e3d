//! Bounded slices of the scanned text. The bounds keep the work per candidate constant, and so each pass linear.

use std::ops::Range;

use super::Secret;

/// Returns at most `max_bytes` of the line before `offset`.
pub fn get_line_before(text: &str, offset: usize, max_bytes: usize) -> &str {
    let window = &text[text.ceil_char_boundary(offset.saturating_sub(max_bytes))..offset];
    &window[memchr::memrchr2(b'\n', b'\r', window.as_bytes()).map_or(0, |index| index + 1)..]
}

/// Returns at most `max_bytes` of the line from `offset`, without the line ending.
pub fn get_line_after(text: &str, offset: usize, max_bytes: usize) -> &str {
    let window = get_text_after(text, offset, max_bytes);
    &window[..memchr::memchr2(b'\n', b'\r', window.as_bytes()).unwrap_or(window.len())]
}

pub fn get_text_after(text: &str, offset: usize, max_bytes: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + max_bytes)]
}

/// Returns the byte range in `text` of its subslice `part`.
pub fn get_span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Records the subslice `value` of `text` as a secret, unless it is empty.
pub fn push_secret(secrets: &mut Vec<Secret>, kind: &'static str, text: &str, value: &str) {
    if !value.is_empty() {
        secrets.push(Secret { kind, span: get_span(text, value) });
    }
}

/// Whether text was cut off where `rest` starts: it is empty, or starts with an ellipsis.
pub fn is_truncation_point(rest: &str) -> bool {
    matches!(rest, "" | "\n") || rest.starts_with('…') || rest.starts_with("...")
}

pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, tail) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(tail)
}

pub fn ends_with_ignore_case(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

/// Splits `text` at non-alphanumeric characters, camelCase boundaries and letter-digit boundaries.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + 1;
        while end < bytes.len() && !is_word_boundary(bytes, end) {
            end += 1;
        }
        Some(&text[start..end])
    })
}

fn is_word_boundary(bytes: &[u8], index: usize) -> bool {
    let previous = bytes[index - 1];
    match bytes[index] {
        b'a'..=b'z' => previous.is_ascii_digit(),
        b'0'..=b'9' => !previous.is_ascii_digit(),
        b'A'..=b'Z' => !previous.is_ascii_uppercase() || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase),
        _ => true,
    }
}

/// Splits `text` at every character that is not an ASCII letter or digit.
pub fn split_alphanumeric(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|part| !part.is_empty())
}

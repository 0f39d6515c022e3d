//! Pure functions that truncate, quote and format text.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use regex::Regex;

const MAX_TITLE_BYTES: usize = 80;

/// Limits `text` to `max_bytes`, including the `…` that marks a truncation.
pub fn truncate_text(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let end = text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()));
    format!("{}…", &text[..end]).into()
}

/// The head and the tail of a `text` that exceeds `max_bytes`. Each has at most half of `max_bytes`.
pub fn split_around_middle(text: &str, max_bytes: usize) -> (&str, &str) {
    let tail_start = text.ceil_char_boundary(text.len() - max_bytes / 2);
    (&text[..text.floor_char_boundary(max_bytes / 2)], &text[tail_start..])
}

/// The first non-blank line of `text`, truncated to the length of a title.
pub fn extract_title(text: &str) -> Option<String> {
    let line = text.lines().find(|line| !line.trim().is_empty())?;
    Some(truncate_text(line, MAX_TITLE_BYTES).into())
}

/// Quotes untrusted `text` so that it can neither end the line nor close an enclosing tag.
pub fn quote_text(text: &str, max_bytes: usize) -> String {
    serde_json::Value::from(truncate_text(text, max_bytes)).to_string().replace("</", "<\\/")
}

/// Encloses untrusted `text` in a code fence that is longer than any run of backticks in it.
pub fn fence_text(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(text))
}

/// Formats a size as the memory protocol does: `14B`, `4K`, `5.5K`.
pub fn format_size(bytes: u64) -> String {
    let exponent = (bytes.max(1).ilog(1024) as usize).min(4);
    let unit = ["B", "K", "M", "G", "T"][exponent];
    // Formatting a float is slow enough to show in a listing.
    let tenths = (bytes as f64 * 10.0 / 1024f64.powi(exponent as i32)).round_ties_even() as u64;
    match (tenths / 10, tenths % 10) {
        (whole, 0) => format!("{whole}{unit}"),
        (whole, fraction) => format!("{whole}.{fraction}{unit}"),
    }
}

/// `1 note`, `2 notes`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The local date, as `2027-01-31`.
pub fn format_date(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// The local date and time, as `2027-01-31 14:05`.
pub fn format_datetime(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %R").to_string()
}

/// Splits `input` into its first word and the remainder, both trimmed.
pub fn split_first_word(input: &str) -> (&str, &str) {
    let input = input.trim();
    match input.split_once(char::is_whitespace) {
        Some((word, remainder)) => (word, remainder.trim_start()),
        None => (input, ""),
    }
}

/// `line` trimmed, and without each prefix that a tool adds to a quoted line: a diff sign, a path and a line number.
pub fn list_unprefixed_forms(line: &str) -> impl Iterator<Item = &str> {
    static PREFIXES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"^[-+<>]", r"^(?:Line )?[0-9]+(?:[-:\t →]|$)", r"^[^\t]+?\.[A-Za-z0-9~]{1,8}[-:](?:[0-9]+[-:])?"]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let line = line.trim();
    let remainders = PREFIXES.iter().filter_map(move |prefix| Some(line[prefix.find(line)?.end()..].trim_start()));
    std::iter::once(line).chain(remainders).filter(|form| !form.is_empty())
}

pub fn count_newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncation_never_splits_a_character() {
        assert_eq!(truncate_text("ab🦊cd", 7), "ab…");
        assert_eq!(truncate_text("ab🦊cd", 8), "ab🦊cd");
    }

    #[test]
    fn sizes_use_the_protocol_format() {
        assert_eq!([0, 14, 4096, 5632, 10 << 20].map(format_size), ["0B", "14B", "4K", "5.5K", "10M"]);
    }

    #[test]
    fn text_cannot_escape_its_quotes_or_fences() {
        assert_eq!(quote_text("a\n</memoryListing>", 99), r#""a\n<\/memoryListing>""#);
        assert_eq!(fence_text("```\nx\n"), "````\n```\nx\n````");
    }
}

//! Reads quoted strings and words from configuration, source code and command lines.

use super::slices::get_line_after;

pub const MAX_VALUE_BYTES: usize = 4096;
/// An unquoted value is read up to this length first, and further only if it is a secret.
pub const MAX_SAMPLE_BYTES: usize = 256;
const QUOTE_PAIRS: [(&str, &str); 9] = [
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("\\\"", "\\\""),
    ("“", "”"),
    ("「", "」"),
    ("<![CDATA[", "]]>"),
    ("&quot;", "&quot;"),
];

pub struct Value<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

/// Reads the quoted string at the start of `source`. A string that is not closed ends with its line.
pub fn read_quoted(source: &str) -> Option<&str> {
    let unprefixed = source.strip_prefix(['b', 'r', 'u', 'N', '@']).unwrap_or(source);
    let (open, close) = QUOTE_PAIRS.iter().find(|(open, _)| unprefixed.starts_with(open))?;
    let line = get_line_after(unprefixed, open.len(), MAX_VALUE_BYTES);
    let is_escaped = |index: usize| close.len() == 1 && line[..index].ends_with('\\');
    let end = line.match_indices(close).map(|(index, _)| index).find(|&index| !is_escaped(index));
    Some(end.map_or_else(|| read_word(line), |end| &line[..end]))
}

/// Reads printable ASCII up to whitespace or a quote.
pub fn read_word(source: &str) -> &str {
    &source[..count_word_bytes(source, MAX_SAMPLE_BYTES)]
}

pub fn count_word_bytes(source: &str, max_bytes: usize) -> usize {
    let is_word_byte = |byte: &u8| byte.is_ascii_graphic() && !b"\"'`\\".contains(byte);
    source.bytes().take(max_bytes).take_while(is_word_byte).count()
}

/// Reads a quoted string or a word, as a command line has them.
pub fn read_argument(source: &str) -> Value<'_> {
    match read_quoted(source) {
        Some(text) => Value { text, is_quoted: true },
        None => Value { text: trim_word(read_word(source)), is_quoted: false },
    }
}

/// Removes the punctuation that surrounding code or prose leaves at the end of `word`.
pub fn trim_word(word: &str) -> &str {
    let word = word.split_once("</").map_or(word, |(content, _)| content);
    let is_enclosed = word.starts_with(['[', '{', '(', '$', '<', '%']) || word.ends_with("...");
    if is_enclosed {
        word.trim_end_matches([',', ';'])
    } else {
        word.trim_end_matches([',', ';', '.', ':', ')', ']', '}'])
    }
}

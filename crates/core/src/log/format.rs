//! The text of a log: a header line, the event's text and an end line for each section. `docs/log.md` specifies it.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimePrinter;
use memchr::memmem::Finder;

pub const FORMAT_VERSION: &str = "1";
/// Starts every header and end line. In a text it is escaped wherever a line could start.
pub const MARKER: &str = "=== #";
pub const END_LINE: &str = "=== #end\n";
pub const MAX_HEADER_BYTES: usize = 1024;
pub(super) const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();
const MAX_PADDING_BYTES: usize = 16;
const MAX_VALUE_BYTES: usize = 100;
/// More than the largest section that the log writes, with every byte escaped.
pub const MAX_STORED_SECTION_BYTES: usize = 40 << 20;
const ESCAPE: &str = "␐";

static MARKER_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARKER));
static ESCAPE_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(ESCAPE));
static MARKER_LINE_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("\n=== #"));

#[derive(Clone, Debug, PartialEq)]
pub struct Header<'a> {
    /// The host's event number. `None` for a section that the log adds itself.
    pub seq: Option<u32>,
    pub time: Timestamp,
    pub turn: u32,
    pub kind: &'a str,
    pub fields: Fields<'a>,
}

/// The ` name=value` pairs that end a header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields<'a>(Cow<'a, str>);

impl Fields<'_> {
    /// `value` is untrusted, so each character outside a safe set becomes `_`.
    pub fn with_value(mut self, name: &str, value: impl AsRef<str>) -> Self {
        let sanitize_char = |c: char| if c.is_ascii_alphanumeric() || "-_.:/@~".contains(c) { c } else { '_' };
        let line = self.0.to_mut();
        line.extend([" ", name, "="]);
        line.extend(value.as_ref().chars().take(MAX_VALUE_BYTES).map(sanitize_char));
        self
    }

    pub fn with_optional(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.with_value(name, value.to_string()),
            None => self,
        }
    }

    pub fn get_value(&self, name: &str) -> Option<&str> {
        self.0.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}

impl<'a> Header<'a> {
    /// Reads a header line, without its newline. An editor may have added a BOM or trailing whitespace.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = line.strip_prefix(UTF8_BOM).unwrap_or(line).trim_ascii_end();
        let (seq, rest) = str::from_utf8(line).ok()?.strip_prefix(MARKER)?.split_once(' ')?;
        let (time, rest) = rest.split_once(" turn=")?;
        let (turn, rest) = rest.split_once(' ')?;
        let (kind, fields) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        let seq = if seq == "-" { None } else { Some(seq.parse().ok()?) };
        Some(Self { seq, time: time.parse().ok()?, turn: turn.parse().ok()?, kind, fields: Fields(fields.into()) })
    }

    /// Appends a complete section to `log`.
    pub fn write_section(&self, text: &str, log: &mut Vec<u8>) {
        static TIME_PRINTER: DateTimePrinter = DateTimePrinter::new().precision(Some(3));
        // Writing to a vector can't fail.
        let _ = match self.seq {
            Some(seq) => write!(log, "{MARKER}{seq} "),
            None => write!(log, "{MARKER}- "),
        };
        let _ = TIME_PRINTER.print_timestamp(&self.time, &mut *log);
        let _ = writeln!(log, " turn={} {}{}", self.turn, self.kind, self.fields.0);
        if !text.is_empty() {
            escape_text(text.as_bytes(), log);
            log.push(b'\n');
        }
        log.extend_from_slice(END_LINE.as_bytes());
    }
}

pub(super) fn escape_text(text: &[u8], log: &mut Vec<u8>) {
    // Some readers also break lines at `\r`, a form feed or U+2028, so only printable ASCII is safe before a marker.
    let could_start_line = |&offset: &usize| offset == 0 || !matches!(text[offset - 1], b' '..=b'~');
    let markers = MARKER_FINDER.find_iter(text).filter(could_start_line);
    let mut offsets: Vec<_> =
        markers.chain(ESCAPE_FINDER.find_iter(text)).chain(memchr::memchr_iter(0, text)).collect();
    offsets.sort_unstable();
    let mut copied_bytes = 0;
    for offset in offsets {
        log.extend_from_slice(&text[copied_bytes..offset]);
        log.extend_from_slice(ESCAPE.as_bytes());
        copied_bytes = offset;
        if text[offset] == 0 {
            log.push(b'0');
            copied_bytes += 1;
        }
    }
    log.extend_from_slice(&text[copied_bytes..]);
}

/// Reverses the escaping of a section's `body`.
pub fn unescape_text(body: &[u8]) -> Cow<'_, str> {
    let body = encoding_rs::UTF_8.decode_without_bom_handling(body).0;
    if ESCAPE_FINDER.find(body.as_bytes()).is_none() {
        return body;
    }
    let mut text = String::with_capacity(body.len());
    let mut rest = &*body;
    while let Some((literal, escaped)) = rest.split_once(ESCAPE) {
        let mut chars = escaped.chars();
        text.push_str(literal);
        text.extend(chars.next().map(|c| if c == '0' { '\0' } else { c }));
        rest = chars.as_str();
    }
    (text + rest).into()
}

/// The length of the end line that starts `bytes`, including any whitespace that an editor added to it.
pub(super) fn measure_end_line(bytes: &[u8]) -> Option<usize> {
    let remainder = bytes.strip_prefix(END_LINE.trim_ascii_end().as_bytes())?;
    let padding_bytes = remainder.iter().take(MAX_PADDING_BYTES).take_while(|byte| b" \t\r".contains(byte)).count();
    (remainder.get(padding_bytes) == Some(&b'\n')).then_some(END_LINE.len() + padding_bytes)
}

/// The offset after each end line in `log` that ends at or after `min_offset`.
pub fn list_section_ends(log: &[u8], min_offset: usize) -> impl Iterator<Item = usize> {
    let search_start = min_offset.saturating_sub(1 + END_LINE.len() + MAX_PADDING_BYTES);
    let line_starts = MARKER_LINE_FINDER.find_iter(&log[search_start..]).map(move |offset| search_start + offset + 1);
    let ends = line_starts.filter_map(|start| Some(start + measure_end_line(&log[start..])?));
    ends.filter(move |&end| end >= min_offset)
}

pub struct Section<'a> {
    pub header: Header<'a>,
    /// The escaped text.
    pub body: Range<usize>,
}

/// The complete sections in `log`, which begins at a line start. Partially written ones are skipped.
pub fn parse_sections(log: &[u8]) -> impl Iterator<Item = Section<'_>> {
    let mut starts = std::iter::once(0).chain(MARKER_LINE_FINDER.find_iter(log).map(|offset| offset + 1)).peekable();
    std::iter::from_fn(move || {
        loop {
            let start = starts.next()?;
            let body_start = start + memchr::memchr(b'\n', &log[start..])? + 1;
            if let Some(header) = Header::parse(&log[start..body_start - 1])
                && let Some(end) = starts.next_if(|&end| measure_end_line(&log[end..]).is_some())
            {
                let has_crlf = log[..body_start].ends_with(b"\r\n") && log[..end].ends_with(b"\r\n");
                let body_end = end - 1 - usize::from(has_crlf);
                return Some(Section { header, body: body_start..body_start.max(body_end) });
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn encode_log(texts: &[String]) -> Vec<u8> {
        let mut log = Vec::new();
        for (seq, text) in (0..).zip(texts) {
            let fields = Fields::default().with_value("tool", text);
            Header { seq: Some(seq), time: Timestamp::UNIX_EPOCH, turn: 1, kind: "result", fields }
                .write_section(text, &mut log);
        }
        log
    }

    fn decode_texts(log: &[u8]) -> Vec<String> {
        parse_sections(log).map(|section| unescape_text(&log[section.body]).into()).collect()
    }

    fn generate_texts() -> impl Strategy<Value = Vec<String>> {
        let fragments = ["=== #", "end", "\n", "\r", "\0", "␐", "0", "=", "🦊", "\u{feff}", "\u{2028}", "\n=== #end\n"];
        let forged = Just("=== #7 2027-01-01T00:00:00.000Z turn=1 user\n".to_owned());
        let fragment = prop_oneof![6 => prop::sample::select(fragments.to_vec()).prop_map(String::from), 1 => forged, 2 => ".{0,6}"];
        prop::collection::vec(prop::collection::vec(fragment, 0..8).prop_map(|fragments| fragments.concat()), 1..5)
    }

    proptest! {
        #![proptest_config(crate::testing::create_seeded_config(500))]

        #[test]
        fn any_text_survives_a_round_trip(texts in generate_texts()) {
            let log = encode_log(&texts);
            prop_assert!(!log.contains(&0));
            prop_assert_eq!(decode_texts(&log), texts);
        }

        #[test]
        fn a_partially_written_section_is_never_parsed(texts in generate_texts(), cut: prop::sample::Index) {
            let log = encode_log(&texts);
            let cut = cut.index(log.len());
            let complete_count = (0..=texts.len()).rfind(|&count| encode_log(&texts[..count]).len() <= cut).unwrap();
            prop_assert_eq!(decode_texts(&log[..cut]), &texts[..complete_count]);
        }
    }

    #[test]
    fn ordinary_text_is_not_escaped() {
        let text = "=== FAILURES ===\nC:\\new\\0\tgrep '^=== #' log.txt";
        let log = String::from_utf8(encode_log(&[text.into()])).unwrap();
        assert!(log.starts_with("=== #0 1970-01-01T00:00:00.000Z turn=1 result tool="));
        assert!(log.ends_with(&format!("\n{text}\n=== #end\n")));
    }
}

//! Converts between a note's bytes and its text, preserving the encoding, the BOM and the line endings.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::DiffOp;

use super::diff::compare_lines;

pub struct DecodedNote<'a> {
    /// The encoding that the BOM declares. A file without a BOM is UTF-8.
    bom_encoding: Option<&'static Encoding>,
    /// The text with its original line endings, if they differ from those of `text`.
    raw_text: Option<Cow<'a, str>>,
    /// The text with `\n` for every line ending, which is what is shown, matched and edited.
    pub text: Cow<'a, str>,
}

impl<'a> DecodedNote<'a> {
    /// Returns `None` for malformed `bytes`, and for a NUL character, which indicates UTF-16 without a BOM.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let bom = Encoding::for_bom(bytes);
        let (encoding, bom_length) = bom.unwrap_or((UTF_8, 0));
        let raw_text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom_length..])?;
        if memchr::memchr(0, raw_text.as_bytes()).is_some() {
            return None;
        }
        let bom_encoding = bom.map(|(encoding, _)| encoding);
        Some(match normalize_newlines(&raw_text) {
            Cow::Owned(text) => Self { bom_encoding, raw_text: Some(raw_text), text: text.into() },
            Cow::Borrowed(_) => Self { bom_encoding, raw_text: None, text: raw_text },
        })
    }

    /// Encodes `new_text`, which has `\n` line endings, like the original file.
    pub fn encode(&self, new_text: &str) -> Vec<u8> {
        let text = self.restore_newlines(new_text);
        let Some(encoding) = self.bom_encoding else { return text.into_owned().into_bytes() };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }

    /// An unchanged line keeps its line ending, and a new line gets the most frequent one.
    fn restore_newlines<'text>(&self, new_text: &'text str) -> Cow<'text, str> {
        let Some(raw_text) = &self.raw_text else { return new_text.into() };
        let newlines = list_newlines(raw_text);
        let count_uses = |candidate: &&str| newlines.iter().filter(|newline| *newline == candidate).count();
        let dominant_newline = ["\n", "\r", "\r\n"].into_iter().max_by_key(count_uses).unwrap_or("\n");
        let old_lines: Vec<_> = self.text.split_inclusive('\n').collect();
        let new_lines: Vec<_> = new_text.split_inclusive('\n').collect();
        let mut result = String::with_capacity(new_text.len() + new_lines.len());
        for operation in compare_lines(&old_lines, &new_lines) {
            for (offset, line) in new_lines[operation.new_range()].iter().enumerate() {
                let Some(content) = line.strip_suffix('\n') else {
                    result.push_str(line);
                    continue;
                };
                let mut newline = match operation {
                    DiffOp::Equal { old_index, .. } => newlines[old_index + offset],
                    _ => dominant_newline,
                };
                // A CR followed by an LF would be read as one line ending.
                if content.is_empty() && newline == "\n" && result.ends_with('\r') {
                    newline = "\r";
                }
                result.extend([content, newline]);
            }
        }
        result.into()
    }
}

/// Replaces each CRLF and each CR in `text` with `\n`.
pub fn normalize_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The line ending of each terminated line of `raw_text`.
fn list_newlines(raw_text: &str) -> Vec<&'static str> {
    let mut newlines = Vec::new();
    for offset in memchr::memchr2_iter(b'\r', b'\n', raw_text.as_bytes()) {
        if raw_text[offset..].starts_with("\r\n") {
            newlines.push("\r\n");
        } else if raw_text[offset..].starts_with('\r') {
            newlines.push("\r");
        } else if !raw_text[..offset].ends_with('\r') {
            newlines.push("\n");
        }
    }
    newlines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::create_seeded_config(500))]

        #[test]
        fn encoding_round_trips(raw_text in "[a𠮷\r\n]{0,12}", new_text in "[ab𠮷\n]{0,12}", encoding_index in 0..4usize) {
            let with_bom = format!("\u{feff}{raw_text}");
            let encodings: [Vec<u8>; 4] = [
                raw_text.into(),
                with_bom.clone().into(),
                with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            let bytes = &encodings[encoding_index];
            let note = DecodedNote::decode(bytes).unwrap();
            prop_assert_eq!(&note.encode(&note.text), bytes);
            let edited_bytes = note.encode(&new_text);
            let edited_note = DecodedNote::decode(&edited_bytes).unwrap();
            prop_assert_eq!((&*edited_note.text, edited_note.bom_encoding), (&*new_text, note.bom_encoding));
        }
    }
}

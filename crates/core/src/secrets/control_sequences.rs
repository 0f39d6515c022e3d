//! Finds the terminal control sequences that can interrupt or precede a secret.

use std::ops::Range;

const ESCAPE: u8 = 0x1b;
/// A longer number is the start of a token.
const MAX_PARAMETER_DIGITS: usize = 4;

pub fn has_escape(text: &str) -> bool {
    memchr::memchr(ESCAPE, text.as_bytes()).is_some()
}

/// The byte range of each CSI sequence, two-character escape, and `ESC ( B` of `tput sgr0`.
pub fn find_control_sequences(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = memchr::memchr_iter(ESCAPE, text.as_bytes());
    starts.filter_map(|start| Some(start..start + measure_control_sequence(&text.as_bytes()[start..])?))
}

/// A sequence that was cut off takes the first letter of the next word as its final byte. Returns `text` with spaces
/// in place of the rest of each such sequence, or `None` if it has none.
pub fn blank_truncated_sequences(text: &str) -> Option<String> {
    let mut blanked_text: Option<String> = None;
    for Range { start, end } in find_control_sequences(text) {
        // Colours, line erasures and private modes precede words all the time.
        let is_common = text[start..end].ends_with(['m', 'K']) || text[start..end].contains(['?', '(']);
        if !is_common && text[end..].starts_with(|character: char| character.is_ascii_graphic()) {
            blanked_text.get_or_insert_with(|| text.into()).replace_range(start..end - 1, &" ".repeat(end - 1 - start));
        }
    }
    blanked_text
}

fn measure_control_sequence(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [_, b'(', b'B', ..] => Some(3),
        [_, b'[', rest @ ..] => {
            // Intermediate bytes are rejected, or a truncated sequence would extend over a space into the next word.
            let final_index = rest.iter().position(|byte| !(0x30..0x40).contains(byte))?;
            let mut numbers = rest[..final_index].split(|byte| !byte.is_ascii_digit());
            // A `[` is the start of a redaction marker.
            let has_final_byte = (0x40..0x7f).contains(&rest[final_index]) && rest[final_index] != b'[';
            (has_final_byte && numbers.all(|number| number.len() <= MAX_PARAMETER_DIGITS)).then_some(final_index + 3)
        }
        [_, final_byte, ..] => final_byte.is_ascii_alphanumeric().then_some(2),
        _ => None,
    }
}

//! The unit of search: an event or a note, or up to 2 KiB of a long one.

use std::ops::Range;

use jiff::Timestamp;

use crate::search::section_kind::SectionKind;
use crate::text::count_newlines;

const MAX_PASSAGE_BYTES: usize = 2048;
/// The weight of what was asked, said or changed.
pub const FULL_WEIGHT: u8 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// In the log or the note.
    pub offset: u64,
    pub bytes: u32,
    pub line: u32,
    pub time_ms: i64,
    pub seq: u32,
    pub turn: u32,
    pub kind: SectionKind,
    pub is_failure: bool,
    /// How much its terms say about its session, relative to [`FULL_WEIGHT`].
    pub weight: u8,
    /// Equal for passages with the same terms.
    pub content_hash: u32,
    /// For a result, the start of the body of its call, up to the size of a passage.
    pub call_range: Option<Range<u64>>,
}

impl Passage {
    pub const RECORD_BYTES: usize = 43;

    /// A passage at the start of its source, without text.
    pub fn new(kind: SectionKind, time: Timestamp) -> Self {
        Self {
            offset: 0,
            bytes: 0,
            line: 1,
            time_ms: time.as_millisecond(),
            seq: 0,
            turn: 0,
            kind,
            is_failure: false,
            weight: FULL_WEIGHT,
            content_hash: 0,
            call_range: None,
        }
    }

    /// Appends a record of fixed size, which decodes several times as fast as a self-describing one.
    pub fn write_record(&self, bytes: &mut Vec<u8>) {
        let call_range = self.call_range.clone().unwrap_or(self.offset..self.offset);
        let call_distance = u32::try_from(self.offset - call_range.start).unwrap_or(0);
        let call_bytes = (call_range.end - call_range.start).min(MAX_PASSAGE_BYTES as u64) as u16;
        bytes.extend(self.offset.to_le_bytes());
        bytes.extend(self.time_ms.to_le_bytes());
        bytes.extend(
            [self.line, self.seq, self.turn, self.content_hash, call_distance].map(u32::to_le_bytes).as_flattened(),
        );
        bytes.extend([self.bytes as u16, call_bytes].map(u16::to_le_bytes).as_flattened());
        bytes.extend([self.kind as u8, self.is_failure.into(), self.weight]);
    }

    #[inline]
    pub fn read_record(record: &[u8; Self::RECORD_BYTES]) -> Option<Self> {
        let (offset, remainder) = record.split_first_chunk()?;
        let (time_ms, remainder) = remainder.split_first_chunk()?;
        let (words, remainder) = remainder.split_first_chunk::<20>()?;
        let [line, seq, turn, content_hash, call_distance] = words.as_chunks().0.as_array()?.map(u32::from_le_bytes);
        let (lengths, &[kind, is_failure, weight]) = remainder.split_first_chunk::<4>()? else { return None };
        let [bytes, call_bytes] = lengths.as_chunks().0.as_array()?.map(u16::from_le_bytes);
        let offset = u64::from_le_bytes(*offset);
        let call_start = offset.checked_sub(call_distance.into())?;
        Some(Self {
            offset,
            bytes: bytes.into(),
            line,
            time_ms: i64::from_le_bytes(*time_ms),
            seq,
            turn,
            kind: SectionKind::from_discriminant(kind)?,
            is_failure: is_failure != 0,
            weight,
            content_hash,
            call_range: (call_distance > 0).then(|| call_start..call_start.saturating_add(call_bytes.into())),
        })
    }

    pub fn get_range(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.bytes.into())
    }

    pub fn get_time(&self) -> Timestamp {
        Timestamp::from_millisecond(self.time_ms).unwrap_or_default()
    }

    /// Splits `text`, which starts at this passage's offset, into passages like this one.
    pub fn split_text(mut self, mut text: &[u8], mut visit: impl FnMut(Self, &[u8])) {
        while !text.is_empty() {
            let (piece, remainder) = text.split_at(find_boundary(text));
            visit(Self { bytes: piece.len() as u32, ..self.clone() }, piece);
            text = remainder;
            self.offset += piece.len() as u64;
            self.line += count_newlines(piece) as u32;
        }
    }
}

/// Prefers the end of a line, then of a word, then of a character.
fn find_boundary(text: &[u8]) -> usize {
    if text.len() <= MAX_PASSAGE_BYTES {
        return text.len();
    }
    let find_last = |is_boundary: fn(&[u8], u8) -> bool| {
        (MAX_PASSAGE_BYTES / 2..MAX_PASSAGE_BYTES).rfind(|&end| is_boundary(&text[..end], text[end]))
    };
    find_last(|head, _| head.ends_with(b"\n"))
        .or_else(|| find_last(|head, _| matches!(head, [.., b' ' | b',']) || head.ends_with("。".as_bytes())))
        .or_else(|| find_last(|_, next_byte| next_byte & 0xc0 != 0x80))
        .unwrap_or(MAX_PASSAGE_BYTES)
}

#[test]
fn a_record_survives_a_round_trip() {
    let template = Passage::new(SectionKind::Result, Timestamp::MAX);
    let passage =
        Passage { offset: 1 << 33, bytes: 2048, seq: 7, call_range: Some((1 << 33) - 90..(1 << 33) - 60), ..template };
    let mut record = Vec::new();
    passage.write_record(&mut record);
    assert_eq!(Passage::read_record(record.as_array().unwrap()), Some(passage));
}

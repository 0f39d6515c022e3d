//! The format of one history file: a JSON line, then the bytes before the change, then the bytes after it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::change::NoteFile;
use crate::config::MAX_NOTE_BYTES;

/// Two texts and a header.
pub const MAX_RECORD_BYTES: u64 = 2 * MAX_NOTE_BYTES as u64 + (1 << 20);

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HistoryRecord {
    /// Microseconds since the epoch. The records of one command share it.
    pub id: i64,
    pub author: String,
    pub verb: String,
    /// Relative to the scope's root.
    pub path: String,
    /// The previous path, if this change moved the note.
    #[serde(rename = "from", skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    /// The id of the command that this undo reverted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<i64>,
}

pub struct StoredChange {
    pub record: HistoryRecord,
    pub before: Option<NoteFile>,
    pub after: Option<NoteFile>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    #[serde(flatten)]
    record: HistoryRecord,
    mode: Option<u32>,
    /// `None` if no file existed.
    before_bytes: Option<usize>,
    after_bytes: Option<usize>,
    /// Covers the other fields and both texts. The first release wrote none.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

pub fn encode_record(StoredChange { record, before, after }: &StoredChange) -> Vec<u8> {
    let mut header = Header {
        record: record.clone(),
        mode: before.as_ref().or(after.as_ref()).and_then(|file| file.mode),
        before_bytes: before.as_ref().map(|file| file.bytes.len()),
        after_bytes: after.as_ref().map(|file| file.bytes.len()),
        checksum: None,
    };
    let [before, after] = [before, after].map(|file| file.as_ref().map_or(&[][..], |file| &file.bytes));
    header.checksum = Some(compute_checksum(&header, before, after));
    [&serialize_header(&header), &b"\n"[..], before, after].concat()
}

/// Returns `None` for a record that is truncated or damaged.
pub fn decode_record(bytes: &[u8]) -> Option<StoredChange> {
    let (line, texts) = bytes.split_at(memchr::memchr(b'\n', bytes)? + 1);
    let mut header: Header = serde_json::from_slice(line).ok()?;
    let (before, after) = texts.split_at_checked(header.before_bytes.unwrap_or(0))?;
    let is_intact = match header.checksum.take() {
        Some(checksum) => checksum == compute_checksum(&header, before, after),
        None => !has_zeroed_range(&header.record, texts),
    };
    if !is_intact || after.len() != header.after_bytes.unwrap_or(0) {
        return None;
    }
    let before = header.before_bytes.map(|_| NoteFile { bytes: before.into(), mode: header.mode });
    let after = header.after_bytes.map(|_| NoteFile { bytes: after.into(), mode: header.mode });
    Some(StoredChange { record: header.record, before, after })
}

fn serialize_header(header: &Header) -> Vec<u8> {
    serde_json::to_vec(header).expect("strings and integers are serializable")
}

fn compute_checksum(header: &Header, before: &[u8], after: &[u8]) -> String {
    let mut hasher = Xxh3Default::new();
    for part in [&serialize_header(header), before, after] {
        hasher.update(part);
    }
    format!("{:016x}", hasher.digest())
}

/// Detects what a power failure leaves in a record that has no checksum.
fn has_zeroed_range(record: &HistoryRecord, texts: &[u8]) -> bool {
    let accepts_any_file = ["delete", "rename", "undo", "restore"].contains(&record.verb.as_str());
    if !accepts_any_file {
        return texts.contains(&0);
    }
    // UTF-16 text has at most two consecutive zero bytes.
    record.path.to_ascii_lowercase().ends_with(".md") && memchr::memmem::find(texts, &[0; 3]).is_some()
}

#[test]
fn damage_to_any_byte_is_detected() {
    let path = "a.md".into();
    let record = HistoryRecord { id: 7, author: "s".into(), verb: "edit".into(), path, moved_from: None, undoes: None };
    let [before, after] = ["one\n", "two\n"].map(|text| Some(NoteFile { bytes: text.into(), mode: Some(0o600) }));
    let bytes = encode_record(&StoredChange { record, before: before.clone(), after });
    assert_eq!(decode_record(&bytes).unwrap().before, before);
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] = 0;
        assert!(decode_record(&damaged).is_none() && decode_record(&bytes[..index]).is_none(), "byte {index}");
    }
    assert!(decode_record(&[&bytes[..bytes.len() - 4], b"owt\n"].concat()).is_none());
}

#[test]
fn a_record_without_a_checksum_is_read_unless_it_is_zeroed() {
    let header = r#"{"id":7,"author":"s","verb":"delete","path":"a.md","mode":null,"beforeBytes":4,"afterBytes":null}"#;
    assert!(decode_record(format!("{header}\none\n").as_bytes()).is_some());
    assert!(decode_record(format!("{header}\n\0\0\0\0").as_bytes()).is_none());
}

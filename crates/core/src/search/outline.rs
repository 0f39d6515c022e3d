//! A session's outline: its requests, replies, edits and failures, with their line numbers.

use jiff::Timestamp;
use serde::Serialize;

use super::catalog::LogEntry;
use super::digest::{SessionDigest, extract_reply};
use super::events::{BATCH_BYTES, LogEvent, LogPosition, read_events};
use super::failure::extract_error_lines;
use super::plain_text::flatten_text;
use super::section_kind::SectionKind;
use crate::Result;

const MAX_ENTRY_BYTES: usize = 160;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SessionOutline {
    pub digest: SessionDigest,
    /// The real path of the session's notes.
    pub notes_directory: String,
    pub entries: Vec<OutlineEntry>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OutlineEntry {
    pub line: u32,
    #[cfg_attr(test, ts(type = "string"))]
    pub time: Timestamp,
    pub kind: OutlineKind,
    pub text: String,
}

/// Ordered by importance, highest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum OutlineKind {
    Request,
    /// The last reply before the next request.
    Reply,
    Summary,
    Failure,
    Edit,
    Command,
}

pub fn read_outline_entries(log: &LogEntry) -> Result<Vec<OutlineEntry>> {
    let mut file = log.open_file()?;
    let end_offset = file.find_complete_length()?;
    let mut entries = Vec::new();
    let mut last_reply = None;
    let mut position = LogPosition::START;
    while position.offset < end_offset {
        let add_event = |event: &LogEvent| {
            let Some((kind, text)) = describe_event(event) else { return };
            let text = flatten_text(&text, MAX_ENTRY_BYTES);
            let entry = OutlineEntry { line: event.position.line, time: event.header.time, kind, text };
            match kind {
                _ if entry.text.is_empty() => {}
                OutlineKind::Reply => last_reply = Some(entry),
                OutlineKind::Request => entries.extend(last_reply.take().into_iter().chain([entry])),
                _ => entries.push(entry),
            }
        };
        position = read_events(&mut file, position, end_offset, BATCH_BYTES, add_event)?.end;
    }
    entries.extend(last_reply);
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

fn describe_event(event: &LogEvent) -> Option<(OutlineKind, String)> {
    match (event.kind, event.call) {
        (SectionKind::User, _) => Some((OutlineKind::Request, event.decode_text())),
        (SectionKind::Assistant, _) => Some((OutlineKind::Reply, extract_reply(&event.decode_text()).into())),
        (SectionKind::Summary, _) => Some((OutlineKind::Summary, event.decode_text())),
        (SectionKind::Result, Some(call)) if event.is_failure() => {
            let summary = flatten_text(&call.format_summary(), MAX_ENTRY_BYTES / 2);
            let text = match extract_error_lines(&event.decode_text()).first() {
                Some(error_line) => format!("{summary} → {error_line}"),
                None => summary,
            };
            Some((OutlineKind::Failure, text))
        }
        (SectionKind::Call, Some(call)) if !call.changed_files.is_empty() => {
            Some((OutlineKind::Edit, call.changed_files.join(", ")))
        }
        (SectionKind::Call, Some(call)) => Some((OutlineKind::Command, call.command.clone()?)),
        _ => None,
    }
}

//! Reads a log as a conversation, one page of entries at a time. A long entry is cut to an excerpt, so the cost of a
//! page depends neither on the size of the log nor on that of an output.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::catalog::LogEntry;
use super::events::{EventBatch, LogEvent, decode_body, read_events};
use super::plain_text::flatten_text;
use super::section_kind::SectionKind;
use crate::Result;
use crate::log::file::LogFile;
use crate::text::{count_newlines, truncate_text};

const PAGE_ENTRIES: usize = 80;
/// The entries before the line that a page is opened at.
const CONTEXT_ENTRIES: usize = 12;
const MAX_MESSAGE_LINES: usize = 200;
const MAX_OUTPUT_LINES: usize = 40;
const MAX_EXCERPT_BYTES: usize = 12 << 10;
const SUMMARY_LINES: usize = 3;
const MAX_SUMMARY_BYTES: usize = 200;

/// Selects a page by a line of the log.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum TranscriptAnchor {
    Before(u32),
    After(u32),
    /// The page and the excerpt of its entry contain the line.
    Around(u32),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TranscriptPage {
    pub entries: Vec<TranscriptEntry>,
    pub has_earlier: bool,
    pub has_later: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TranscriptEntry {
    /// The line of the section's header.
    pub line: u32,
    pub last_line: u32,
    pub kind: SectionKind,
    #[cfg_attr(test, ts(type = "string"))]
    pub time: Timestamp,
    pub tool: Option<String>,
    /// Equal for a call and its result.
    pub call_seq: Option<u32>,
    pub summary: String,
    pub exit_code: Option<i32>,
    pub is_failure: bool,
    pub reasoning: Option<TextExcerpt>,
    pub body: TextExcerpt,
}

/// Consecutive lines of the text that occupies `start_line` to `end_line` of the log.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TextExcerpt {
    pub start_line: u32,
    pub end_line: u32,
    pub first_line: u32,
    pub lines: Vec<String>,
}

pub fn read_transcript_page(
    log: &LogEntry,
    batches: &[EventBatch],
    anchor: TranscriptAnchor,
) -> Result<TranscriptPage> {
    // The entries that end before `boundary` are earlier, and the others are later.
    let (boundary, earlier_count, later_count, target_line) = match anchor {
        TranscriptAnchor::Before(line) => (line, PAGE_ENTRIES, 0, 0),
        TranscriptAnchor::After(line) => (line.saturating_add(1), 0, PAGE_ENTRIES, 0),
        TranscriptAnchor::Around(line) => (line, CONTEXT_ENTRIES, PAGE_ENTRIES, line),
    };
    let mut file = log.open_file()?;
    let mut earlier = Vec::new();
    for batch in batches.iter().rev().filter(|batch| batch.start.line < boundary) {
        let entries = read_entries(&mut file, batch, target_line)?;
        earlier.extend(entries.into_iter().rev().filter(|entry| entry.last_line < boundary));
        if earlier.len() > earlier_count {
            break;
        }
    }
    let mut later = Vec::new();
    for batch in batches.iter().filter(|batch| batch.end.line > boundary) {
        let entries = read_entries(&mut file, batch, target_line)?;
        later.extend(entries.into_iter().filter(|entry| entry.last_line >= boundary));
        if later.len() > later_count {
            break;
        }
    }
    let (has_earlier, has_later) = (earlier.len() > earlier_count, later.len() > later_count);
    earlier.truncate(earlier_count);
    earlier.reverse();
    later.truncate(later_count);
    earlier.append(&mut later);
    Ok(TranscriptPage { entries: earlier, has_earlier, has_later })
}

fn read_entries(file: &mut LogFile, batch: &EventBatch, target_line: u32) -> Result<Vec<TranscriptEntry>> {
    let mut entries = Vec::new();
    let add_entry = |event: &LogEvent| entries.extend(create_entry(event, target_line));
    read_events(file, batch.start, batch.end.offset, batch.count_bytes(), add_entry)?;
    Ok(entries)
}

/// Returns `None` for a section that the digest shows, or that says nothing.
fn create_entry(event: &LogEvent, target_line: u32) -> Option<TranscriptEntry> {
    let LogEvent { header, kind, body, .. } = event;
    let start_line = event.position.line;
    let max_lines = match kind {
        SectionKind::Log | SectionKind::Title => return None,
        SectionKind::TurnEnd if body.is_empty() && !event.is_failure() => return None,
        SectionKind::User | SectionKind::Assistant => MAX_MESSAGE_LINES,
        _ => MAX_OUTPUT_LINES,
    };
    let last_line = start_line + count_newlines(body) as u32;
    let (reasoning, reply) = if *kind == SectionKind::Assistant { split_reasoning(body) } else { (None, *body) };
    let reply_start_line = last_line - count_newlines(reply) as u32;
    let body = select_excerpt(reply, reply_start_line, max_lines, target_line);
    Some(TranscriptEntry {
        line: start_line - 1,
        last_line,
        kind: *kind,
        time: header.time,
        tool: header.fields.get_value("tool").map(String::from),
        call_seq: match kind {
            SectionKind::Call => header.seq,
            _ => header.fields.get_value("call").and_then(|seq| seq.parse().ok()),
        },
        summary: flatten_text(&summarize_event(event, &body), MAX_SUMMARY_BYTES),
        exit_code: event.get_exit_code(),
        is_failure: event.is_failure(),
        reasoning: reasoning.map(|text| select_excerpt(text, start_line + 1, MAX_OUTPUT_LINES, target_line)),
        body,
    })
}

/// A call's command or file, or else the start of the text, without the names of arguments.
fn summarize_event(event: &LogEvent, body: &TextExcerpt) -> String {
    if let Some(call) = event.call
        && let Some(subject) = call.command.as_ref().or(call.changed_files.first()).or(call.read_files.first())
    {
        return subject.clone();
    }
    let mut words = Vec::from_iter(event.header.fields.get_value("error"));
    for line in body.lines.iter().take(SUMMARY_LINES) {
        let argument = line.split_once(": ").filter(|_| event.kind == SectionKind::Call);
        words.push(argument.map_or(line, |(_, value)| value));
    }
    words.join(" ")
}

/// Splits the body of an assistant's message into its reasoning and its reply.
fn split_reasoning(body: &[u8]) -> (Option<&[u8]>, &[u8]) {
    const REPLY_MARKER: &[u8] = b"\n[reply]\n";
    let Some(remainder) = body.strip_prefix(b"[reasoning]\n") else { return (None, body) };
    match memchr::memmem::rfind(remainder, REPLY_MARKER) {
        Some(index) => (Some(&remainder[..index]), &remainder[index + REPLY_MARKER.len()..]),
        None => (Some(remainder), b""),
    }
}

/// The first lines of `text` or, if it contains `target_line`, the lines around that.
fn select_excerpt(text: &[u8], start_line: u32, max_lines: usize, target_line: u32) -> TextExcerpt {
    let end_line = start_line + count_newlines(text) as u32;
    let has_target = (start_line..=end_line).contains(&target_line);
    let first_line =
        if has_target { start_line.max(target_line.saturating_sub(max_lines as u32 / 2)) } else { start_line };
    let mut lines = Vec::new();
    let mut excerpt_bytes = 0;
    let remaining_lines = text.split(|&byte| byte == b'\n').skip((first_line - start_line) as usize);
    for (line_number, line) in (first_line..).zip(remaining_lines).take(max_lines) {
        if excerpt_bytes >= MAX_EXCERPT_BYTES && !(has_target && line_number <= target_line) {
            break;
        }
        excerpt_bytes += line.len();
        let prefix = &line[..line.len().min(2 * MAX_EXCERPT_BYTES)];
        lines.push(truncate_text(&decode_body(prefix), MAX_EXCERPT_BYTES).into_owned());
    }
    TextExcerpt { start_line, end_line, first_line, lines }
}

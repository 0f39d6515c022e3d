//! Reads a range of a log's lines as sections.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::Serialize;

use super::catalog::LogEntry;
use super::digest::DigestRecord;
use super::events::{LogEvent, decode_body, read_events};
use super::section_kind::SectionKind;
use crate::project::SessionKey;
use crate::text::{count_newlines, truncate_text};
use crate::{ArgumentProblem, Error, Result};

/// What a section's header counts against the size limit.
const HEADER_BYTES: usize = 48;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LogExcerpt {
    pub session: SessionKey,
    pub first_line: u32,
    /// Below the requested line if the log ends or the size limit is reached.
    pub last_line: u32,
    /// Of the whole log.
    pub line_count: u32,
    pub sections: Vec<ExcerptSection>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ExcerptSection {
    /// Identifies the section, which may start before the excerpt.
    pub header_line: u32,
    pub kind: SectionKind,
    #[cfg_attr(test, ts(type = "string"))]
    pub time: Timestamp,
    pub turn: u32,
    pub tool: Option<String>,
    /// For a shell call and its result.
    pub command: Option<String>,
    pub exit_code: Option<i32>,
    pub is_failure: bool,
    /// The number of the first line of `text`.
    pub first_line: u32,
    /// The section's lines within the excerpt, without control sequences.
    pub text: String,
}

/// Reads `lines`, up to about `max_bytes` of text. A single longer line is truncated.
pub fn read_excerpt(
    log: &LogEntry,
    record: &DigestRecord,
    lines: RangeInclusive<u32>,
    max_bytes: usize,
) -> Result<LogExcerpt> {
    let line_count = record.get_digest().line_count;
    let first_line = (*lines.start()).max(1);
    if first_line > line_count.min(*lines.end()) {
        return Err(Error::invalid_argument("line_range", ArgumentProblem::LineRange { line_count }));
    }
    let last_line = line_count.min(*lines.end());
    let mut excerpt =
        LogExcerpt { session: log.session.clone(), first_line, last_line, line_count, sections: Vec::new() };
    let mut remaining_bytes = max_bytes;
    let mut file = log.open_file()?;
    for batch in record.get_batches().iter().filter(|batch| batch.end.line > first_line) {
        if batch.start.line > excerpt.last_line {
            break;
        }
        let add_event = |event: &LogEvent| add_section(&mut excerpt, event, &mut remaining_bytes);
        read_events(&mut file, batch.start, batch.end.offset, batch.count_bytes(), add_event)?;
    }
    Ok(excerpt)
}

fn add_section(excerpt: &mut LogExcerpt, event: &LogEvent, remaining_bytes: &mut usize) {
    let header_line = event.position.line - 1;
    let last_body_line = event.position.line + count_newlines(event.body) as u32;
    if header_line > excerpt.last_line || last_body_line < excerpt.first_line {
        return;
    }
    if *remaining_bytes == 0 && header_line > excerpt.first_line {
        excerpt.last_line = header_line - 1;
        return;
    }
    let first_line = event.position.line.max(excerpt.first_line);
    let mut lines = Vec::new();
    for (line_number, line) in (event.position.line..=excerpt.last_line).zip(event.body.split(|&byte| byte == b'\n')) {
        if line_number < first_line {
            continue;
        }
        let is_first = excerpt.sections.is_empty() && lines.is_empty();
        if line.len() >= *remaining_bytes && !is_first {
            excerpt.last_line = line_number - 1;
            break;
        }
        lines.push(truncate_text(&decode_body(line), *remaining_bytes).into_owned());
        *remaining_bytes = remaining_bytes.saturating_sub(line.len() + 1);
    }
    *remaining_bytes = remaining_bytes.saturating_sub(HEADER_BYTES);
    excerpt.sections.push(ExcerptSection {
        header_line,
        kind: event.kind,
        time: event.header.time,
        turn: event.header.turn,
        tool: event.header.fields.get_value("tool").map(|tool| decode_body(tool.as_bytes())),
        command: event.call.and_then(|call| Some(truncate_text(call.command.as_ref()?, 400).into())),
        exit_code: event.get_exit_code(),
        is_failure: event.is_failure(),
        first_line,
        text: lines.join("\n"),
    });
}

//! Reads a range of a log as events, each with its line number and, for a result, its call.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::failure::is_failed_command;
use super::plain_text::strip_control_sequences;
use super::section_kind::SectionKind;
use super::tool_call::ToolCall;
use crate::hash::hash_bytes;
use crate::log::file::LogFile;
use crate::log::format::{Header, parse_sections, unescape_text};
use crate::text::count_newlines;
use crate::{Error, Result};

/// The usual `target_bytes` of [`read_events`].
pub const BATCH_BYTES: u64 = 512 << 10;
/// How far before a batch the call of one of its results is looked for.
const MAX_CALL_DISTANCE_SECTIONS: usize = 200;

/// A boundary between sections.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct LogPosition {
    pub offset: u64,
    /// The number of the line that starts at `offset`.
    pub line: u32,
}

impl LogPosition {
    pub const START: Self = Self { offset: 0, line: 1 };
}

/// A range of complete sections that was read at once.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct EventBatch {
    pub start: LogPosition,
    pub end: LogPosition,
    pub checksum: u64,
}

impl EventBatch {
    pub fn count_bytes(&self) -> u64 {
        self.end.offset - self.start.offset
    }

    /// Whether `file` still has the same bytes in this range.
    pub fn matches_file(&self, file: &LogFile) -> Result<bool> {
        Ok(hash_bytes(file.read_range(self.start.offset..self.end.offset)?) == self.checksum)
    }
}

pub struct LogEvent<'a> {
    pub header: Header<'a>,
    pub kind: SectionKind,
    /// Where `body` starts. The header is on the line before.
    pub position: LogPosition,
    /// The escaped text.
    pub body: &'a [u8],
    /// Set for a call, and for a result whose call is in the log.
    pub call: Option<&'a ToolCall>,
    /// The range of the body of a result's call.
    pub call_range: Option<std::ops::Range<u64>>,
}

impl LogEvent<'_> {
    pub fn decode_text(&self) -> String {
        decode_body(self.body)
    }

    pub fn get_exit_code(&self) -> Option<i32> {
        self.header.fields.get_value("exit")?.parse().ok()
    }

    /// Whether a call ran to its end. A replayed or imported success has no exit code, nor has the start of a job.
    pub fn is_completed_call(&self) -> bool {
        let first_line = self.body.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let starts_job = self.get_exit_code().is_none() && memchr::memmem::find(first_line, b"background").is_some();
        !starts_job && self.header.fields.get_value("error").is_none()
    }

    /// Whether the event reports an error. A call that the user denied did not fail.
    pub fn is_failure(&self) -> bool {
        if let Some(error_code) = self.header.fields.get_value("error") {
            return error_code != "denied";
        }
        match self.call.and_then(|call| call.command.as_deref()) {
            _ if self.kind != SectionKind::Result => false,
            Some(command) => {
                let output = unescape_text(self.body);
                is_failed_command(command, self.get_exit_code(), &strip_control_sequences(&output))
            }
            None => self.get_exit_code().is_some_and(|exit_code| exit_code != 0),
        }
    }
}

struct OpenCall {
    call: ToolCall,
    body_range: std::ops::Range<u64>,
}

/// Reverses the log's escaping of `body`, and removes control sequences.
pub fn decode_body(body: &[u8]) -> String {
    strip_control_sequences(&unescape_text(body)).into_owned()
}

/// Visits the events in about `target_bytes` from `start`. `end_offset` must be a boundary between sections.
pub fn read_events(
    file: &mut LogFile,
    start: LogPosition,
    end_offset: u64,
    target_bytes: u64,
    mut visit: impl FnMut(&LogEvent),
) -> Result<EventBatch> {
    let bytes = file.read_sections(start.offset..end_offset, target_bytes)?;
    if bytes.is_empty() {
        return Err(Error::ConcurrentChange { path: file.get_path().into() });
    }
    let mut open_calls = FxHashMap::default();
    let mut line = start.line;
    let mut counted_bytes = 0;
    for section in parse_sections(&bytes) {
        line += count_newlines(&bytes[counted_bytes..section.body.start]) as u32;
        counted_bytes = section.body.start;
        let Some(kind) = SectionKind::parse(section.header.kind) else { continue };
        let position = LogPosition { offset: start.offset + section.body.start as u64, line };
        let body = &bytes[section.body];
        let open_call = match (kind, section.header.fields.get_value("call").and_then(|seq| seq.parse().ok())) {
            (SectionKind::Call, _) => Some(parse_call(&section.header, body, position.offset)),
            (SectionKind::Result, Some(call_seq)) => match open_calls.remove(&call_seq) {
                Some(open_call) => Some(open_call),
                None => find_earlier_call(file, start.offset, call_seq)?,
            },
            _ => None,
        };
        let seq = section.header.seq;
        let call = open_call.as_ref().map(|open_call| &open_call.call);
        let call_range = open_call.as_ref().filter(|_| kind == SectionKind::Result).map(|call| call.body_range.clone());
        visit(&LogEvent { header: section.header, kind, position, body, call, call_range });
        if let (SectionKind::Call, Some(seq), Some(open_call)) = (kind, seq, open_call) {
            open_calls.insert(seq, open_call);
        }
    }
    line += count_newlines(&bytes[counted_bytes..]) as u32;
    let end = LogPosition { offset: start.offset + bytes.len() as u64, line };
    Ok(EventBatch { start, end, checksum: hash_bytes(&bytes) })
}

fn parse_call(header: &Header, body: &[u8], offset: u64) -> OpenCall {
    let call = ToolCall::parse(header.fields.get_value("tool").unwrap_or_default(), &decode_body(body));
    OpenCall { call, body_range: offset..offset + body.len() as u64 }
}

fn find_earlier_call(file: &mut LogFile, end_offset: u64, call_seq: u32) -> Result<Option<OpenCall>> {
    let file_length = std::mem::replace(&mut file.length, end_offset);
    let mut visited_count = 0;
    let search_result = file.visit_sections_backward(|header, range| {
        visited_count += 1;
        match header.seq {
            Some(seq) if seq == call_seq && header.kind == "call" => ControlFlow::Break(Some(range)),
            _ if visited_count == MAX_CALL_DISTANCE_SECTIONS => ControlFlow::Break(None),
            _ => ControlFlow::Continue(()),
        }
    });
    file.length = file_length;
    let Some(range) = search_result?.flatten() else { return Ok(None) };
    let bytes = file.read_range(range.clone())?;
    let section = parse_sections(&bytes).next();
    Ok(section.map(|section| {
        parse_call(&section.header, &bytes[section.body.clone()], range.start + section.body.start as u64)
    }))
}

//! Streams a transcript file through its parser, one line at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use jiff::Timestamp;
use ruzstd::decoding::StreamingDecoder;

use super::importer::{Importer, RecordParser};
use super::source_file::SourceFile;
use super::transcript::{SessionInfo, Transcript, TranscriptEvent};
use crate::Result;
use crate::json::{check_value_count, parse_json};

/// A longer line counts as damaged, and is not held in memory.
const MAX_LINE_BYTES: u64 = 32 << 20;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Default)]
pub struct DamagedLines {
    pub count: usize,
    /// Counted from 1.
    pub first_line_number: usize,
}

pub struct TranscriptReader {
    input: BufReader<Box<dyn Read>>,
    parser: Box<dyn RecordParser>,
    transcript: Transcript,
    line: Vec<u8>,
    line_number: usize,
    is_finished: bool,
    /// The number of leading lines whose events are inherited.
    pub copied_line_count: usize,
    pub damaged_lines: DamagedLines,
}

impl TranscriptReader {
    pub fn open(importer: &dyn Importer, file: &SourceFile) -> Result<Self> {
        let mut input: Box<dyn Read> = Box::new(fs_err::File::open(&file.path)?);
        if file.path.extension().is_some_and(|extension| extension == "zst") {
            input = Box::new(StreamingDecoder::new(input).map_err(io::Error::other)?);
        }
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let default_time = Timestamp::from_second(file.modified.as_second()).unwrap_or_default();
        Ok(Self {
            input: BufReader::with_capacity(BUFFER_BYTES, Box::new(input)),
            parser: importer.create_parser(&file.path),
            transcript: Transcript::new(default_time),
            line: Vec::new(),
            line_number: 0,
            is_finished: false,
            copied_line_count: 0,
            damaged_lines: DamagedLines::default(),
        })
    }

    /// Reads up to the record that identifies the session. `None` if there is no such record.
    pub fn read_session_info(&mut self) -> Result<Option<SessionInfo>> {
        while self.transcript.session.is_none() && !self.is_finished {
            self.read_record()?;
        }
        Ok(self.transcript.session.clone())
    }

    /// Passes each remaining event to `visit`.
    pub fn visit_events(&mut self, mut visit: impl FnMut(TranscriptEvent) -> Result<()>) -> Result<()> {
        self.read_session_info()?;
        loop {
            self.transcript.drain_events().try_for_each(&mut visit)?;
            if self.is_finished {
                return Ok(());
            }
            self.read_record()?;
        }
    }

    /// The id and the line number of each remaining record that has an id.
    pub fn read_record_ids(&mut self) -> Result<Vec<(String, usize)>> {
        let mut ids = Vec::new();
        while !self.is_finished {
            self.read_record()?;
            self.transcript.drain_events().for_each(drop);
            ids.extend(self.transcript.record_id.take().map(|id| (id, self.line_number)));
        }
        Ok(ids)
    }

    fn read_record(&mut self) -> Result<()> {
        self.line.clear();
        self.line_number += 1;
        self.transcript.is_copied_line = self.line_number <= self.copied_line_count;
        let line_bytes = (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        let is_terminated = self.line.ends_with(b"\n");
        let is_damaged = if line_bytes == 0 {
            self.parser.flush_events(&mut self.transcript);
            self.transcript.end_replied_turn();
            self.is_finished = true;
            false
        } else if !is_terminated && line_bytes as u64 == MAX_LINE_BYTES {
            self.input.skip_until(b'\n')?;
            true
        } else {
            // The agent may still be writing an unterminated last line.
            !self.parse_line() && is_terminated
        };
        if is_damaged {
            self.damaged_lines.count += 1;
            if self.damaged_lines.count == 1 {
                self.damaged_lines.first_line_number = self.line_number;
            }
        }
        Ok(())
    }

    /// Returns `false` if the line is damaged.
    fn parse_line(&mut self) -> bool {
        if check_value_count(&self.line).is_err() {
            return false;
        }
        let json = encoding_rs::UTF_8.decode_without_bom_handling(self.line.trim_ascii()).0;
        if json.is_empty() || self.parser.parse_record(&json, &mut self.transcript).is_ok() {
            return true;
        }
        // The slower parser accepts lone surrogates, and a record of an unknown type may have any shape.
        let Ok(record) = parse_json(&json) else { return false };
        let is_unknown_type = record["type"].as_str().is_some_and(|name| !self.parser.reads_record_type(name));
        is_unknown_type || self.parser.parse_record(&record.to_string(), &mut self.transcript).is_ok()
    }
}

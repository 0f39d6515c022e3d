//! One log file. It is read from its end, so the cost of opening it does not depend on its length.

use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;
use memchr::{memchr, memmem};

use super::format::{
    FORMAT_VERSION, Fields, Header, MARKER, MAX_HEADER_BYTES, UTF8_BOM, list_section_ends, measure_end_line,
};
use crate::fs::{Directory, File, OpenMode};
use crate::{Error, Result};

/// Most callers need only the last section, so a backward scan starts with a small block.
const FIRST_BLOCK_BYTES: u64 = 1 << 10;
const MAX_BLOCK_BYTES: u64 = 64 << 10;

pub struct LogFile {
    file: File,
    pub length: u64,
    /// The modification time when the file was opened.
    pub modified: Option<SystemTime>,
}

/// The first line of a log.
#[derive(Clone, Debug, PartialEq)]
pub struct FileHeader {
    /// Changes whenever the file is rewritten, which invalidates a reader's offsets.
    pub id: String,
    pub time: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LastEvent {
    pub seq: u32,
    pub time: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LogExtent {
    Complete,
    /// `logWindow` removed earlier sections.
    Trimmed,
}

pub(super) fn generate_log_id() -> String {
    format!("{:016x}", fastrand::u64(..))
}

pub fn create_first_section(description: &str, extent: LogExtent) -> Vec<u8> {
    let fields = Fields::default()
        .with_value("format", FORMAT_VERSION)
        .with_value("id", generate_log_id())
        .with_optional("trimmed", (extent == LogExtent::Trimmed).then_some("yes"));
    let mut section = Vec::new();
    Header { seq: None, time: Timestamp::now(), turn: 0, kind: "log", fields }.write_section(description, &mut section);
    section
}

impl LogFile {
    pub fn open(directory: &Directory, name: &str, mode: OpenMode) -> Result<Self> {
        let (file, metadata) = directory.open_file_with_metadata(name, mode)?;
        Ok(Self { file, length: metadata.len(), modified: metadata.modified().ok() })
    }

    pub fn get_path(&self) -> &Path {
        self.file.path()
    }

    /// `None` if the first line is partially written. Any other invalid file is an error, and must not be modified.
    pub fn read_header(&self) -> Result<Option<FileHeader>> {
        let bytes = self.read_range(0..MAX_HEADER_BYTES as u64)?;
        let first_line = memchr(b'\n', &bytes).map(|end| &bytes[..end]);
        if first_line.is_none()
            && !bytes.contains(&b'\r')
            && bytes.iter().zip(b"=== #- ").all(|(actual, expected)| actual == expected)
        {
            return Ok(None);
        }
        let Some(header) = first_line.and_then(Header::parse).filter(|header| header.kind == "log") else {
            return Err(Error::InvalidLogHeader { path: self.get_path().into() });
        };
        let format = header.fields.get_value("format").unwrap_or_default();
        if format != FORMAT_VERSION {
            return Err(Error::UnsupportedLogFormat { path: self.get_path().into(), format: format.into() });
        }
        Ok(Some(FileHeader { id: header.fields.get_value("id").unwrap_or_default().into(), time: header.time }))
    }

    /// Reads the part of `range` that lies within the file.
    pub fn read_range(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let requested_length = range.end.min(self.length).saturating_sub(range.start);
        let mut bytes = Vec::with_capacity(requested_length as usize);
        (&self.file).seek(SeekFrom::Start(range.start))?;
        (&self.file).take(requested_length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn append_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Reads `target_bytes` of `range`, and continues to the end of the section that contains that offset.
    pub fn read_sections(&self, range: Range<u64>, target_bytes: u64) -> Result<Vec<u8>> {
        let mut bytes = self.read_range(range.start..range.end.min(range.start + target_bytes))?;
        let mut min_end = bytes.len();
        loop {
            let section_end = list_section_ends(&bytes, min_end).next();
            if let Some(end) = section_end {
                bytes.truncate(end);
                return Ok(bytes);
            }
            min_end = bytes.len();
            let block_start = range.start + bytes.len() as u64;
            let block = self.read_range(block_start..range.end.min(block_start + MAX_BLOCK_BYTES))?;
            if block.is_empty() {
                return Ok(bytes);
            }
            bytes.extend(block);
        }
    }

    /// The offset at which the last complete section ends.
    pub fn find_complete_length(&self) -> Result<u64> {
        Ok(self.visit_sections_backward(|_, range| ControlFlow::Break(range.end))?.unwrap_or(0))
    }

    pub fn truncate_partial_section(&mut self) -> Result<()> {
        let complete_length = self.find_complete_length()?;
        if complete_length < self.length {
            self.file.set_len(complete_length)?;
            self.length = complete_length;
        }
        Ok(())
    }

    /// Visits the complete sections, last first, until `visit` breaks with a value.
    pub fn visit_sections_backward<T>(
        &self,
        mut visit: impl FnMut(Header, Range<u64>) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        let mut section_end = None;
        let mut block_end = self.length;
        let mut block_bytes = FIRST_BLOCK_BYTES;
        while block_end > 0 {
            let block_start = block_end.saturating_sub(block_bytes);
            // The preceding bytes show whether the block starts a line, and a header may extend past its end.
            let read_start = block_start.saturating_sub(UTF8_BOM.len() as u64);
            let bytes = self.read_range(read_start..block_end + MAX_HEADER_BYTES as u64)?;
            for index in memmem::rfind_iter(&bytes, MARKER) {
                let offset = read_start + index as u64;
                let before = &bytes[..index];
                let starts_line = offset == 0 || before.ends_with(b"\n") || (read_start == 0 && before == UTF8_BOM);
                if !(block_start..block_end).contains(&offset) || !starts_line {
                    continue;
                }
                let line = &bytes[index..];
                if let Some(line_bytes) = measure_end_line(line) {
                    section_end = Some(offset + line_bytes as u64);
                } else if let Some(end) = section_end.take()
                    && let Some(header) = memchr(b'\n', line).and_then(|newline| Header::parse(&line[..newline]))
                    && let ControlFlow::Break(value) = visit(header, offset..end)
                {
                    return Ok(Some(value));
                }
            }
            block_end = block_start;
            block_bytes = MAX_BLOCK_BYTES.min(4 * block_bytes);
        }
        Ok(None)
    }

    pub fn find_last_event(&self) -> Result<Option<LastEvent>> {
        self.visit_sections_backward(|header, _| match header.seq {
            Some(seq) => ControlFlow::Break(LastEvent { seq, time: header.time }),
            None => ControlFlow::Continue(()),
        })
    }

    pub fn count_events(&self) -> Result<usize> {
        let mut event_count = 0;
        self.visit_sections_backward(|header, _| {
            event_count += usize::from(header.seq.is_some());
            ControlFlow::<()>::Continue(())
        })?;
        Ok(event_count)
    }

    /// The offset of the last `event_count` events. `None` if no event precedes them.
    pub fn find_start_of_last_events(&self, event_count: usize) -> Result<Option<u64>> {
        let mut visited_count = 0;
        let mut start = self.length;
        self.visit_sections_backward(|header, range| {
            if header.seq.is_some() {
                if visited_count == event_count {
                    return ControlFlow::Break(start);
                }
                visited_count += 1;
                start = range.start;
            }
            ControlFlow::Continue(())
        })
    }
}

#[test]
fn backward_and_forward_scans_find_the_same_sections() {
    let mut log = create_first_section("A session.", LogExtent::Complete);
    for seq in 0..400 {
        let text = "x === #\n".repeat(seq as usize % 97) + &"y".repeat(if seq == 200 { 200_000 } else { 0 });
        Header { seq: Some(seq), time: Timestamp::UNIX_EPOCH, turn: 1, kind: "user", fields: Fields::default() }
            .write_section(&text, &mut log);
    }
    let temporary_directory = tempfile::tempdir().unwrap();
    let directory = Directory::open(temporary_directory.path()).unwrap();
    for missing_bytes in [0, 1, 9, 10, 700, 70_001] {
        let log = &log[..log.len() - missing_bytes];
        std::fs::write(temporary_directory.path().join("log"), log).unwrap();
        let mut actual = Vec::new();
        let collect_section = |header: Header, range: Range<u64>| {
            actual.insert(0, (header.seq, range.end as usize));
            ControlFlow::<()>::Continue(())
        };
        LogFile::open(&directory, "log", OpenMode::Read).unwrap().visit_sections_backward(collect_section).unwrap();
        let find_end = |body: Range<usize>| body.end + usize::from(!body.is_empty()) + super::format::END_LINE.len();
        let expected: Vec<_> =
            super::format::parse_sections(log).map(|section| (section.header.seq, find_end(section.body))).collect();
        assert_eq!(actual, expected);
    }
}

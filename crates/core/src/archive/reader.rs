//! Streams the entries of an archive. Nothing is unpacked by path, and every size is checked before it is read.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use jiff::Timestamp;

use super::layout::{EntryPath, MAX_ENTRY_COUNT, MAX_TOTAL_BYTES};
use crate::log::format::{MAX_STORED_SECTION_BYTES, list_section_ends};
use crate::task::{Progress, ProgressListener, Stage};
use crate::text::quote_text;
use crate::{ArchiveProblem, EntryDefect, Error, Result};

/// Bounds what tar reads between two entries, such as a long name, which it holds in memory.
const MAX_HEADER_BYTES: u64 = 1 << 20;
const LOG_CHUNK_BYTES: u64 = 4 << 20;
const MAX_QUOTED_PATH_BYTES: usize = 300;

pub struct ArchiveReader<'a> {
    file: fs_err::File,
    length: u64,
    listener: ProgressListener<'a>,
}

pub struct ArchiveEntry<'a> {
    pub path: EntryPath,
    pub modified: Timestamp,
    content: &'a mut dyn Read,
}

/// Fails when more than `remaining_bytes` are read.
struct LimitedReader<'a, R> {
    input: R,
    remaining_bytes: &'a Cell<u64>,
}

impl<'a> ArchiveReader<'a> {
    pub fn open(path: &Path, listener: ProgressListener<'a>) -> Result<Self> {
        // An archive is read more than once, which a pipe does not allow.
        if !fs_err::metadata(path)?.is_file() {
            return Err(Error::NotRegularFile { path: path.into() });
        }
        let file = fs_err::File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file, listener })
    }

    pub fn get_path(&self) -> &Path {
        self.file.path()
    }

    /// Visits the file entries in order. Unless `visit` breaks, it also verifies the checksum of the archive.
    pub fn visit_entries(
        &self,
        stage: Stage,
        mut visit: impl FnMut(ArchiveEntry) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        (&self.file).rewind()?;
        let remaining_bytes = Cell::new(MAX_HEADER_BYTES);
        let input = MultiGzDecoder::new(BufReader::new(&self.file));
        let mut archive = tar::Archive::new(LimitedReader { input, remaining_bytes: &remaining_bytes });
        let mut total_bytes = 0;
        for (index, entry) in archive.entries()?.enumerate() {
            let mut entry = entry?;
            let length = entry.size();
            let path = check_entry(&entry)?;
            total_bytes += length;
            if index >= MAX_ENTRY_COUNT || total_bytes > MAX_TOTAL_BYTES {
                return Err(
                    ArchiveProblem::TooLarge { max_entries: MAX_ENTRY_COUNT, max_bytes: MAX_TOTAL_BYTES }.into()
                );
            }
            remaining_bytes.set(length + MAX_HEADER_BYTES);
            let Some(path) = path else { continue };
            let seconds = entry.header().mtime()?.try_into().unwrap_or_default();
            let modified = Timestamp::from_second(seconds).unwrap_or_default();
            (self.listener)(Progress { stage, completed: (&self.file).stream_position()?, total: self.length });
            if visit(ArchiveEntry { path, modified, content: &mut entry })?.is_break() {
                return Ok(());
            }
        }
        io::copy(&mut archive.into_inner(), &mut io::sink())?;
        Ok(())
    }
}

impl ArchiveEntry<'_> {
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.content.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Visits a log in chunks of complete sections.
    pub fn visit_log_chunks(&mut self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        while (&mut self.content).take(LOG_CHUNK_BYTES).read_to_end(&mut buffer)? > 0 {
            if let Some(end) = list_section_ends(&buffer, 0).last() {
                visit(&buffer[..end])?;
                buffer.drain(..end);
            } else if buffer.len() > MAX_STORED_SECTION_BYTES {
                return Err(create_entry_error(&self.path.format_path(), EntryDefect::SectionTooLong));
            }
        }
        Ok(())
    }
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.input.read(buffer)?;
        let remaining_bytes = self.remaining_bytes.get().checked_sub(byte_count as u64);
        self.remaining_bytes.set(remaining_bytes.ok_or_else(|| io::Error::other("a tar header is too long"))?);
        Ok(byte_count)
    }
}

/// Returns `None` for a directory, which `tar` adds when a user packs the files again.
fn check_entry(entry: &tar::Entry<impl Read>) -> Result<Option<EntryPath>> {
    let path_bytes = entry.path_bytes();
    let text = String::from_utf8_lossy(&path_bytes);
    let entry_type = entry.header().entry_type();
    if entry_type.is_dir() && entry.size() == 0 {
        return Ok(None);
    }
    if !entry_type.is_file() {
        return Err(create_entry_error(&text, EntryDefect::NotRegularFile));
    }
    let path = EntryPath::parse(text.strip_prefix("./").unwrap_or(&text));
    let path = path.ok_or_else(|| create_entry_error(&text, EntryDefect::UnknownPath))?;
    if entry.size() > path.get_max_bytes() {
        return Err(create_entry_error(&text, EntryDefect::TooLarge { max_bytes: path.get_max_bytes() }));
    }
    Ok(Some(path))
}

pub fn create_entry_error(path: &str, defect: EntryDefect) -> Error {
    ArchiveProblem::InvalidEntry { quoted_path: quote_text(path, MAX_QUOTED_PATH_BYTES), defect }.into()
}

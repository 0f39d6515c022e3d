//! A log file as an erasure sees it: in any state that an editor or a crash has left it in, and edited atomically.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file::generate_log_id;
use super::format::{END_LINE, Header, MARKER, MAX_STORED_SECTION_BYTES, escape_text, unescape_text};
use crate::fs::{Directory, DirectoryPath, OpenMode, PendingFile, ignore_not_found, remove_file};
use crate::hash::hash_bytes;
use crate::project::SessionKey;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;

pub struct StoredLog {
    pub session: SessionKey,
    pub log_root: DirectoryPath,
    pub name: String,
}

/// The text between two marker lines.
pub struct StoredSection<'a> {
    /// `None` for text that follows no valid header.
    pub header: Option<Header<'a>>,
    body: &'a [u8],
    offset: u64,
}

pub struct Edit {
    offset: u64,
    old_length: u64,
    old_hash: u64,
    replacement: Vec<u8>,
}

/// The result of [`StoredLog::apply_edits`].
#[derive(PartialEq)]
pub enum EditOutcome {
    Applied,
    /// The file was replaced or modified after the edits were computed, and is unchanged.
    Stale,
}

impl StoredSection<'_> {
    pub fn get_kind(&self) -> &str {
        self.header.as_ref().map_or("", |header| header.kind)
    }

    pub fn decode_text(&self) -> Cow<'_, str> {
        unescape_text(self.body.strip_suffix(b"\n").unwrap_or(self.body))
    }

    pub fn create_edit(&self, text: &str) -> Edit {
        let mut replacement = Vec::new();
        escape_text(text.as_bytes(), &mut replacement);
        if !text.is_empty() && self.body.ends_with(b"\n") {
            replacement.push(b'\n');
        }
        Edit { offset: self.offset, old_length: self.body.len() as u64, old_hash: hash_bytes(self.body), replacement }
    }
}

impl StoredLog {
    pub fn new(log_root: &DirectoryPath, session: &SessionKey, name: String) -> Self {
        Self { session: session.clone(), log_root: log_root.clone(), name }
    }

    pub fn open_directory(&self) -> Result<Directory> {
        self.log_root.join(&self.session).open()
    }

    /// Removes the file, and its directory if that is then empty. The caller holds the append lock.
    pub fn remove_file(&self) -> Result<()> {
        let Some(directory) = ignore_not_found(self.open_directory())? else { return Ok(()) };
        remove_file(&directory, &self.name)?;
        directory.sync_entries()?;
        drop(directory);
        self.log_root.open()?.remove_if_empty(self.session.as_str());
        Ok(())
    }

    pub fn get_path(&self) -> PathBuf {
        self.log_root.join(&self.session).to_path_buf().join(&self.name)
    }

    /// Whether the file is a log or a copy of one, in any encoding.
    pub fn has_log_content(&self) -> Result<bool> {
        let mut head = Vec::new();
        self.open_directory()?
            .open_file(&self.name, OpenMode::Read)?
            .take(BUFFER_BYTES as u64)
            .read_to_end(&mut head)?;
        head.retain(|&byte| byte != 0);
        Ok(head.starts_with(MARKER.as_bytes()) || memchr::memmem::find(&head, END_LINE.trim_end().as_bytes()).is_some())
    }

    /// Visits each non-empty section in order, including a partially written one.
    pub fn visit_sections(&self, mut visit: impl FnMut(&StoredSection)) -> Result<()> {
        let mut reader = self.open_reader()?;
        let mut header_line = Vec::new();
        let mut body = Vec::new();
        let mut offset = 0;
        loop {
            let line_start = body.len();
            let line_bytes = reader.by_ref().take(MAX_STORED_SECTION_BYTES as u64).read_until(b'\n', &mut body)?;
            if body.len() >= MAX_STORED_SECTION_BYTES {
                return Err(Error::FileTooLarge { path: self.get_path(), max_bytes: MAX_STORED_SECTION_BYTES as u64 });
            }
            if line_bytes > 0 && !body[line_start..].starts_with(MARKER.as_bytes()) {
                continue;
            }
            if line_start > 0 {
                visit(&StoredSection { header: Header::parse(&header_line), body: &body[..line_start], offset });
            }
            if line_bytes == 0 {
                return Ok(());
            }
            offset += body.len() as u64;
            header_line.clear();
            header_line.extend_from_slice(&body[line_start..]);
            body.clear();
        }
    }

    /// Replaces the file with one that has `edits`, which are in order, and a new id. The caller holds its append lock.
    pub fn apply_edits(&self, edits: &[Edit]) -> Result<EditOutcome> {
        let directory = self.open_directory()?;
        let mut outcome = EditOutcome::Applied;
        let pending = PendingFile::create_with(&directory, &self.name, None, |file| {
            let mut writer = io::BufWriter::with_capacity(BUFFER_BYTES, file);
            outcome = copy_with_edits(self.open_reader()?, &mut writer, edits)?;
            Ok(writer.flush()?)
        })?;
        if outcome == EditOutcome::Applied {
            pending.commit()?;
        }
        Ok(outcome)
    }

    /// Reads UTF-8 without a BOM, whatever BOM the file has.
    fn open_reader(&self) -> Result<impl BufRead + use<>> {
        let file = self.open_directory()?.open_file(&self.name, OpenMode::Read)?;
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Ok(BufReader::with_capacity(BUFFER_BYTES, decoder))
    }
}

fn copy_with_edits(mut reader: impl BufRead, writer: &mut impl Write, edits: &[Edit]) -> Result<EditOutcome> {
    let mut offset = 0;
    if edits.first().is_some_and(|edit| edit.offset > 0) {
        let mut first_line = Vec::new();
        offset = reader.read_until(b'\n', &mut first_line)? as u64;
        writer.write_all(&replace_log_id(first_line))?;
    }
    for edit in edits {
        let Some(unchanged_bytes) = edit.offset.checked_sub(offset) else { return Ok(EditOutcome::Stale) };
        io::copy(&mut reader.by_ref().take(unchanged_bytes), writer)?;
        let mut old_body = Vec::new();
        reader.by_ref().take(edit.old_length).read_to_end(&mut old_body)?;
        if hash_bytes(old_body) != edit.old_hash {
            return Ok(EditOutcome::Stale);
        }
        writer.write_all(&edit.replacement)?;
        offset = edit.offset + edit.old_length;
    }
    io::copy(&mut reader, writer)?;
    Ok(EditOutcome::Applied)
}

/// A new id tells readers that their offsets and cached data are invalid.
fn replace_log_id(first_line: Vec<u8>) -> Vec<u8> {
    let header = Header::parse(&first_line);
    let Some(id) = header.as_ref().and_then(|header| header.fields.get_value("id")) else { return first_line.clone() };
    String::from_utf8_lossy(&first_line).replacen(&format!(" id={id}"), &format!(" id={}", generate_log_id()), 1).into()
}

//! Verifies a whole archive, and collects its records.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use serde::de::DeserializeOwned;

use super::layout::{ArchiveManifest, EntryPath, FORMAT_VERSION};
use super::reader::{ArchiveEntry, ArchiveReader, create_entry_error};
use crate::fs::validate_file_name;
use crate::log::format::{self, parse_sections};
use crate::project::{SessionKey, SessionRecord};
use crate::task::Stage;
use crate::{ArchiveProblem, EntryDefect, Error, Result};

/// Bounds the memory for the records, which are held until the restore ends.
const MAX_RECORD_BYTES: usize = 96 << 20;

#[derive(Default)]
pub struct Inventory {
    pub erasures: Vec<u8>,
    /// The `project.json` of each project that an entry belongs to, or no bytes.
    pub projects: BTreeMap<String, Vec<u8>>,
    pub sessions: BTreeMap<SessionKey, SessionRecord>,
    pub tombstones: BTreeSet<SessionKey>,
    pub note_count: usize,
    pub history_record_count: usize,
    /// The session of each log.
    pub log_sessions: Vec<SessionKey>,
    has_manifest: bool,
    record_bytes: usize,
}

impl Inventory {
    pub fn read(reader: &ArchiveReader) -> Result<Self> {
        let mut inventory = Self::default();
        let mut result =
            reader.visit_entries(Stage::Verifying, |entry| inventory.add_entry(entry).map(ControlFlow::Continue));
        if result.is_ok() && !inventory.has_manifest {
            result = Err(ArchiveProblem::NoManifest.into());
        }
        result.map_err(|error| Error::InvalidArchive { path: reader.get_path().into(), source: error.into() })?;
        Ok(inventory)
    }

    pub fn is_fork(&self, session: &SessionKey) -> bool {
        self.sessions.get(session).is_some_and(|record| record.parent.is_some() && !record.is_subagent)
    }

    fn add_entry(&mut self, mut entry: ArchiveEntry) -> Result<()> {
        if let Some(project) = entry.path.get_project_name() {
            self.projects.entry(project.into()).or_default();
        }
        match entry.path.clone() {
            EntryPath::Manifest => {
                let ArchiveManifest { format, version } = self.parse_record(&mut entry)?;
                if format != FORMAT_VERSION {
                    return Err(ArchiveProblem::UnsupportedFormat { format, version }.into());
                }
                self.has_manifest = true;
            }
            EntryPath::Erasures => self.erasures = entry.read_bytes()?,
            EntryPath::ProjectRecord { project } => {
                let record = self.read_record(&mut entry)?;
                self.projects.insert(project, record);
            }
            EntryPath::SessionRecord { session } => {
                if let Ok(record) = serde_json::from_slice(&self.read_record(&mut entry)?) {
                    check_session_record(&record, &entry.path)?;
                    self.sessions.insert(session, record);
                }
            }
            EntryPath::Tombstone { session } => _ = self.tombstones.insert(session),
            EntryPath::Note { .. } => self.note_count += 1,
            EntryPath::HistoryRecord { .. } => self.history_record_count += 1,
            EntryPath::Log { session, .. } => {
                check_log(&mut entry)?;
                self.log_sessions.push(session);
            }
        }
        Ok(())
    }

    fn parse_record<T: DeserializeOwned>(&mut self, entry: &mut ArchiveEntry) -> Result<T> {
        serde_json::from_slice(&self.read_record(entry)?)
            .map_err(|error| create_entry_error(&entry.path.format_path(), EntryDefect::Malformed(error.to_string())))
    }

    fn read_record(&mut self, entry: &mut ArchiveEntry) -> Result<Vec<u8>> {
        let bytes = entry.read_bytes()?;
        self.record_bytes += bytes.len();
        if self.record_bytes > MAX_RECORD_BYTES {
            return Err(ArchiveProblem::RecordsTooLarge { max_bytes: MAX_RECORD_BYTES as u64 }.into());
        }
        Ok(bytes)
    }
}

/// The keys in a record are later joined to paths.
fn check_session_record(record: &SessionRecord, path: &EntryPath) -> Result<()> {
    let mut keys = record.parent.iter().chain([&record.notes_owner]);
    if keys.all(|key| validate_file_name(key.as_str()).is_ok()) {
        return Ok(());
    }
    Err(create_entry_error(&path.format_path(), EntryDefect::InvalidSessionKey))
}

fn check_log(entry: &mut ArchiveEntry) -> Result<()> {
    let mut has_valid_header = None;
    entry.visit_log_chunks(|chunk| {
        has_valid_header.get_or_insert_with(|| {
            let header = parse_sections(chunk).next().map(|section| section.header);
            header.is_some_and(|header| header.fields.get_value("format") == Some(format::FORMAT_VERSION))
        });
        Ok(())
    })?;
    if has_valid_header != Some(true) {
        return Err(create_entry_error(&entry.path.format_path(), EntryDefect::NotLog));
    }
    Ok(())
}

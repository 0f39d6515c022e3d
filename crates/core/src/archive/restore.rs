//! Runs the steps of a restore in order.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::inventory::Inventory;
use super::layout::EntryPath;
use super::reader::{ArchiveEntry, ArchiveReader};
use super::report::{RestoreReport, SkippedItem};
use super::restore_logs::LogRestorer;
use super::restore_notes::NoteRestorer;
use super::restore_records::{restore_projects, restore_sessions};
use crate::config::{LogConfig, StorageLocation};
use crate::erasure::merge_erasures;
use crate::fs::FileLock;
use crate::project::DataDirectory;
use crate::task::{ProgressListener, Stage};
use crate::{ErrorKind, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

pub struct RestoreRequest<'a> {
    pub path: &'a Path,
    pub log_config: &'a LogConfig,
    pub repo_location: StorageLocation,
}

pub fn restore_archive(
    data_directory: &DataDirectory,
    request: &RestoreRequest,
    listener: ProgressListener,
) -> Result<RestoreReport> {
    let reader = ArchiveReader::open(request.path, listener)?;
    let inventory = Inventory::read(&reader)?;
    // An import appends to logs too, and holds the same lock.
    let _lock = FileLock::acquire(&data_directory.get_imports_path().open_or_create()?, "lock", LOCK_TIMEOUT)?;

    let mut report = RestoreReport::default();
    let projects = restore_projects(data_directory, &inventory, &mut report)?;
    restore_sessions(data_directory, &inventory, &projects, &mut report)?;

    let mut notes = NoteRestorer::new(data_directory, &inventory, &projects, request.repo_location)?;
    restore_entries(&reader, inventory.note_count, &mut report, |entry, report| match entry.path.clone() {
        EntryPath::Note { root, path } => Some(notes.restore_note(&root, &path, entry, report)),
        _ => None,
    })?;
    restore_entries(&reader, inventory.history_record_count, &mut report, |entry, report| match entry.path.clone() {
        EntryPath::HistoryRecord { root, .. } => Some(notes.restore_history_record(&root, entry, report)),
        _ => None,
    })?;

    let logs = LogRestorer::new(data_directory, request.log_config, notes.into_forgotten_notes());
    // Forks come last, because a fork's title is redacted by comparison with the log of its ancestor.
    let fork_count = inventory.log_sessions.iter().filter(|session| inventory.is_fork(session)).count();
    for (is_fork, log_count) in [(false, inventory.log_sessions.len() - fork_count), (true, fork_count)] {
        restore_entries(&reader, log_count, &mut report, |entry, report| match entry.path.clone() {
            EntryPath::Log { project, session, name } if inventory.is_fork(&session) == is_fork => {
                Some(logs.restore_log(&projects[&project], &session, &name, entry, report))
            }
            _ => None,
        })?;
    }
    if !inventory.erasures.is_empty() {
        merge_erasures(data_directory, &inventory.erasures)?;
    }
    Ok(report)
}

/// Reads the archive until `restore_entry` has returned a result for `entry_count` entries.
fn restore_entries(
    reader: &ArchiveReader,
    mut entry_count: usize,
    report: &mut RestoreReport,
    mut restore_entry: impl FnMut(&mut ArchiveEntry, &mut RestoreReport) -> Option<Result<()>>,
) -> Result<()> {
    reader.visit_entries(Stage::Restoring, |mut entry| {
        if entry_count == 0 {
            return Ok(ControlFlow::Break(()));
        }
        let Some(result) = restore_entry(&mut entry, report) else { return Ok(ControlFlow::Continue(())) };
        entry_count -= 1;
        match result {
            Err(error) if error.kind() == ErrorKind::StorageFull => return Err(error),
            Err(error) => {
                report.failed.push(SkippedItem { path: entry.path.format_path().into(), reason: error.into() })
            }
            Ok(()) => {}
        }
        Ok(ControlFlow::Continue(()))
    })
}

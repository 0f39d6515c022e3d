//! Adds a log that this home lacks, or the events that follow the last one of its copy.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Duration;

use super::reader::ArchiveEntry;
use super::report::RestoreReport;
use super::restore_notes::ForgottenNote;
use crate::config::{LogConfig, StorageLocation};
use crate::erasure::{Erasures, NoteContent, NoteOwner};
use crate::fs::{Directory, DirectoryPath, OpenMode, remove_file};
use crate::log::change_table::mark_changed;
use crate::log::creation::prepare_log_directory;
use crate::log::directory::{REWRITE_LOCK_TIMEOUT, lock_appends, lock_log};
use crate::log::file::LogFile;
use crate::log::note_copies::NoteReferences;
use crate::log::rewrite::{plan_redaction, plan_summary_removal, redact_log_bytes};
use crate::log::stored_log::StoredLog;
use crate::log::tombstone::{has_forgotten_ancestor, is_forgotten};
use crate::project::{DataDirectory, Project, SessionKey, find_session_project, locate_work_tree};
use crate::{Error, Result};

/// Has the form of a temporary file, so that an erasure removes one that a killed restore left.
const STAGING_NAME: &str = ".prolong-restore.tmp";
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);
const COPY_BYTES: u64 = 4 << 20;

pub struct LogRestorer<'a> {
    data_directory: &'a DataDirectory,
    config: &'a LogConfig,
    forgotten_notes: Vec<(ForgottenNote, NoteContent)>,
}

impl<'a> LogRestorer<'a> {
    pub fn new(data_directory: &'a DataDirectory, config: &'a LogConfig, forgotten_notes: Vec<ForgottenNote>) -> Self {
        let mut restorer = Self { data_directory, config, forgotten_notes: Vec::new() };
        for note in forgotten_notes {
            let content = NoteContent::new(&note.texts);
            restorer.forgotten_notes.push((note, content));
        }
        restorer
    }

    pub fn restore_log(
        &self,
        mapped_project: &Project,
        session: &SessionKey,
        name: &str,
        entry: &mut ArchiveEntry,
        report: &mut RestoreReport,
    ) -> Result<()> {
        let _log_lock = lock_log(self.data_directory, session, LOCK_TIMEOUT)?;
        let _append_lock = lock_appends(self.data_directory, session, REWRITE_LOCK_TIMEOUT)?;
        if is_forgotten(self.data_directory, session)? {
            report.forgotten_count += 1;
            return Ok(());
        }
        // A session that this home knows stays in its project.
        let project = match find_session_project(self.data_directory, session)? {
            Some(project) if project != *mapped_project => locate_work_tree(self.data_directory, project)?,
            _ => mapped_project.clone(),
        };
        let log_root = self.prepare_log_root(&project, session, name)?;
        let directory = log_root.join(session).open()?;
        let staged_log = StoredLog::new(&log_root, session, STAGING_NAME.into());
        let changed_count = report.added_log_count + report.extended_log_count;
        let result =
            self.stage_log(&project, &staged_log, entry).and_then(|()| merge_log(&directory, name, entry, report));
        remove_file(&directory, STAGING_NAME)?;
        result?;
        if report.added_log_count + report.extended_log_count > changed_count {
            mark_changed(&project, session)?;
            report.changed_projects.extend((!report.changed_projects.contains(&project)).then_some(project));
        }
        Ok(())
    }

    /// The log root that has the local copy of the log or, without one, the configured log root.
    fn prepare_log_root(&self, project: &Project, session: &SessionKey, name: &str) -> Result<DirectoryPath> {
        if project.get_sessions_path().join(session).to_path_buf().join(name).exists() {
            return Ok(project.get_sessions_path());
        }
        if project
            .get_work_tree_log_root()
            .is_some_and(|log_root| log_root.join(session).to_path_buf().join(name).exists())
        {
            return Ok(project.get_log_root(StorageLocation::Workspace));
        }
        prepare_log_directory(self.data_directory, project, session, self.config.log_location)?;
        Ok(project.get_log_root(self.config.log_location))
    }

    /// Writes the archived log without what this home has erased.
    fn stage_log(&self, project: &Project, log: &StoredLog, entry: &mut ArchiveEntry) -> Result<()> {
        let erasures = Erasures::read(self.data_directory)?;
        let directory = log.open_directory()?;
        remove_file(&directory, STAGING_NAME)?;
        let mut file = directory.open_file(STAGING_NAME, OpenMode::CreateNew)?;
        entry.visit_log_chunks(|chunk| Ok(file.write_all(&redact_log_bytes(chunk, &erasures))?))?;
        drop(file);

        let apply_edits = |edits: &[_]| if edits.is_empty() { Ok(()) } else { log.apply_edits(edits).map(drop) };
        // A title can end inside a redacted text that only an earlier chunk, or an ancestor's log, has whole.
        if !erasures.get_text_digests().is_empty() {
            apply_edits(&plan_redaction(self.data_directory, log, |text| erasures.redact_texts(text))?.edits)?;
        }
        if has_forgotten_ancestor(self.data_directory, &log.session)? {
            apply_edits(&plan_summary_removal(log)?.edits)?;
        }
        for (note, content) in &self.forgotten_notes {
            if matches!(&note.owner, NoteOwner::Project(owner) | NoteOwner::Session(owner, _) if owner != project) {
                continue;
            }
            let references = NoteReferences {
                content,
                virtual_paths: &[note.path.to_string()],
                file_names: &[note.path.file_name().to_lowercase()],
            };
            apply_edits(&references.plan_erasure(log)?.edits)?;
        }
        Ok(())
    }
}

fn merge_log(directory: &Directory, name: &str, entry: &ArchiveEntry, report: &mut RestoreReport) -> Result<()> {
    if directory.read_metadata(name)?.is_none() {
        let file = directory.open_file(STAGING_NAME, OpenMode::ReadWrite)?;
        file.set_modified(entry.modified.try_into().map_err(Error::internal)?)?;
        file.sync_all()?;
        drop(file);
        directory.rename_entry(STAGING_NAME, directory, name)?;
        report.added_log_count += 1;
        return directory.sync_entries();
    }
    let archived = LogFile::open(directory, STAGING_NAME, OpenMode::Read)?;
    let mut local = LogFile::open(directory, name, OpenMode::ReadWrite)?;
    local.read_header()?;
    match find_continuation(&archived, &local)? {
        Some(mut offset) if offset < archived.length => {
            local.truncate_partial_section()?;
            while offset < archived.length {
                let sections = archived.read_sections(offset..archived.length, COPY_BYTES)?;
                local.append_bytes(&sections)?;
                offset += sections.len() as u64;
            }
            directory.open_file(name, OpenMode::ReadWrite)?.sync_all()?;
            report.extended_log_count += 1;
        }
        None if find_continuation(&local, &archived)?.is_none() => {
            report.diverged_logs.push(directory.path().join(name))
        }
        _ => report.unchanged_log_count += 1,
    }
    Ok(())
}

/// The offset in `log` that follows the last event of `prefix`. `None` if `log` lacks that event.
fn find_continuation(log: &LogFile, prefix: &LogFile) -> Result<Option<u64>> {
    let last_event = prefix.find_last_event()?;
    log.visit_sections_backward(|header, range| {
        let is_match = match &last_event {
            Some(event) => header.seq == Some(event.seq) && header.time == event.time,
            None => header.kind == "log" && prefix.length > 0,
        };
        if is_match { ControlFlow::Break(range.end) } else { ControlFlow::Continue(()) }
    })
}

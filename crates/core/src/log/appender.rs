//! Appends sections to one session's log file. Only the writer thread uses it.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::change_table::mark_changed;
use super::creation::prepare_log_directory;
use super::description::describe_session;
use super::directory::{list_session_files, lock_appends, lock_log};
use super::event::Event;
use super::event_formatter::EventFormatter;
use super::exclusion::ExclusionRules;
use super::file::{LastEvent, LogExtent, LogFile, create_first_section};
use super::format::{Fields, Header};
use super::redactor::Redactor;
use super::replay_position::{ReplayPosition, Timeline};
use super::section::PendingSection;
use super::section_encoder::SectionEncoder;
use super::service::LogService;
use super::stored_log::StoredLog;
use super::tombstone::{has_forgotten_ancestor, is_forgotten};
use crate::config::LogWindow;
use crate::fs::{FileLock, OpenMode, ignore_not_found, write_atomically};
use crate::project::SessionContext;
use crate::project::read_branch;
use crate::{Error, ErrorKind, Result};

/// Long enough for an erasure to copy a log of ordinary size.
const APPEND_LOCK_TIMEOUT: Duration = Duration::from_millis(500);
/// Approximates a section's header and end line.
const SECTION_OVERHEAD_BYTES: usize = 80;
/// Long enough for another process that only inspects the log, as pruning does.
const LOCK_TIMEOUT: Duration = Duration::from_millis(50);
const DIVERGENCE_TEXT: &str = "dsh's own record differs from the sections just above: it lost its last events in a \
                               crash, or an upgrade renumbered them. The log goes on from the last event that both \
                               have, so numbers may repeat.";

/// Why nothing more can be appended.
pub enum AppendError {
    /// Another program deleted or modified the file, or is rewriting it.
    FileChanged,
    Forgotten,
    Failed(Error),
}

impl From<Error> for AppendError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// No file stays open between batches, since on Windows that would block replacing it or deleting its work tree.
pub struct LogAppender {
    service: Arc<LogService>,
    context: Arc<SessionContext>,
    formatter: EventFormatter,
    encoder: SectionEncoder,
    position: ReplayPosition,
    /// Held during a turn, and released between turns.
    ownership_lock: Option<FileLock>,
    /// The file after this appender's last write.
    last_known_state: Option<FileState>,
    sections: Vec<PendingSection>,
    buffered_bytes: usize,
    /// Increases when the file gains what may be a failed shell call, or is found to be new or rewritten.
    pub failure_revision: u64,
}

#[derive(Clone, Copy)]
struct FileState {
    length: u64,
    last_event: Option<LastEvent>,
    last_turn: u32,
}

impl LogAppender {
    pub fn new(service: Arc<LogService>, context: Arc<SessionContext>) -> Self {
        Self {
            formatter: EventFormatter::new(service.host),
            encoder: SectionEncoder::new(service.clone(), context.clone()),
            service,
            context,
            position: ReplayPosition::default(),
            ownership_lock: None,
            last_known_state: None,
            sections: Vec::new(),
            buffered_bytes: 0,
            failure_revision: 0,
        }
    }

    /// Opens or creates the log, and returns the `seq` of the first event that may be missing.
    pub fn resume_log(&mut self, timeline: &Timeline) -> Result<u32, AppendError> {
        self.close_file();
        let _append_lock = self.acquire_locks()?;
        self.failure_revision += 1;
        let mut file = self.create_file()?;
        file.read_header()?;
        file.truncate_partial_section()?;
        if file.length == 0 {
            file.append_bytes(&self.create_first_section(LogExtent::Complete)?)?;
        }
        self.position = ReplayPosition::find(&file, timeline, &self.context.header)?;
        let turn = self.position.turn;
        self.formatter.turn = turn;
        if self.position.has_diverged {
            let mut mark = Vec::new();
            Header { seq: None, time: Timestamp::now(), turn, kind: "mark", fields: Fields::default() }
                .write_section(DIVERGENCE_TEXT, &mut mark);
            file.append_bytes(&mark)?;
        }
        self.last_known_state =
            Some(FileState { length: file.length, last_event: file.find_last_event()?, last_turn: turn });
        Ok(self.position.next_seq)
    }

    /// Formats `event` into the buffer, and returns the buffer's size.
    pub fn buffer_event(&mut self, event: Event, rules: &ExclusionRules) -> usize {
        if let Some(section) = self.formatter.format_event(event, rules)
            && self.position.needs_event(section.seq, section.time.as_millisecond())
        {
            self.buffered_bytes += SECTION_OVERHEAD_BYTES + section.text.len();
            self.sections.push(section);
        }
        self.buffered_bytes
    }

    /// Returns the number of bytes written.
    pub fn write_buffer(&mut self) -> Result<usize, AppendError> {
        let sections = std::mem::take(&mut self.sections);
        self.buffered_bytes = 0;
        let Some(last_section) = sections.last() else { return Ok(0) };
        let last_event = Some(LastEvent { seq: last_section.seq, time: truncate_to_millisecond(last_section.time) });
        let last_turn = last_section.turn;
        let has_turn_ended = sections.iter().any(|section| section.kind == "turn-end");
        let may_have_failure = sections.iter().any(PendingSection::may_be_shell_failure);

        let _append_lock = self.acquire_locks()?;
        let log = self.locate_log()?;
        let known_state = self.last_known_state.ok_or(AppendError::FileChanged)?;
        let bytes = ignore_not_found(self.encoder.encode_sections(sections, &log, known_state.last_turn))?;
        let bytes = bytes.ok_or(AppendError::FileChanged)?;
        let mut file = open_continuable_file(&log, known_state)?.ok_or(AppendError::FileChanged)?;
        file.append_bytes(&bytes)?;
        let length = match self.service.config.get_window() {
            LogWindow::LastSections(section_count) if has_turn_ended => self.trim_log(&log, file, section_count)?,
            _ => file.length,
        };
        let is_rewritten = length != known_state.length + bytes.len() as u64;
        self.failure_revision += u64::from(may_have_failure || is_rewritten);
        self.last_known_state = Some(FileState { length, last_event, last_turn });
        // If this fails, readers find the change with their periodic scan.
        let _ = mark_changed(&self.context.register_session()?.project, &self.context.session_key);
        Ok(bytes.len())
    }

    pub fn refresh_redactor(&mut self) -> Result<&Redactor> {
        self.encoder.refresh_redactor(std::iter::empty())
    }

    pub fn close_if_idle(&mut self) {
        if !self.formatter.is_in_turn {
            self.close_file();
        }
    }

    pub fn close_file(&mut self) {
        self.ownership_lock = None;
        self.sections = Vec::new();
        self.buffered_bytes = 0;
    }

    /// Takes the ownership lock unless it is held, and returns the append lock.
    fn acquire_locks(&mut self) -> Result<FileLock, AppendError> {
        let data_directory = &self.context.data_directory;
        let session = &self.context.register_session()?.session_key;
        let is_owner = self.ownership_lock.is_some();
        if !is_owner {
            self.ownership_lock = Some(lock_log(data_directory, session, LOCK_TIMEOUT)?);
        }
        let append_lock = match lock_appends(data_directory, session, APPEND_LOCK_TIMEOUT) {
            Err(error) if error.kind() == ErrorKind::Locked => return Err(AppendError::FileChanged),
            result => result?,
        };
        if !is_owner {
            if is_forgotten(data_directory, session)? {
                // The forget may have been killed, or have preceded the creation of the file.
                for log in list_session_files(&self.locate_log()?.log_root, session)? {
                    log.remove_file()?;
                }
                return Err(AppendError::Forgotten);
            }
            self.formatter.omit_summaries = has_forgotten_ancestor(data_directory, session)?;
        }
        Ok(append_lock)
    }

    fn locate_log(&self) -> Result<StoredLog> {
        let paths = self.context.register_session()?;
        let config = &self.service.config;
        Ok(StoredLog::new(
            &paths.project.get_log_root(config.log_location),
            &paths.session_key,
            config.log_file.clone(),
        ))
    }

    fn create_file(&self) -> Result<LogFile> {
        let paths = self.context.register_session()?;
        let config = &self.service.config;
        let directory = prepare_log_directory(
            &self.context.data_directory,
            &paths.project,
            &paths.session_key,
            config.log_location,
        )?;
        LogFile::open(&directory, &config.log_file, OpenMode::ReadWrite)
    }

    /// Returns the new length of the file.
    fn trim_log(&self, log: &StoredLog, file: LogFile, section_count: usize) -> Result<u64> {
        let Some(start) = file.find_start_of_last_events(section_count)? else { return Ok(file.length) };
        let mut bytes = self.create_first_section(LogExtent::Trimmed)?;
        bytes.extend(file.read_range(start..file.length)?);
        // Windows cannot replace an open file.
        drop(file);
        write_atomically(&log.open_directory()?, &log.name, &bytes, None)?;
        Ok(bytes.len() as u64)
    }

    fn create_first_section(&self, extent: LogExtent) -> Result<Vec<u8>> {
        let project = &self.context.register_session()?.project;
        let mut description = describe_session(&self.context.header, project, &self.service.config);
        if let Some(branch) = project.work_tree.as_deref().and_then(read_branch) {
            description.extend(["\nBranch ", &branch]);
        }
        let erasures = self.service.erasures.read_erasures(&self.context.data_directory)?;
        Ok(create_first_section(&erasures.redact_texts(&description), extent))
    }
}

/// Opens `log` if it still ends where `known_state` does, as it does after an erasure has rewritten it.
fn open_continuable_file(log: &StoredLog, known_state: FileState) -> Result<Option<LogFile>> {
    let Some(directory) = ignore_not_found(log.open_directory())? else { return Ok(None) };
    if directory.read_metadata(&log.name)?.is_none() {
        return Ok(None);
    }
    let file = LogFile::open(&directory, &log.name, OpenMode::ReadWrite)?;
    let is_continuable = file.read_header()?.is_some()
        && (file.length == known_state.length
            || file.find_complete_length()? == file.length && file.find_last_event()? == known_state.last_event);
    Ok(is_continuable.then_some(file))
}

/// Times are logged at this precision.
fn truncate_to_millisecond(time: Timestamp) -> Timestamp {
    Timestamp::from_millisecond(time.as_millisecond()).unwrap_or(time)
}

//! Writes the sections of an imported session. The log is complete up to a section boundary at all times.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;

use super::agent::Agent;
use super::transcript::SessionInfo;
use crate::config::{LogConfig, LogWindow};
use crate::erasure::Erasures;
use crate::fs::{Directory, FileLock, OpenMode, ignore_not_found, write_atomically};
use crate::log::change_table::mark_changed;
use crate::log::creation::prepare_log_directory;
use crate::log::description::describe_session;
use crate::log::directory::{get_log_path, lock_log};
use crate::log::file::{LastEvent, LogExtent, LogFile, create_first_section};
use crate::log::tombstone::is_forgotten;
use crate::project::{Project, SessionContext, SessionKey};
use crate::{Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// The existing log of a session.
pub struct ExistingLog {
    pub path: PathBuf,
    pub last_event: Option<LastEvent>,
}

/// Writes nothing.
pub fn find_existing_log(context: &SessionContext, config: &LogConfig) -> Result<Option<ExistingLog>> {
    let Some(paths) = context.find_paths()? else { return Ok(None) };
    let directory = paths.project.get_log_root(config.log_location).join(&paths.session_key).open();
    let log = directory.and_then(|directory| LogFile::open(&directory, &config.log_file, OpenMode::Read));
    let Some(log) = ignore_not_found(log)? else { return Ok(None) };
    log.read_header()?;
    let path = get_log_path(&paths.project, &paths.session_key, config);
    Ok(Some(ExistingLog { path, last_event: log.find_last_event()? }))
}

pub struct LogWriter<'a> {
    config: &'a LogConfig,
    pub project: Project,
    pub path: PathBuf,
    session_key: SessionKey,
    description: String,
    directory: Directory,
    needs_sync: bool,
    _lock: FileLock,
}

impl<'a> LogWriter<'a> {
    /// Registers the session and locks its log. Returns `None` if the session is forgotten.
    pub fn open(
        context: &SessionContext,
        session: &SessionInfo,
        agent: Agent,
        config: &'a LogConfig,
    ) -> Result<Option<Self>> {
        let project = context.register_session()?.project.clone();
        let lock = lock_log(&context.data_directory, &context.session_key, LOCK_TIMEOUT)?;
        if is_forgotten(&context.data_directory, &context.session_key)? {
            return Ok(None);
        }
        let mut description = describe_session(&session.header, &project, config);
        description.extend(["\nAgent ", agent.as_str()]);
        if let Some(branch) = &session.branch {
            description.extend(["\nBranch ", branch]);
        }
        let description = Erasures::read(&context.data_directory)?.redact_texts(&description).into_owned();
        let directory =
            prepare_log_directory(&context.data_directory, &project, &context.session_key, config.log_location)?;
        let path = get_log_path(&project, &context.session_key, config);
        Ok(Some(Self {
            config,
            project,
            path,
            session_key: context.session_key.clone(),
            description,
            directory,
            needs_sync: false,
            _lock: lock,
        }))
    }

    pub fn append_sections(&mut self, sections: &[u8]) -> Result<()> {
        let name = &self.config.log_file;
        if self.directory.read_metadata(name)?.is_some() {
            let mut log = LogFile::open(&self.directory, name, OpenMode::ReadWrite)?;
            log.truncate_partial_section()?;
            if log.length > 0 {
                self.needs_sync = true;
                return log.append_bytes(sections);
            }
        }
        self.replace_log(sections, LogExtent::Complete)
    }

    /// Applies `logWindow`, dates the file by its last event, and makes it durable: the agent deletes the source.
    pub fn finish_log(&self, last_event_time: Timestamp) -> Result<()> {
        if let LogWindow::LastSections(section_count) = self.config.get_window() {
            let log = LogFile::open(&self.directory, &self.config.log_file, OpenMode::Read)?;
            if let Some(start) = log.find_start_of_last_events(section_count)? {
                let sections = log.read_range(start..log.length)?;
                // Windows cannot replace an open file.
                drop(log);
                self.replace_log(&sections, LogExtent::Trimmed)?;
            }
        }
        let file = self.directory.open_file(&self.config.log_file, OpenMode::ReadWrite)?;
        let modified = last_event_time.clamp(Timestamp::UNIX_EPOCH, Timestamp::now());
        file.set_modified(modified.try_into().map_err(Error::internal)?)?;
        if self.needs_sync {
            file.sync_all()?;
        }
        mark_changed(&self.project, &self.session_key)
    }

    fn replace_log(&self, sections: &[u8], extent: LogExtent) -> Result<()> {
        let mut bytes = create_first_section(&self.description, extent);
        bytes.extend_from_slice(sections);
        write_atomically(&self.directory, &self.config.log_file, &bytes, None)
    }
}

//! Decides which of the host's stored sessions get a log. Each is then written by an ordinary replay.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::session::Session;
use crate::log::directory::get_log_path;
use crate::log::tombstone::{is_forgotten, is_log_deleted};
use crate::log::{LogAudience, LogService, SessionLog};
use crate::project::{Project, SessionContext, SessionHeader};
use crate::{Cause, Error, ErrorKind, Result};

pub struct StoredSession {
    pub header: SessionHeader,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    Forgotten,
    /// The user deleted the directory of its log.
    Deleted,
    /// Another process writes its log.
    Locked,
    /// This process writes its log.
    Open,
    /// Older than `retainDays`.
    Expired,
    Unfinished,
    Unreadable(Cause),
    Unwritable(Cause),
}

#[derive(Clone, Default)]
pub struct LogImportReport {
    /// Sessions that had no log.
    pub imported_count: usize,
    /// Sessions whose log lacked events.
    pub updated_count: usize,
    pub unchanged_count: usize,
    pub skipped_counts: BTreeMap<SkipReason, usize>,
}

pub struct LogImport {
    session: Session,
    service: Arc<LogService>,
    project: Project,
    /// Each with its index in the host's list, newest first.
    remaining: Mutex<Vec<(usize, StoredSession)>>,
    /// The size of the selected session's log before its replay.
    initial_log_size: Mutex<Option<u64>>,
    report: Mutex<LogImportReport>,
}

impl LogImport {
    pub fn start(session: Session, service: Arc<LogService>, stored_sessions: Vec<StoredSession>) -> Result<Self> {
        if !service.config.is_enabled() {
            return Err(Error::LogDisabled);
        }
        let project = session.get_context().register_session()?.project.clone();
        let mut remaining: Vec<_> = stored_sessions.into_iter().enumerate().collect();
        remaining.sort_by_key(|(index, stored)| std::cmp::Reverse((stored.created_at, *index)));
        Ok(Self {
            session,
            service,
            project,
            remaining: Mutex::new(remaining),
            initial_log_size: Mutex::default(),
            report: Mutex::default(),
        })
    }

    /// The index of the next session to read. Parents come first, so that forks and subagents inherit their project.
    pub fn select_next_session(&self) -> Option<usize> {
        loop {
            let (index, stored) = self.remaining.lock().pop()?;
            match self.should_import(stored.header) {
                Ok(true) => return Some(index),
                Ok(false) => {}
                Err(error) => self.record_skip(SkipReason::Unreadable(error.into())),
            }
        }
    }

    /// Returns `None` if the session has expired.
    pub fn open_log(&self, header: SessionHeader, last_event_time: Timestamp) -> Option<Arc<SessionLog>> {
        if self.service.config.get_retention_cutoff().is_some_and(|cutoff| last_event_time < cutoff) {
            self.record_skip(SkipReason::Expired);
            return None;
        }
        Some(SessionLog::new(self.service.clone(), self.create_context(header).into(), LogAudience::Caller))
    }

    /// Counts a `log` whose replay has ended.
    pub fn record_result(&self, log: &SessionLog) {
        match log.get_last_error() {
            _ if log.is_disabled() => self.record_skip(SkipReason::Forgotten),
            Some(error) if error.kind() == ErrorKind::Locked => self.record_skip(SkipReason::Locked),
            Some(error) => self.record_skip(SkipReason::Unwritable(Cause(error))),
            None if log.is_missing_events() => self.record_skip(SkipReason::Unfinished),
            None => self.record_replay(log.find_path().and_then(read_file_size)),
        }
    }

    pub fn record_skip(&self, reason: SkipReason) {
        *self.report.lock().skipped_counts.entry(reason).or_default() += 1;
    }

    pub fn get_report(&self) -> LogImportReport {
        self.report.lock().clone()
    }

    fn record_replay(&self, log_size: Option<u64>) {
        let mut report = self.report.lock();
        match *self.initial_log_size.lock() {
            initial_size if initial_size == log_size => report.unchanged_count += 1,
            Some(_) => report.updated_count += 1,
            None => report.imported_count += 1,
        }
    }

    fn should_import(&self, header: SessionHeader) -> Result<bool> {
        let context = self.create_context(header);
        let Some(paths) = context.find_paths()? else { return Ok(false) };
        if paths.project != self.project || context.session_key == self.session.get_context().session_key {
            return Ok(false);
        }
        let log_path = get_log_path(&paths.project, &paths.session_key, &self.service.config);
        *self.initial_log_size.lock() = read_file_size(log_path);
        let is_open =
            self.session.engine.find_session(&context.session_key).is_some_and(|state| state.get_log().is_some());
        let data_directory = &context.data_directory;
        if is_forgotten(data_directory, &paths.session_key)? {
            self.record_skip(SkipReason::Forgotten);
        } else if is_open {
            self.record_skip(SkipReason::Open);
        } else if is_log_deleted(data_directory, &paths.project, &paths.session_key)? {
            self.record_skip(SkipReason::Deleted);
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    /// A stored session's file policy is unknown and may have been read-only, so it writes nothing into `.git`.
    fn create_context(&self, header: SessionHeader) -> SessionContext {
        let context = SessionContext::new(self.session.engine.data_directory.clone(), header);
        context.set_read_only(true);
        context
    }
}

fn read_file_size(path: PathBuf) -> Option<u64> {
    fs_err::metadata(path).ok().map(|metadata| metadata.len())
}

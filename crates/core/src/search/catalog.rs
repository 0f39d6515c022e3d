//! Tracks which logs a project has, and when they change.
//!
//! The first refresh stats every log. Later ones stat only the sessions that the change table names, new sessions,
//! and the most recently written logs. A periodic [`LogCatalog::scan_all`] finds what other programs changed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fs::{Directory, DirectoryPath, FileStat, OpenMode};
use crate::log::change_table::{SLOT_COUNT, get_slot, read_slots};
use crate::log::directory::{list_sessions, open_logs};
use crate::log::file::LogFile;
use crate::project::{DataDirectory, Project, SessionKey};
use crate::task::map_in_parallel;

/// The number of most recently written logs that every refresh stats.
const RECENT_LOG_COUNT: usize = 16;
/// A directory that changed this recently could change again without a new modification time.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_millis(20);

/// Identifies the content of a log, as far as its metadata can.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct LogVersion {
    pub bytes: u64,
    pub modified_nanoseconds: u64,
    /// Reveals a rewrite that keeps both the size and the modification time.
    change_nanoseconds: u64,
}

impl From<FileStat> for LogVersion {
    fn from(stat: FileStat) -> Self {
        let modified = stat.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Self {
            bytes: stat.bytes,
            modified_nanoseconds: modified.unwrap_or_default().as_nanos() as u64,
            change_nanoseconds: stat.change_time.unwrap_or_default().as_nanos() as u64,
        }
    }
}

/// A session's log when it was last statted.
#[derive(Debug)]
pub struct LogEntry {
    pub session: SessionKey,
    pub version: LogVersion,
    log_root: Arc<DirectoryPath>,
    file_name: Arc<str>,
    last_event_time: OnceLock<Option<Timestamp>>,
}

impl PartialEq for LogEntry {
    fn eq(&self, other: &Self) -> bool {
        (self.version, &self.log_root, &self.file_name) == (other.version, &other.log_root, &other.file_name)
    }
}

impl LogEntry {
    /// Fails if the file has no valid log header.
    pub fn open_file(&self) -> Result<LogFile> {
        let file = LogFile::open(&self.log_root.join(&self.session).open()?, &self.file_name, OpenMode::Read)?;
        file.read_header()?;
        Ok(file)
    }

    pub fn get_path(&self) -> std::path::PathBuf {
        self.log_root.join(&self.session).to_path_buf().join(&*self.file_name)
    }

    pub(super) fn get_modified_time(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.version.modified_nanoseconds.into()).unwrap_or(Timestamp::MAX)
    }

    /// Reads the end of the log, once. `None` if it has no event or is unreadable.
    pub(super) fn read_last_event_time(&self) -> Option<Timestamp> {
        *self.last_event_time.get_or_init(|| Some(self.open_file().ok()?.find_last_event().ok()??.time))
    }

    /// The file's version now. `None` if it is gone.
    pub fn read_version(&self) -> Option<LogVersion> {
        stat_log(&self.log_root.open().ok()?, &self.session, &self.file_name)
    }
}

/// The sessions with a directory. `None` stands for one that has no log.
pub type SessionLogs = BTreeMap<SessionKey, Option<Arc<LogEntry>>>;

pub struct LogCatalog {
    data_directory: DataDirectory,
    project: Project,
    log_roots: Vec<Arc<DirectoryPath>>,
    log_file: Arc<str>,
    sessions: SessionLogs,
    sessions_by_slot: Vec<Vec<SessionKey>>,
    slots: Vec<u32>,
    /// The modification times of `log_roots` at the last listing. `None` if they must be listed again.
    listed_times: Option<Vec<Option<SystemTime>>>,
    /// Newest first.
    recent_logs: Vec<Arc<LogEntry>>,
    /// The sessions whose entries changed since the last [`Self::take_changes`].
    changed_sessions: Vec<SessionKey>,
}

impl LogCatalog {
    /// `log_file` is the name that new logs get.
    pub fn new(
        data_directory: &DataDirectory,
        project: &Project,
        log_roots: Vec<DirectoryPath>,
        log_file: &str,
    ) -> Self {
        Self {
            data_directory: data_directory.clone(),
            project: project.clone(),
            log_roots: log_roots.into_iter().map(Arc::new).collect(),
            log_file: log_file.into(),
            sessions: BTreeMap::new(),
            sessions_by_slot: vec![Vec::new(); SLOT_COUNT],
            slots: Vec::new(),
            listed_times: None,
            recent_logs: Vec::new(),
            changed_sessions: Default::default(),
        }
    }

    pub fn get_sessions(&self) -> &SessionLogs {
        &self.sessions
    }

    pub fn list_logs(&self) -> Vec<Arc<LogEntry>> {
        self.sessions.values().flatten().cloned().collect()
    }

    pub fn find_log(&self, session: &SessionKey) -> Option<&Arc<LogEntry>> {
        self.sessions.get(session)?.as_ref()
    }

    pub fn get_recent_logs(&self) -> &[Arc<LogEntry>] {
        &self.recent_logs
    }

    pub fn take_changes(&mut self) -> Vec<SessionKey> {
        std::mem::take(&mut self.changed_sessions)
    }

    pub fn refresh_logs(&mut self) -> Result<()> {
        let slots = read_slots(&self.project);
        let mut candidates: Vec<_> = self.recent_logs.iter().map(|log| log.session.clone()).collect();
        for ((previous, current), sessions) in self.slots.iter().zip(&slots).zip(&self.sessions_by_slot) {
            if previous != current {
                candidates.extend_from_slice(sessions);
            }
        }
        let directories = self.open_log_roots();
        self.update_listing(&directories)?;
        self.slots = slots;
        self.stat_sessions(&directories, &candidates);
        Ok(())
    }

    /// Stats every log.
    pub fn scan_all(&mut self) -> Result<()> {
        let sessions: Vec<_> = self.sessions.keys().cloned().collect();
        self.refresh_sessions(&sessions);
        self.refresh_logs()
    }

    /// Returns whether any of the logs had changed.
    pub fn refresh_sessions(&mut self, sessions: &[SessionKey]) -> bool {
        self.stat_sessions(&self.open_log_roots(), sessions)
    }

    fn open_log_roots(&self) -> Vec<Option<Directory>> {
        self.log_roots.iter().map(|log_root| log_root.open().ok()).collect()
    }

    /// Adds and removes sessions if a log root has changed.
    fn update_listing(&mut self, directories: &[Option<Directory>]) -> Result<()> {
        let read_time = |directory: &Option<Directory>| directory.as_ref()?.stat_path(".")?.modified;
        let times: Vec<_> = directories.iter().map(read_time).collect();
        if self.listed_times.as_ref() == Some(&times) {
            return Ok(());
        }
        let is_recent = |time: &SystemTime| time.elapsed().is_ok_and(|age| age < TIMESTAMP_RESOLUTION);
        let is_settled = !times.iter().flatten().any(is_recent);
        let mut listed_sessions = Vec::new();
        for log_root in &self.log_roots {
            listed_sessions.extend(list_sessions(&self.data_directory, &self.project, log_root)?);
        }
        listed_sessions.sort_unstable();
        let is_removed = |session: &SessionKey| listed_sessions.binary_search(session).is_err();
        for (session, _) in self.sessions.extract_if(.., |session, _| is_removed(session)) {
            self.sessions_by_slot[get_slot(&session)].retain(|other| *other != session);
            self.recent_logs.retain(|log| log.session != session);
            self.changed_sessions.push(session);
        }
        listed_sessions.dedup();
        listed_sessions.retain(|session| !self.sessions.contains_key(session));
        let logs =
            map_in_parallel(&listed_sessions, |session| self.find_current_log(directories, session).map(Arc::new));
        for (session, log) in listed_sessions.iter().zip(&logs) {
            self.sessions_by_slot[get_slot(session)].push(session.clone());
            self.record_change(session, log.as_ref());
        }
        self.sessions.append(&mut listed_sessions.into_iter().zip(logs).collect());
        self.listed_times = is_settled.then_some(times);
        Ok(())
    }

    /// Returns whether any of the logs had changed.
    fn stat_sessions(&mut self, directories: &[Option<Directory>], sessions: &[SessionKey]) -> bool {
        let change_count = self.changed_sessions.len();
        let logs = map_in_parallel(sessions, |session| self.find_current_log(directories, session));
        for (session, log) in sessions.iter().zip(logs) {
            if self.sessions.get(session).is_some_and(|known_log| known_log.as_deref() != log.as_ref()) {
                let log = log.map(Arc::new);
                self.recent_logs.retain(|recent| recent.session != *session);
                self.record_change(session, log.as_ref());
                self.sessions.insert(session.clone(), log);
            }
        }
        self.changed_sessions.len() > change_count
    }

    fn record_change(&mut self, session: &SessionKey, log: Option<&Arc<LogEntry>>) {
        if let Some(log) = log {
            let modified = log.version.modified_nanoseconds;
            let index = self.recent_logs.partition_point(|other| other.version.modified_nanoseconds > modified);
            if index < RECENT_LOG_COUNT {
                self.recent_logs.insert(index, log.clone());
                self.recent_logs.truncate(RECENT_LOG_COUNT);
            }
        }
        self.changed_sessions.push(session.clone());
    }

    /// A session has several logs after `logFile` or `logLocation` changed. Each replays the session from its start,
    /// so the newest one suffices. The configured name takes precedence, which excludes an editor's backup.
    fn find_current_log(&self, directories: &[Option<Directory>], session: &SessionKey) -> Option<LogEntry> {
        let mut logs = Vec::new();
        for (log_root, directory) in self.log_roots.iter().zip(directories) {
            let Some(directory) = directory else { continue };
            let create_entry = |file_name, version| LogEntry {
                session: session.clone(),
                version,
                log_root: log_root.clone(),
                file_name,
                last_event_time: OnceLock::new(),
            };
            if let Some(version) = stat_log(directory, session, &self.log_file) {
                logs.push(create_entry(self.log_file.clone(), version));
            } else if let Ok(files) = directory.open_subdirectory(session).and_then(|directory| open_logs(&directory)) {
                for (name, _) in files {
                    logs.extend(stat_log(directory, session, &name).map(|version| create_entry(name.into(), version)));
                }
            }
        }
        logs.into_iter().max_by_key(|log| log.version.modified_nanoseconds)
    }
}

fn stat_log(log_root: &Directory, session: &SessionKey, file_name: &str) -> Option<LogVersion> {
    log_root.stat_path(&[session.as_str(), file_name].join("/")).map(LogVersion::from)
}

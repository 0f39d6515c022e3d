//! Removes expired logs.

use std::time::Duration;

use jiff::Timestamp;

use super::directory::{list_sessions, lock_appends, lock_log, open_logs, remove_logs};
use super::file::LogFile;
use super::tombstone::unmark_logged;
use crate::Result;
use crate::fs::DirectoryPath;
use crate::project::{DataDirectory, Project, SessionKey};

/// Removes the logs in `log_root` whose last event precedes `cutoff`, and returns the affected sessions.
pub fn prune_logs(
    data_directory: &DataDirectory,
    project: &Project,
    log_root: &DirectoryPath,
    cutoff: Timestamp,
    is_session_open: impl Fn(&SessionKey) -> bool,
) -> Result<Vec<SessionKey>> {
    let mut sessions = list_sessions(data_directory, project, log_root)?;
    // A log that is locked or unreadable stays until the next run.
    sessions.retain(|session| {
        !is_session_open(session)
            && prune_session(data_directory, log_root, session, cutoff).is_ok_and(|removed_count| removed_count > 0)
    });
    Ok(sessions)
}

fn prune_session(
    data_directory: &DataDirectory,
    log_root: &DirectoryPath,
    session: &SessionKey,
    cutoff: Timestamp,
) -> Result<usize> {
    // The first check takes no lock, so that it never blocks the writer of an active session.
    let logs = open_logs(&log_root.join(session).open()?)?;
    if !logs.into_iter().any(|(_, log)| is_expired(&log, cutoff).unwrap_or(false)) {
        return Ok(0);
    }
    let _lock = lock_log(data_directory, session, Duration::ZERO)?;
    let _append_lock = lock_appends(data_directory, session, Duration::ZERO)?;
    unmark_logged(data_directory, session)?;
    remove_logs(log_root, session, |log| is_expired(log, cutoff))
}

fn is_expired(log: &LogFile, cutoff: Timestamp) -> Result<bool> {
    let last_time = match log.find_last_event()? {
        Some(event) => Some(event.time),
        None => log.read_header()?.map(|header| header.time),
    };
    Ok(last_time.is_some_and(|time| time < cutoff))
}

//! Marks sessions as forgotten, and erases their logs. No process writes a log for a marked session.

use super::denials::remove_denials;
use super::directory::{REWRITE_LOCK_TIMEOUT, lock_appends};
use super::stored_log::StoredLog;
use crate::Result;
use crate::fs::{OpenMode, remove_file, write_atomically};
use crate::project::{Ancestor, DataDirectory, Project, SessionKey, list_ancestors};

const TOMBSTONE_FILE: &str = "forgotten";
const LOGGED_FILE: &str = "logged";

pub fn write_tombstone(data_directory: &DataDirectory, session: &SessionKey) -> Result<()> {
    let _lock = data_directory.lock_records()?;
    write_atomically(&data_directory.get_session_state_path(session).open_or_create()?, TOMBSTONE_FILE, b"", None)?;
    remove_denials(data_directory, session)
}

/// Whether `session` was forgotten, or is a subagent of a session that was.
pub fn is_forgotten(data_directory: &DataDirectory, session: &SessionKey) -> Result<bool> {
    for ancestor in list_ancestors(data_directory, session)? {
        if ancestor.is_owner && has_tombstone(data_directory, &ancestor.session_key)? {
            return Ok(true);
        }
    }
    has_tombstone(data_directory, session)
}

/// Whether `session` is `owner`, or a subagent that works for it.
pub fn is_owned_by(data_directory: &DataDirectory, session: &SessionKey, owner: &SessionKey) -> Result<bool> {
    let is_owner = |ancestor: &Ancestor| ancestor.is_owner && ancestor.session_key == *owner;
    Ok(session == owner || list_ancestors(data_directory, session)?.iter().any(is_owner))
}

pub fn has_forgotten_ancestor(data_directory: &DataDirectory, session: &SessionKey) -> Result<bool> {
    for ancestor in list_ancestors(data_directory, session)? {
        if has_tombstone(data_directory, &ancestor.session_key)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Removes a forgotten session's `log`. An appender in another process misses its file, and then finds the tombstone.
pub fn erase_log(data_directory: &DataDirectory, log: &StoredLog) -> Result<()> {
    let _lock = lock_appends(data_directory, &log.session, REWRITE_LOCK_TIMEOUT)?;
    log.remove_file()?;
    remove_denials(data_directory, &log.session)
}

/// Records that `session` has a log under `$DSH_HOME`, so that the removal of its directory can be detected.
pub fn mark_logged(data_directory: &DataDirectory, session: &SessionKey) -> Result<()> {
    data_directory
        .get_session_state_path(session)
        .open_or_create()?
        .open_file(LOGGED_FILE, OpenMode::ReadWrite)
        .map(drop)
}

pub(super) fn unmark_logged(data_directory: &DataDirectory, session: &SessionKey) -> Result<()> {
    remove_file(&data_directory.get_session_state_path(session).open_or_create()?, LOGGED_FILE)
}

/// Whether the user deleted the directory of the session's log, which an import must not reverse.
pub fn is_log_deleted(data_directory: &DataDirectory, project: &Project, session: &SessionKey) -> Result<bool> {
    Ok(has_state_file(data_directory, session, LOGGED_FILE)?
        && project.get_sessions_path().join(session).open_existing()?.is_none())
}

fn has_tombstone(data_directory: &DataDirectory, session: &SessionKey) -> Result<bool> {
    has_state_file(data_directory, session, TOMBSTONE_FILE)
}

fn has_state_file(data_directory: &DataDirectory, session: &SessionKey, name: &str) -> Result<bool> {
    match data_directory.get_session_state_path(session).open_existing()? {
        Some(directory) => Ok(directory.read_metadata(name)?.is_some()),
        None => Ok(false),
    }
}

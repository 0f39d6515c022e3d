//! Locates the logs of a project. Only files with a valid log header count as logs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::file::LogFile;
use super::stored_log::StoredLog;
use crate::Result;
use crate::config::{LogConfig, StorageLocation};
use crate::fs::{
    Directory, DirectoryPath, FileLock, OpenMode, ignore_not_found, read_json, remove_file, write_atomically,
    write_json,
};
use crate::project::{DataDirectory, Project, SessionKey, find_session_project, read_last_root};

/// How long an erasure waits for an appender's batch, or for another erasure.
pub const REWRITE_LOCK_TIMEOUT: Duration = Duration::from_secs(60);
/// Lists the work trees that hold logs of the project, of which its record has only the last.
const WORK_TREES_FILE: &str = "log-work-trees.json";

pub fn get_log_path(project: &Project, session: &SessionKey, config: &LogConfig) -> PathBuf {
    project.get_log_root(config.log_location).join(session).to_path_buf().join(&config.log_file)
}

/// Makes the caller the only writer of a session's log. The lock has its own file, since on Windows it blocks reads.
pub fn lock_log(data_directory: &DataDirectory, session: &SessionKey, timeout: Duration) -> Result<FileLock> {
    FileLock::acquire(&data_directory.get_session_state_path(session).open_or_create()?, "log.lock", timeout)
}

/// Excludes every other change to a session's log files. An appender holds it for one batch.
pub fn lock_appends(data_directory: &DataDirectory, session: &SessionKey, timeout: Duration) -> Result<FileLock> {
    FileLock::acquire(&data_directory.get_session_state_path(session).open_or_create()?, "append.lock", timeout)
}

/// Creates the directory of a session's log. In a work tree, it first makes git ignore the log root.
pub fn create_log_directory(project: &Project, session: &SessionKey, location: StorageLocation) -> Result<Directory> {
    let log_root = project.get_log_root(location);
    let directory = log_root.open_or_create()?;
    if log_root != project.get_sessions_path() && directory.read_metadata(".gitignore")?.is_none() {
        write_atomically(&directory, ".gitignore", b"*\n", None)?;
    }
    directory.create_subdirectory(session)
}

pub fn record_work_tree(data_directory: &DataDirectory, project: &Project) -> Result<()> {
    let Some(work_tree) = &project.work_tree else { return Ok(()) };
    if read_work_trees(project)?.contains(work_tree) {
        return Ok(());
    }
    let _lock = data_directory.lock_records()?;
    let mut work_trees = read_work_trees(project)?;
    work_trees.insert(work_tree.clone());
    write_json(&project.get_data_path(), WORK_TREES_FILE, &work_trees)
}

fn read_work_trees(project: &Project) -> Result<BTreeSet<PathBuf>> {
    Ok(read_json(&project.get_data_path(), WORK_TREES_FILE)?.unwrap_or_default())
}

/// Lists every file with log content of the sessions for which `is_included` holds, in every work tree of `project`.
pub fn list_stored_logs(
    data_directory: &DataDirectory,
    project: &Project,
    is_included: impl Fn(&SessionKey) -> Result<bool>,
) -> Result<Vec<StoredLog>> {
    let mut work_trees = read_work_trees(project)?;
    work_trees.extend(project.work_tree.clone().into_iter().chain(read_last_root(project)?));
    let mut log_roots = vec![project.get_sessions_path()];
    let mut located_project = project.clone();
    for work_tree in work_trees {
        located_project.work_tree = Some(work_tree);
        log_roots.extend(located_project.get_work_tree_log_root());
    }
    let mut logs = Vec::new();
    for log_root in log_roots {
        for session in list_sessions(data_directory, project, &log_root)? {
            if is_included(&session)? {
                logs.extend(list_session_files(&log_root, &session)?);
            }
        }
    }
    logs.sort_by_cached_key(StoredLog::get_path);
    Ok(logs)
}

pub(super) fn list_session_files(log_root: &DirectoryPath, session: &SessionKey) -> Result<Vec<StoredLog>> {
    let mut logs = Vec::new();
    let Some(parent) = log_root.open_existing()? else { return Ok(logs) };
    if !parent.read_metadata(session)?.is_some_and(|metadata| metadata.is_dir()) {
        return Ok(logs);
    }
    let directory = parent.open_subdirectory(session)?;
    for name in directory.list_names()? {
        let is_file = directory.read_metadata(&name)?.is_some_and(|metadata| metadata.is_file());
        let log = StoredLog::new(log_root, session, name);
        if is_file && ignore_not_found(log.has_log_content())? == Some(true) {
            logs.push(log);
        }
    }
    Ok(logs)
}

/// The sessions with a directory in `log_root`. In a work tree only registered ones count, so a clone supplies none.
pub fn list_sessions(
    data_directory: &DataDirectory,
    project: &Project,
    log_root: &DirectoryPath,
) -> Result<Vec<SessionKey>> {
    let is_in_work_tree = *log_root != project.get_sessions_path();
    let directory = if is_in_work_tree { log_root.open().ok() } else { log_root.open_existing()? };
    let Some(directory) = directory else { return Ok(Vec::new()) };
    let is_registered = |session: &SessionKey| {
        find_session_project(data_directory, session).is_ok_and(|found| found.as_ref() == Some(project))
    };
    let mut sessions: Vec<_> = directory.list_names()?.into_iter().map(SessionKey::from_directory_name).collect();
    sessions.retain(|session| !session.as_str().starts_with('.') && (!is_in_work_tree || is_registered(session)));
    Ok(sessions)
}

/// Opens the logs in a session's `directory`, whatever `logFile` was when they were written.
pub fn open_logs(directory: &Directory) -> Result<Vec<(String, LogFile)>> {
    let mut logs = Vec::new();
    for name in directory.list_names()? {
        if let Ok(log) = LogFile::open(directory, &name, OpenMode::Read)
            && let Ok(Some(_)) = log.read_header()
        {
            logs.push((name, log));
        }
    }
    Ok(logs)
}

/// Removes the logs of `session` for which `should_remove` holds, and returns their number.
pub(super) fn remove_logs(
    log_root: &DirectoryPath,
    session: &SessionKey,
    should_remove: impl Fn(&LogFile) -> Result<bool>,
) -> Result<usize> {
    let Some(log_root) = log_root.open_existing()? else { return Ok(0) };
    let directory = log_root.open_subdirectory(session)?;
    let mut removed_count = 0;
    for (name, log) in open_logs(&directory)? {
        if should_remove(&log)? {
            drop(log);
            remove_file(&directory, &name)?;
            removed_count += 1;
        }
    }
    directory.sync_entries()?;
    drop(directory);
    log_root.remove_if_empty(session.as_str());
    Ok(removed_count)
}

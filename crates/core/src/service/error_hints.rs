//! Finds the failures since a session's last step, and what resolved them before.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;

use super::engine::Engine;
use super::search_projects::open_index;
use super::session::Session;
use super::session_state::{SessionStart, SessionState};
use super::workspace::Workspace;
use crate::Result;
use crate::fs::{OpenMode, ignore_not_found, read_json, write_json};
use crate::hints::{Case, CaseStore, Failure, Hint, select_hint};
use crate::log::file::LogFile;
use crate::project::Project;
use crate::prompt::Notice;
use crate::prompt::error_hint::format_hint;
use crate::search::events::{BATCH_BYTES, LogEvent, LogPosition, read_events};
use crate::search::{LogEntry, ProjectIndex};

/// Holds the signatures of the hints that a session received, and no text.
const GIVEN_HINTS_FILE: &str = "hints.json";
const MAX_CACHED_PROJECTS: usize = 4;

/// The hint for the last new failure that has one, with the signature of its error.
pub(super) fn create_hint(workspace: &Workspace, state: &SessionState) -> Result<Option<(Notice, u64)>> {
    let (Some(project), Some(own)) = (&workspace.project, &workspace.session) else { return Ok(None) };
    if state.hints.lock().checked.is_none() {
        let given = read_given_hints(state)?;
        state.hints.lock().given = given;
        let index = open_index(workspace, project)?;
        let (engine, project) = (workspace.engine.clone(), project.clone());
        workspace.engine.workers.spawn_job(move || update_store(&open_store(&engine, &project), &index));
    }
    for failure in read_new_failures(workspace, state)?.into_iter().rev() {
        let signature = failure.signature.hash;
        if state.hints.lock().given.contains(&signature) {
            continue;
        }
        let index = open_index(workspace, project)?;
        let store = open_store(&workspace.engine, project);
        let hint = select_current_hint(&failure, store.find_cases(&index, signature, &own.session_key)?);
        workspace.engine.workers.spawn_job(move || update_store(&store, &index));
        if let Some(hint) = hint {
            return Ok(Some((format_hint(&hint, &workspace.config.recall_tool_name, Timestamp::now()), signature)));
        }
    }
    Ok(None)
}

/// Whether [`create_hint`] would find no new failure. It accesses no file.
pub(super) fn has_checked_all_results(state: &SessionState) -> bool {
    let revision = state.get_log().and_then(|log| log.get_failure_revision());
    revision.is_some() && revision == state.hints.lock().checked_revision
}

/// Persists `signature` in the background, so that the hint is not repeated after a restart.
pub(super) fn record_given_hint(Session { engine, state }: &Session, signature: u64) {
    state.hints.lock().given.insert(signature);
    let state = state.clone();
    engine.workers.spawn_job(move || {
        let data_directory = &state.context.data_directory;
        let Ok(_lock) = data_directory.lock_records() else { return };
        let given = state.hints.lock().given.clone();
        let _ =
            write_json(&data_directory.get_session_state_path(&state.context.session_key), GIVEN_HINTS_FILE, &given);
    });
}

/// A new fork has its parent's hints in its conversation.
fn read_given_hints(state: &SessionState) -> Result<BTreeSet<u64>> {
    let context = &state.context;
    let parent = context.header.get_parent_key().filter(|_| state.inherits_prompt());
    let directory = context.data_directory.get_session_state_path(parent.as_ref().unwrap_or(&context.session_key));
    Ok(read_json(&directory, GIVEN_HINTS_FILE)?.unwrap_or_default())
}

/// Reads the log, not the tool results, so that a hint quotes only redacted text.
fn read_new_failures(workspace: &Workspace, state: &SessionState) -> Result<Vec<Failure>> {
    workspace.engine.flush_logs();
    state.hints.lock().checked_revision = state.get_log().and_then(|log| log.get_failure_revision());
    let paths = workspace.require_session()?;
    let config = workspace.engine.get_log_config()?;
    let directory = paths.project.get_log_root(config.log_location).join(&paths.session_key);
    let file = directory.open().and_then(|directory| LogFile::open(&directory, &config.log_file, OpenMode::Read));
    let Some(mut file) = ignore_not_found(file)? else {
        state.hints.lock().checked = Some((None, 0));
        return Ok(Vec::new());
    };
    let header = file.read_header()?;
    let end_offset = file.find_complete_length()?;
    let checked = state.hints.lock().checked.replace((header.clone(), end_offset));
    let offset = match checked {
        Some((None, _)) => 0,
        None if state.start == SessionStart::Created => 0,
        Some((checked_header, offset)) if checked_header == header => offset,
        // In a resumed session, or after a rewrite of the log, no failure is new.
        _ => end_offset,
    };
    let mut failures = Vec::new();
    let mut position = LogPosition { offset, line: 1 };
    while position.offset < end_offset {
        let visit = |event: &LogEvent| failures.extend(Failure::from_event(event));
        position = read_events(&mut file, position, end_offset, BATCH_BYTES, visit)?.end;
    }
    Ok(failures)
}

/// Skips the cases of a log that another program has edited or removed since it was scanned.
fn select_current_hint(failure: &Failure, mut cases: Vec<(Arc<LogEntry>, Case)>) -> Option<Hint> {
    loop {
        let hint = select_hint(failure, cases.clone())?;
        if hint.log.read_version() == Some(hint.log.version) {
            return Some(hint);
        }
        cases.retain(|(log, _)| log.session != hint.log.session);
    }
}

fn update_store(store: &CaseStore, index: &ProjectIndex) {
    if let Ok(logs) = index.list_logs() {
        store.update_cases(&logs);
    }
}

fn open_store(engine: &Engine, project: &Project) -> Arc<CaseStore> {
    let mut stores = engine.case_stores.lock();
    let cached = stores.iter().position(|store| store.project == *project).map(|index| stores.remove(index));
    let store = cached.unwrap_or_else(|| CaseStore::open(project.clone()).into());
    stores.insert(0, store.clone());
    stores.truncate(MAX_CACHED_PROJECTS);
    store
}

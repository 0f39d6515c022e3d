//! Erases a session's log, and stops recording it.

use std::path::PathBuf;

use serde::Serialize;

use super::redact_logs::{erase_search_data, rewrite_logs};
use super::workspace::Workspace;
use crate::config::MAX_SCOPE_ENTRIES;
use crate::erasure::{EraseMode, record_session};
use crate::fs::{WalkOptions, walk_directory};
use crate::log::directory::{list_sessions, list_stored_logs};
use crate::log::rewrite::plan_summary_removal;
use crate::log::stored_log::StoredLog;
use crate::log::tombstone::{erase_log, is_forgotten, is_owned_by, write_tombstone};
use crate::project::{Project, SessionKey, find_session_project, list_ancestors, strip_id_prefix};
use crate::{ArgumentProblem, Error, Result};

const MIN_PREFIX_BYTES: usize = 4;
/// The kinds of section that a session has before its first message.
const PREAMBLE_KINDS: [&str; 5] = ["log", "mark", "command", "command-end", "plan-mode"];

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ForgottenSession {
    pub session: SessionKey,
    pub status: ForgetStatus,
    /// Includes the logs of its subagents.
    pub logs: Vec<PathBuf>,
    /// The real paths of its session notes, which stay.
    pub notes: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ForgetStatus {
    Forgotten,
    AlreadyForgotten,
    /// The session has no conversation yet. Nothing changes, and it is still recorded.
    Empty,
}

/// `id` is a session's id or a unique prefix of it, and `None` stands for the workspace's own session.
pub fn forget_session(workspace: &Workspace, id: Option<&str>, mode: EraseMode) -> Result<ForgottenSession> {
    let engine = &workspace.engine;
    let data_directory = &engine.data_directory;
    let (project, session) = resolve_session(workspace, id)?;
    engine.flush_logs();
    let logs = list_stored_logs(data_directory, &project, |other| is_owned_by(data_directory, other, &session))?;
    let status = if logs.is_empty() && is_forgotten(data_directory, &session)? {
        ForgetStatus::AlreadyForgotten
    } else if is_empty_session(workspace, &session, &logs)? {
        return Ok(ForgottenSession { session, status: ForgetStatus::Empty, logs: Vec::new(), notes: Vec::new() });
    } else {
        ForgetStatus::Forgotten
    };
    if mode == EraseMode::Apply {
        write_tombstone(data_directory, &session)?;
        record_session(data_directory)?;
        erase_session(workspace, &project, &session)?;
    }
    let notes = list_session_notes(&project, &session)?;
    Ok(ForgottenSession { session, status, logs: logs.iter().map(StoredLog::get_path).collect(), notes })
}

fn erase_session(workspace: &Workspace, project: &Project, session: &SessionKey) -> Result<()> {
    let engine = &workspace.engine;
    let data_directory = &engine.data_directory;
    for state in engine.list_sessions() {
        if let Some(log) = state.get_log()
            && is_forgotten(data_directory, &state.context.session_key)?
        {
            log.disable_log();
        }
    }
    // Listed after the tombstone is written, since until then a subagent could create a log.
    let mut erased_sessions = vec![session.clone()];
    for log in list_stored_logs(data_directory, project, |other| is_owned_by(data_directory, other, session))? {
        erase_log(data_directory, &log)?;
        erased_sessions.push(log.session);
    }
    erase_search_data(project, &erased_sessions)?;
    let is_descendant = |other: &SessionKey| {
        Ok(list_ancestors(data_directory, other)?.iter().any(|ancestor| ancestor.session_key == *session))
    };
    let fork_logs = list_stored_logs(data_directory, project, is_descendant)?;
    rewrite_logs(engine, project, &fork_logs, EraseMode::Apply, plan_summary_removal).map(drop)
}

fn resolve_session(workspace: &Workspace, id: Option<&str>) -> Result<(Project, SessionKey)> {
    let Some(id) = id else {
        let paths = workspace.require_session()?;
        return Ok((paths.project.clone(), paths.session_key.clone()));
    };
    let data_directory = &workspace.engine.data_directory;
    let exact_key = SessionKey::from_id(id);
    if let Some(project) = find_session_project(data_directory, &exact_key)? {
        return Ok((workspace.project.clone().filter(|own| *own == project).unwrap_or(project), exact_key));
    }
    let mut matches = Vec::new();
    if let Some(project) = &workspace.project {
        let is_long_enough = strip_id_prefix(id).len() >= MIN_PREFIX_BYTES;
        let is_match = |key: &SessionKey| key.as_str() == id || is_long_enough && key.has_prefix(id);
        for log_root in project.list_log_roots() {
            matches.extend(list_sessions(data_directory, project, &log_root)?.into_iter().filter(is_match));
        }
        matches.sort();
        matches.dedup();
        if let [session] = &matches[..] {
            return Ok((project.clone(), session.clone()));
        }
    }
    let reason = match matches.len() {
        0 => ArgumentProblem::UnknownSessionPrefix { min_prefix_bytes: MIN_PREFIX_BYTES },
        match_count => {
            let examples = matches.iter().take(2).map(SessionKey::to_string).collect();
            ArgumentProblem::AmbiguousSession { match_count, examples }
        }
    };
    Err(Error::invalid_argument("session", reason))
}

/// Whether the logs are complete and hold no conversation.
fn is_empty_session(workspace: &Workspace, session: &SessionKey, logs: &[StoredLog]) -> Result<bool> {
    let live_log = workspace.engine.find_session(session).and_then(|state| state.get_log());
    let mut is_empty = !logs.is_empty() && live_log.is_some_and(|log| !log.is_missing_events() && !log.is_disabled());
    for log in logs {
        if is_empty {
            log.visit_sections(|section| {
                let is_before_first_turn = section.header.as_ref().is_some_and(|header| header.turn == 0);
                is_empty &= is_before_first_turn && PREAMBLE_KINDS.contains(&section.get_kind());
            })?;
        }
    }
    Ok(is_empty)
}

fn list_session_notes(project: &Project, session: &SessionKey) -> Result<Vec<PathBuf>> {
    let Some(directory) = project.get_session_notes_path(session).open_existing()? else { return Ok(Vec::new()) };
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let files = walk_directory(&directory, options)?.entries.into_iter().filter(|entry| entry.metadata.is_file());
    Ok(files.map(|entry| directory.path().join(entry.path)).collect())
}

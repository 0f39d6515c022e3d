//! Lists the session notes of a project for the user, including those of forgotten sessions.

use std::cmp::Reverse;

use serde::Serialize;

use super::note_overview::{NoteSummary, describe_scope};
use super::session_lookup::select_session_notes;
use super::workspace::Workspace;
use crate::Result;
use crate::log::directory::list_sessions;
use crate::log::title::read_title;
use crate::notes::Scope;
use crate::project::SessionKey;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SessionNotesPage {
    /// The session that last added or replaced a note comes first.
    pub sessions: Vec<SessionNotes>,
    pub has_more: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionNotes {
    pub session: SessionKey,
    pub title: Option<String>,
    pub notes: Vec<NoteSummary>,
}

/// `limit` is the maximum number of sessions.
pub fn list_session_notes(workspace: &Workspace, limit: usize) -> Result<SessionNotesPage> {
    let mut page = SessionNotesPage::default();
    let Some(project) = &workspace.project else { return Ok(page) };
    let data_directory = &workspace.engine.data_directory;
    let mut candidates = Vec::new();
    for session in list_sessions(data_directory, project, &project.get_sessions_path())? {
        // The error of fs-err would allocate a message for each session without notes.
        if let Ok(metadata) = project.get_session_notes_path(&session).to_path_buf().metadata() {
            candidates.push((Reverse(metadata.modified().ok()), session));
        }
    }
    candidates.sort_unstable();
    for (_, session) in candidates {
        let empty_workspace = Workspace::new(workspace.engine.clone(), workspace.config.clone(), "");
        let (scope, _) = describe_scope(&select_session_notes(empty_workspace, session.as_str())?, Scope::Session);
        if scope.notes.is_empty() {
            continue;
        }
        if page.sessions.len() == limit {
            page.has_more = true;
            break;
        }
        page.sessions.push(SessionNotes { title: read_title(data_directory, &session), session, notes: scope.notes });
    }
    Ok(page)
}

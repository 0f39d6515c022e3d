//! Finds a stored session in any project, for a caller that is not that session.

use super::engine::Engine;
use super::workspace::Workspace;
use crate::Result;
use crate::fs::validate_file_name;
use crate::project::{SessionKey, SessionPaths, locate_work_tree, read_session_record};

/// `id` is a session's id or its key. Returns `None` if the session is not registered.
pub fn find_session_paths(engine: &Engine, id: &str) -> Result<Option<SessionPaths>> {
    let data_directory = &engine.data_directory;
    let encoded_key = validate_file_name(id).is_ok().then(|| SessionKey::from_directory_name(id.into()));
    for session_key in [SessionKey::from_id(id)].into_iter().chain(encoded_key) {
        if let Some(record) = read_session_record(data_directory, &session_key)? {
            let project = locate_work_tree(data_directory, data_directory.get_project(&record.project))?;
            return Ok(Some(SessionPaths { project, session_key, notes_owner: record.notes_owner }));
        }
    }
    Ok(None)
}

/// Makes `/memories/session` refer to the notes of the session `id`, if that is registered.
pub fn select_session_notes(mut workspace: Workspace, id: &str) -> Result<Workspace> {
    if let Some(paths) = find_session_paths(&workspace.engine, id)? {
        workspace.notes.add_session_scope(&paths);
        workspace.session = Some(paths);
    }
    Ok(workspace)
}

/// A session is otherwise registered at its first message, so a workspace that was just opened would have no project.
pub fn register_open_sessions(engine: &Engine) {
    for state in engine.list_sessions() {
        // The session's own first operation reports a failure.
        let _ = state.context.register_session();
    }
}

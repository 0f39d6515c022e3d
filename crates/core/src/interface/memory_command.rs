//! `/memory`: the user's access to the notes, with no model turn.

use serde::Serialize;

pub use super::memory_request::{MemoryRequest, parse_path, parse_request};
use super::reply::Reply;
use crate::notes::NotePath;
use crate::project::ProjectMessage;
use crate::render::Audience;
use crate::render::user::{
    forget_note as forget_text, history as history_text, note_import as import_text, notes as notes_text,
    projects as projects_text,
};
use crate::service::forget_note::{ForgottenNotes, forget_note};
use crate::service::history::{HistoryPage, HistoryRequest, list_changes};
use crate::service::note_import::{ImportMode, ImportedNotes, NoteImport, import_notes};
use crate::service::note_overview::{NoteOverview, describe_notes};
use crate::service::notes::{AddedLine, NoteOrListing, add_line, path_exists, read_path, suggest_path};
use crate::service::projects::{
    ProjectAssignment, ProjectSummary, attach_project, detach_project, list_projects, take_project_message,
};
use crate::service::undo::{RevertedCommand, redo_change, undo_change};
use crate::service::{Workspace, prompt};
use crate::{Error, NoteError, Result};

pub const HINT: &str = "show PATH | add TEXT | history | undo | redo | forget PATH | import PATH | help";

#[derive(Serialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum MemoryResponse {
    Overview {
        #[serde(flatten)]
        overview: Box<NoteOverview>,
        project: Option<String>,
        message: Option<ProjectMessage>,
    },
    Show(NoteOrListing),
    Add(AddedLine),
    History {
        #[serde(flatten)]
        page: HistoryPage,
        current_session: Option<String>,
    },
    Undo(RevertedCommand),
    Redo(RevertedCommand),
    Forget(ForgottenNotes),
    Import(ImportedNotes),
    Reload,
    Detach(ProjectAssignment),
    Attach(ProjectAssignment),
    Projects {
        projects: Vec<ProjectSummary>,
        current_project: Option<String>,
    },
    Help,
}

pub fn run_command(workspace: &Workspace, input: &str, audience: Audience) -> Reply {
    let response = parse_request(workspace, input).and_then(|request| execute_request(workspace, request));
    Reply::for_user(response.map(|response| format_response(&response, audience)), audience)
}

pub fn execute_request(workspace: &Workspace, request: MemoryRequest) -> Result<MemoryResponse> {
    let current_project = workspace.project.as_ref().map(|project| project.name.clone());
    Ok(match request {
        MemoryRequest::Overview => MemoryResponse::Overview {
            overview: describe_notes(workspace).into(),
            project: current_project,
            message: take_project_message(workspace),
        },
        MemoryRequest::Show { path } => {
            MemoryResponse::Show(add_suggestion(workspace, &path, read_path(workspace, &path))?)
        }
        MemoryRequest::Add { path, line, credential_policy } => {
            MemoryResponse::Add(add_line(workspace, &path, &line, credential_policy)?)
        }
        MemoryRequest::History { path } => {
            let current_session = workspace.session.as_ref().map(|paths| paths.session_key.to_string());
            MemoryResponse::History { page: list_recent_changes(workspace, path)?, current_session }
        }
        MemoryRequest::Undo { path: Some(path) } => {
            MemoryResponse::Undo(add_suggestion(workspace, &path, undo_change(workspace, Some(&path)))?)
        }
        MemoryRequest::Undo { path: None } => MemoryResponse::Undo(undo_change(workspace, None)?),
        MemoryRequest::Redo => MemoryResponse::Redo(redo_change(workspace)?),
        MemoryRequest::Forget { path, mode } => {
            MemoryResponse::Forget(add_suggestion(workspace, &path, forget_note(workspace, path.clone(), mode))?)
        }
        MemoryRequest::Import { scope, source } => {
            let request = NoteImport { scope, source: &source, mode: ImportMode::Apply, filter: &|_, _| true };
            MemoryResponse::Import(import_notes(workspace, &request)?)
        }
        MemoryRequest::Reload => prompt::reload_notes(workspace).map(|()| MemoryResponse::Reload)?,
        MemoryRequest::Detach => MemoryResponse::Detach(detach_project(workspace)?),
        MemoryRequest::Attach { project: Some(project) } => {
            MemoryResponse::Attach(attach_project(workspace, &project)?)
        }
        MemoryRequest::Attach { project: None } => {
            MemoryResponse::Projects { projects: list_projects(&workspace.engine)?, current_project }
        }
        MemoryRequest::Help => MemoryResponse::Help,
    })
}

pub fn format_response(response: &MemoryResponse, audience: Audience) -> String {
    match response {
        MemoryResponse::Overview { overview, project, message } => {
            let mut text = notes_text::format_overview(overview, project.as_deref(), audience);
            text.extend(
                message
                    .iter()
                    .map(|message| format!("\n\n{}", projects_text::format_project_message(message, audience))),
            );
            text
        }
        MemoryResponse::Show(content) => notes_text::format_content(content, audience),
        MemoryResponse::Add(line) => notes_text::format_added_line(line, audience),
        MemoryResponse::History { page, current_session } => {
            history_text::format_history(page, current_session.as_deref(), audience)
        }
        MemoryResponse::Undo(command) => history_text::format_undo(command, audience),
        MemoryResponse::Redo(command) => history_text::format_redo(command, audience),
        MemoryResponse::Forget(notes) => forget_text::format_forgotten_notes(notes, audience),
        MemoryResponse::Import(notes) => import_text::format_imported_notes(notes, audience),
        MemoryResponse::Reload => notes_text::format_reload(audience),
        MemoryResponse::Detach(assignment) => projects_text::format_detachment(assignment, audience),
        MemoryResponse::Attach(assignment) => projects_text::format_attachment(assignment, audience),
        MemoryResponse::Projects { projects, current_project } => {
            projects_text::format_projects(projects, current_project.as_deref(), audience)
        }
        MemoryResponse::Help => notes_text::format_usage(audience),
    }
}

fn list_recent_changes(workspace: &Workspace, path: Option<NotePath>) -> Result<HistoryPage> {
    let request = HistoryRequest { path, skip: 0, limit: 10, context_lines: 1, max_diff_bytes: 2_000 };
    let page = list_changes(workspace, &request)?;
    match &request.path {
        Some(path) if page.changes.is_empty() && page.damaged_count == 0 && !path_exists(workspace, path) => {
            add_suggestion(workspace, path, Err(NoteError::NotFound { path: path.into() }.into()))
        }
        _ => Ok(page),
    }
}

/// If `result` failed because `path` does not exist, names a note that the user may have meant.
fn add_suggestion<T>(workspace: &Workspace, path: &NotePath, result: Result<T>) -> Result<T> {
    if matches!(result, Err(Error::Note(NoteError::NotFound { .. } | NoteError::NothingToUndo)))
        && !path_exists(workspace, path)
        && let Some(suggestion) = suggest_path(workspace, path)
    {
        return Err(NoteError::MisspelledPath { path: path.into(), suggestion: suggestion.to_string() }.into());
    }
    result
}

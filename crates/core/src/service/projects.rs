//! Lists projects, and moves a directory from one project to another.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::engine::Engine;
use super::select_project::select_project;
use super::working_directory::WorkingDirectory;
use super::workspace::Workspace;
use crate::project::{Project, ProjectMessage, ProjectResolver, read_last_root, read_last_use_time, take_message};
use crate::{Error, ErrorKind, NoteError, Result};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProjectSummary {
    /// The name of its data directory.
    pub id: String,
    /// Where it was last used.
    pub directory: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectAssignment {
    pub directory: PathBuf,
    pub project: String,
    /// It keeps its notes and logs.
    pub previous_project: Option<String>,
}

/// The project that was used last comes first.
pub fn list_projects(engine: &Engine) -> Result<Vec<ProjectSummary>> {
    let mut projects = engine.data_directory.list_projects()?;
    projects.sort_by_cached_key(|project| Reverse(read_last_use_time(project)));
    let mut summaries = Vec::new();
    for project in projects {
        if let Ok(Some(root)) = read_last_root(&project) {
            summaries.push(ProjectSummary { id: project.name, directory: root.display().to_string() });
        }
    }
    Ok(summaries)
}

/// What the user has not yet been told about the project of this directory. Each message is returned once.
pub fn take_project_message(workspace: &Workspace) -> Option<ProjectMessage> {
    take_message(workspace.project.as_ref()?).ok()?
}

/// Gives the workspace's directory an empty project of its own.
pub fn detach_project(workspace: &Workspace) -> Result<ProjectAssignment> {
    assign_project(workspace, None)
}

/// `selector` is the name of a project, with or without its id, or one of its directories.
pub fn attach_project(workspace: &Workspace, selector: &str) -> Result<ProjectAssignment> {
    let create_error = || NoteError::UnknownProject { name: selector.into() };
    let directory = resolve_user_path(workspace, Path::new(selector));
    let is_path = selector.contains(['/', '\\']) || selector == "..";
    let empty_workspace = Workspace::new(workspace.engine.clone(), workspace.config.clone(), &workspace.notes.author);
    let selected = match select_project(empty_workspace, if is_path { &directory } else { Path::new(selector) }) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => return Err(create_error().into()),
        result => result?,
    };
    assign_project(workspace, Some(selected.project.ok_or_else(create_error)?))
}

/// Expands a leading `~`, and resolves a relative `path` against the workspace's directory.
pub(super) fn resolve_user_path(workspace: &Workspace, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), workspace.engine.data_directory.get_user_home()) {
        (Ok(relative_path), Some(user_home)) => user_home.join(relative_path),
        _ => workspace.directory.clone().unwrap_or_default().join(path),
    }
}

fn assign_project(workspace: &Workspace, target: Option<Project>) -> Result<ProjectAssignment> {
    let directory = workspace.directory.as_ref().ok_or(Error::SessionRequired)?;
    let data_directory = &workspace.engine.data_directory;
    let _lock = data_directory.lock_records()?;
    workspace.notes.cancellation.commit()?;
    let resolver = ProjectResolver::new(data_directory, directory);
    let previous_project = resolver.find_project()?;
    // The user has decided, so a pending message is obsolete.
    previous_project.as_ref().map(take_message).transpose()?;
    let project = resolver.reassign_project(target)?;
    if let Some(state) = &workspace.live_session {
        let has_moved = state.working_directory.lock().is_some();
        if has_moved {
            *state.working_directory.lock() = Some(WorkingDirectory::new(directory.clone()).into());
        } else {
            state.context.assign_project(project.clone())?;
        }
    }
    Ok(ProjectAssignment {
        directory: project.work_tree.unwrap_or_else(|| directory.clone()),
        project: project.name,
        previous_project: previous_project.map(|project| project.name),
    })
}

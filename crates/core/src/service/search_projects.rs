//! Selects the projects that a search or a listing covers, and opens their indexes.

use std::sync::Arc;

use super::workspace::Workspace;
use crate::project::{Project, locate_work_tree};
use crate::search::ProjectIndex;
use crate::{Error, Result};

/// Who asks. An agent needs `crossProjectRecall` to leave its project.
#[derive(Clone, Copy, PartialEq)]
pub enum Requester {
    Agent,
    User,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ProjectSelection {
    #[default]
    Current,
    /// The name of a project's data directory, with or without its id.
    Named(String),
    All,
}

/// Also keeps the index up to date in the background for a while. It waits for nothing.
pub fn open_index(workspace: &Workspace, project: &Project) -> Result<Arc<ProjectIndex>> {
    let engine = &workspace.engine;
    Ok(engine.searcher.open_project(&engine.data_directory, project, &engine.get_log_config()?.log_file))
}

/// Flushes this process's logs first, so that the indexes cover the last event.
pub(super) fn open_selected_indexes(
    workspace: &Workspace,
    selection: &ProjectSelection,
    requester: Requester,
) -> Result<Vec<Arc<ProjectIndex>>> {
    workspace.engine.flush_logs();
    let projects = match selection {
        ProjectSelection::Current => workspace.project.iter().cloned().collect(),
        // The check precedes the lookup, so that the error does not reveal which projects exist.
        _ if requester == Requester::Agent && !workspace.config.cross_project_recall => {
            match (selection, &workspace.project) {
                (ProjectSelection::Named(name), Some(project)) if has_name(project, name) => vec![project.clone()],
                _ => {
                    let reason = "other projects are closed to agents unless the user sets crossProjectRecall; omit it";
                    return Err(Error::malformed_argument("project", reason));
                }
            }
        }
        ProjectSelection::Named(name) => find_projects(workspace, Some(name))?,
        ProjectSelection::All => find_projects(workspace, None)?,
    };
    projects.iter().map(|project| open_index(workspace, project)).collect()
}

/// All projects if `name` is `None`. Projects whose directories have the same name are all selected.
fn find_projects(workspace: &Workspace, name: Option<&str>) -> Result<Vec<Project>> {
    let data_directory = &workspace.engine.data_directory;
    let mut projects = Vec::new();
    for project in data_directory.list_projects()? {
        if name.is_none_or(|name| has_name(&project, name)) {
            projects.push(match workspace.project.as_ref().filter(|current| **current == project) {
                Some(current) => current.clone(),
                None => locate_work_tree(data_directory, project.clone()).unwrap_or(project),
            });
        }
    }
    match name {
        Some(name) if projects.is_empty() => Err(Error::ProjectNotFound { name: name.into() }),
        _ => Ok(projects),
    }
}

fn has_name(project: &Project, name: &str) -> bool {
    let name = name.to_lowercase();
    let full_name = project.name.to_lowercase();
    full_name == name || full_name.rsplit_once('-').is_some_and(|(stem, _)| stem == name)
}

//! Resolves the value of `--project`.

use std::path::Path;

use super::workspace::Workspace;
use crate::{ArgumentProblem, Error, Result};

/// `selector` is a directory, or the name of a project with or without its id. Writes nothing.
pub fn select_project(workspace: Workspace, selector: &Path) -> Result<Workspace> {
    if selector.is_dir() {
        return workspace.find_project(&dunce::canonicalize(selector)?);
    }
    let name = selector.to_string_lossy();
    let mut projects = workspace.engine.data_directory.list_projects()?;
    projects.retain(|project| project.name == name || project.name == format!("{name}-{}", project.get_id()));
    match &projects[..] {
        [project] => workspace.select_project(&project.name),
        // A directory that no longer exists may still identify a project.
        [] => match workspace.find_project(&std::path::absolute(selector)?)? {
            workspace if workspace.project.is_some() && selector.is_absolute() => Ok(workspace),
            _ => Err(Error::invalid_argument("--project", ArgumentProblem::UnknownProject { name: name.to_string() })),
        },
        _ => {
            let candidates = projects.iter().map(|project| project.name.clone()).collect();
            Err(Error::invalid_argument(
                "--project",
                ArgumentProblem::AmbiguousProject { name: name.to_string(), candidates },
            ))
        }
    }
}

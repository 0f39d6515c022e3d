//! Indexes the logs that an import or a restore wrote, so that the next search does not wait for them.

use super::search_projects::open_index;
use super::workspace::Workspace;
use crate::Result;
use crate::project::Project;
use crate::task::{Progress, ProgressListener, Stage};

pub fn update_indexes(workspace: &Workspace, projects: &[Project], listener: ProgressListener) -> Result<()> {
    for (completed, project) in (0..).zip(projects) {
        listener(Progress { stage: Stage::Indexing, completed, total: projects.len() as u64 });
        open_index(workspace, project)?.update_index(&workspace.notes.cancellation)?;
    }
    Ok(())
}

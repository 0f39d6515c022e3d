//! Exports the home to an archive, and restores one.

use std::path::Path;

use super::index_update::update_indexes;
use super::workspace::Workspace;
use crate::archive::{self, ExistingFile, ExportReport, ExportRequest, RestoreReport, RestoreRequest};
use crate::task::ProgressListener;
use crate::{Error, Result};

/// If `workspace` has a project, the archive has only that project.
pub fn export_archive(
    workspace: &Workspace,
    path: &Path,
    existing_file: ExistingFile,
    listener: ProgressListener,
) -> Result<ExportReport> {
    if let (None, Some(directory)) = (&workspace.project, &workspace.directory) {
        return Err(Error::ProjectNotFound { name: directory.display().to_string() });
    }
    workspace.engine.flush_logs();
    let request = ExportRequest { path, project: workspace.project.as_ref(), existing_file };
    archive::export_archive(&workspace.engine.data_directory, &request, listener)
}

pub fn restore_archive(workspace: &Workspace, path: &Path, listener: ProgressListener) -> Result<RestoreReport> {
    let log_config = workspace.engine.get_log_config()?;
    let request = RestoreRequest { path, log_config: &log_config, repo_location: workspace.config.repo_location };
    let report = archive::restore_archive(&workspace.engine.data_directory, &request, listener)?;
    update_indexes(workspace, &report.changed_projects, listener)?;
    Ok(report)
}

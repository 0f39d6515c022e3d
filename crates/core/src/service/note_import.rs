//! Imports Markdown files as notes.

use std::path::Path;

use serde::Serialize;

use super::note_overview::{BudgetUsage, find_exceeded_budget};
use super::projects::resolve_user_path;
use super::workspace::Workspace;
use crate::Result;
use crate::notes::Scope;
pub use crate::notes::import::{ImportFilter, ImportMode};
use crate::notes::import::{ImportOptions, ImportReport, import_files};
use crate::notes::import_source::open_source;
use crate::project::ProjectResolver;

pub struct NoteImport<'a> {
    pub scope: Scope,
    /// A file or a directory. It may start with `~`, or be relative to the workspace's directory.
    pub source: &'a Path,
    pub mode: ImportMode,
    pub filter: ImportFilter<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportedNotes {
    pub scope: Scope,
    pub report: ImportReport,
    pub exceeded_budget: Option<BudgetUsage>,
}

pub fn import_notes(
    workspace: &Workspace,
    &NoteImport { scope, source, mode, filter }: &NoteImport,
) -> Result<ImportedNotes> {
    workspace.check_scope(scope)?;
    let source_path = resolve_user_path(workspace, source);
    let source_project = ProjectResolver::new(&workspace.engine.data_directory, &source_path).find_project()?;
    let project_notes = source_project
        .filter(|project| Some(project) != workspace.project.as_ref())
        .and_then(|project| project.get_notes_path(crate::config::StorageLocation::Home));
    let source = open_source(&source_path, project_notes.map(|path| path.to_path_buf()))?;
    let options = ImportOptions { scope, max_bytes: workspace.config.max_write_bytes, mode, filter };
    let report = import_files(&workspace.notes, source, &options)?;
    Ok(ImportedNotes { scope, exceeded_budget: find_exceeded_budget(workspace, report.imported.iter()), report })
}

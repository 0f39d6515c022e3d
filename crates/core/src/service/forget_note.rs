//! Erases a note, or the notes of a directory, with every copy: history, backups and logged lines.

use std::collections::HashSet;

use serde::Serialize;

use super::forget_copies::{self, ErasedCopies, erase_logged_copies};
use super::notes::lock_scope;
use super::prompt::drop_forgotten_notes;
use super::workspace::Workspace;
use crate::erasure::{EraseMode, NoteContent, NoteOwner};
use crate::notes::erasure::apply_erasure;
use crate::notes::erasure_plan::{ErasurePlan, plan_erasure};
use crate::notes::{NotePath, Scope};
use crate::{NoteError, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForgetMode {
    /// Erases nothing.
    Preview,
    /// Erases a note, and only previews a directory.
    SingleNote,
    Confirmed,
}

/// Holds counts and paths, never text.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ForgottenNotes {
    pub path: NotePath,
    /// If not set, this is a preview.
    pub is_erased: bool,
    pub is_directory: bool,
    /// Empty if only the history remained.
    pub notes: Vec<NotePath>,
    pub backups: Vec<NotePath>,
    pub version_count: usize,
    /// What the directory holds besides notes, such as a nested `.git`.
    pub kept_paths: Vec<NotePath>,
    /// Other notes that mention the content. They stay.
    pub mentioning_notes: Vec<NotePath>,
    pub copies: ErasedCopies,
}

pub fn forget_note(workspace: &Workspace, path: NotePath, mode: ForgetMode) -> Result<ForgottenNotes> {
    workspace.check_scope(path.scope)?;
    let scope = (mode != ForgetMode::Preview).then(|| lock_scope(workspace, path.scope)).transpose()?;
    let plan = plan_erasure(&workspace.notes, &path)?;
    let scope = scope.filter(|_| mode == ForgetMode::Confirmed || !plan.is_directory);
    // The logs come first, because a forget that is killed can be repeated only while the texts exist.
    let erase_mode = if scope.is_some() { EraseMode::Apply } else { EraseMode::Preview };
    let copies = erase_logged_copies(&workspace.engine, &describe_for_logs(workspace, path.scope, &plan)?, erase_mode)?;
    if let Some(scope) = &scope {
        let result = apply_erasure(scope, &path, &plan);
        // Some files may be gone even after a failure.
        workspace.engine.data_directory.touch_forget_marker()?;
        drop_forgotten_notes(&workspace.engine)?;
        result?;
    }
    Ok(ForgottenNotes {
        path,
        is_erased: scope.is_some(),
        is_directory: plan.is_directory,
        mentioning_notes: list_mentioning_notes(workspace, &plan),
        version_count: plan.versions.len(),
        notes: plan.notes,
        backups: plan.backups,
        kept_paths: plan.kept_paths,
        copies,
    })
}

fn describe_for_logs(workspace: &Workspace, scope: Scope, plan: &ErasurePlan) -> Result<forget_copies::ForgottenNotes> {
    let owner = match (scope, &workspace.project, &workspace.session) {
        (Scope::User, ..) => NoteOwner::User,
        (Scope::Repo, Some(project), _) => NoteOwner::Project(project.clone()),
        (Scope::Session, _, Some(paths)) => NoteOwner::Session(paths.project.clone(), paths.notes_owner.clone()),
        _ => return Err(NoteError::ScopeUnavailable { path: scope.get_root().to_string() }.into()),
    };
    let paths = plan.paths.iter().map(NotePath::to_string).collect();
    Ok(forget_copies::ForgottenNotes { owner, paths, texts: plan.texts.iter().cloned().collect() })
}

fn list_mentioning_notes(workspace: &Workspace, plan: &ErasurePlan) -> Vec<NotePath> {
    let content = NoteContent::new(&plan.texts);
    let erased_paths: HashSet<_> = plan.notes.iter().chain(&plan.backups).collect();
    let mut paths = Vec::new();
    for entry in workspace.scan_all_scopes().iter().flat_map(|snapshot| &snapshot.entries) {
        if !erased_paths.contains(&entry.path)
            && content.count_mentions(entry.content.as_text().unwrap_or_default()) > 0
        {
            paths.push(entry.path.clone());
        }
    }
    paths
}

//! Describes what happened to a note while the user was editing a draft of it.

use serde::Serialize;

use super::history::{ChangeAuthor, describe_author};
use super::notes::{NoteContent, read_note};
use super::workspace::Workspace;
use crate::Result;
use crate::fs::ignore_not_found;
use crate::notes::diff::merge_texts;
use crate::notes::history::{ScopeHistory, Version};
use crate::notes::lineage::follow_renames;
use crate::notes::{NoteFile, NotePath, format_diff};

const CONTEXT_LINES: usize = 2;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NoteConflict {
    /// The note as it is now, under its new path if it was renamed. `None` if it was deleted.
    pub current: Option<NoteContent>,
    pub renamed_to: Option<NotePath>,
    /// Who made the last change. `None` if another program did, such as an editor.
    pub change: Option<ChangeAuthor>,
    /// From the current text to the draft.
    pub diff: String,
    /// The lines of both texts.
    pub merged_text: String,
}

pub fn describe_conflict(workspace: &Workspace, path: &NotePath, draft_text: &str) -> Result<NoteConflict> {
    workspace.check_scope(path.scope)?;
    let history = workspace.engine.note_cache.open_history(&workspace.notes, path.scope)?;
    let path = workspace.notes.resolve_path(path)?;
    let mut current = ignore_not_found(read_note(workspace, path.clone()))?;
    let mut current_path = path.clone();
    if current.is_none()
        && let Some(version) = read_last_version(&history, &path)?
    {
        current_path = find_new_path(workspace, &history, &version)?;
        current = ignore_not_found(read_note(workspace, current_path.clone()))?;
    }
    let current_revision = current.as_ref().and_then(|note| note.revision);
    let last_version = read_last_version(&history, &current_path)?
        .filter(|version| version.change.after.as_ref().map(NoteFile::compute_revision) == current_revision);
    let current_text = current.as_ref().map_or("", |note| &note.text);
    Ok(NoteConflict {
        renamed_to: (current.is_some() && current_path != path).then_some(current_path),
        change: last_version.map(|version| describe_author(workspace, &version)),
        diff: format_diff(current_text, draft_text, CONTEXT_LINES),
        merged_text: merge_texts(current_text, draft_text),
        current,
    })
}

fn read_last_version(history: &ScopeHistory, path: &NotePath) -> Result<Option<Version>> {
    history.list_versions(path).last().map_or(Ok(None), |key| history.read_version(key))
}

/// Where the note of `last_version` went, or its own path if it was deleted.
fn find_new_path(workspace: &Workspace, history: &ScopeHistory, last_version: &Version) -> Result<NotePath> {
    let path = &last_version.change.path;
    let Some(last_file) = &last_version.change.after else {
        return follow_renames(history, path, last_version.record.id - 1);
    };
    // A note that another program renamed has the same bytes, and no history under its new path.
    let revision = Some(last_file.compute_revision());
    let snapshot = workspace.scan_scope(path.scope);
    let entry = snapshot
        .entries
        .iter()
        .find(|entry| entry.revision == revision && history.list_versions(&entry.path).is_empty());
    Ok(entry.map_or(path, |entry| &entry.path).clone())
}

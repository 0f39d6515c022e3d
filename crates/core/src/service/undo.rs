//! Undoes, redoes and restores changes to notes.

use serde::Serialize;

use super::history::{MAX_DESCRIBED_NOTES, NoteChange, describe_changes};
use super::workspace::Workspace;
use crate::Result;
pub use crate::notes::restore::VersionSide;
use crate::notes::restore::restore_notes;
use crate::notes::undo::{UndoResult, redo_own_command, undo_own_command, undo_path};
use crate::notes::{NotePath, merge_moves};

const MAX_UNDO_DIFF_BYTES: usize = 2_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RevertedCommand {
    pub verb: String,
    /// Zero if the notes were already as before the command.
    pub note_count: usize,
    /// What the reversal did to the first of the notes.
    pub notes: Vec<NoteChange>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RestoredNotes {
    pub paths: Vec<NotePath>,
}

/// Reverts the last command that changed `path`. With no path, reverts the last command of the workspace's author.
pub fn undo_change(workspace: &Workspace, path: Option<&NotePath>) -> Result<RevertedCommand> {
    match path {
        Some(path) => workspace.check_scope(path.scope).and_then(|()| undo_path(&workspace.notes, path)),
        None => undo_own_command(&workspace.notes),
    }
    .map(describe_reversal)
}

/// Reverts the last undo of the workspace's author.
pub fn redo_change(workspace: &Workspace) -> Result<RevertedCommand> {
    redo_own_command(&workspace.notes).map(describe_reversal)
}

/// `path` and `id` are those of a [`super::history::HistoryEntry`].
pub fn restore_version(workspace: &Workspace, path: &NotePath, id: i64, side: VersionSide) -> Result<RestoredNotes> {
    Ok(RestoredNotes { paths: restore_notes(&workspace.notes, path, id, side)? })
}

fn describe_reversal(UndoResult { verb, changes }: UndoResult) -> RevertedCommand {
    let changes = merge_moves(changes);
    let max_diff_bytes = MAX_UNDO_DIFF_BYTES / changes.len().clamp(1, MAX_DESCRIBED_NOTES);
    RevertedCommand { verb, note_count: changes.len(), notes: describe_changes(&changes, 1, max_diff_bytes) }
}

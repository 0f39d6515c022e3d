//! Gives notes the state that they had before or after a command. Their current texts go into the history.

use serde::Deserialize;

use super::change::{Change, merge_moves};
use super::history::ScopeHistory;
use super::lineage::follow_renames;
use super::locked_scope::LockedScope;
use super::path::NotePath;
use super::repository::NoteRepository;
use super::undo_stack::CommandKind;
use crate::{NoteError, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum VersionSide {
    #[default]
    Before,
    After,
}

/// Restores the notes at or below `path` that command `id` changed, as one command. Returns their paths.
///
/// A note that was renamed since keeps its new name, unless the command is itself a rename.
pub fn restore_notes(
    repository: &NoteRepository,
    path: &NotePath,
    id: i64,
    side: VersionSide,
) -> Result<Vec<NotePath>> {
    let scope = LockedScope::acquire(repository, path.scope)?;
    let history = ScopeHistory::open(repository, path.scope)?;
    let versions = history.read_versions(history.list_command_versions(id))?;
    let mut recorded_changes = merge_moves(versions.into_iter().map(|version| version.change).collect());
    recorded_changes.retain(|change| change.path.strip_prefix(path).is_some());
    if recorded_changes.is_empty() {
        return Err(NoteError::VersionNotFound.into());
    }
    let mut changes = Vec::new();
    let mut restored_paths = Vec::new();
    for recorded in recorded_changes {
        let current_path = repository.resolve_path(&follow_renames(&history, &recorded.path, id)?)?;
        let current = repository.read_file(&current_path)?;
        let note_changes = match (side, &recorded.moved_from) {
            (VersionSide::After, _) => vec![Change::new(current_path, current, recorded.after)],
            (VersionSide::Before, None) => vec![Change::new(current_path, current, recorded.before)],
            (VersionSide::Before, Some(previous_path)) => {
                let file = current.ok_or_else(|| NoteError::NotFound { path: current_path.to_string() })?;
                // A rename that left the text unchanged restores only the name.
                let previous_file = recorded.before.clone().filter(|_| recorded.has_effect());
                let new_file = previous_file.unwrap_or_else(|| file.clone());
                if current_path == *previous_path {
                    vec![Change::new(current_path, Some(file), Some(new_file))]
                } else {
                    let target = scope.resolve_move_target(&current_path, previous_path)?;
                    Change::create_move(current_path, file, target, new_file).into()
                }
            }
        };
        restored_paths.extend(note_changes.last().map(|change| change.path.clone()));
        changes.extend(note_changes.into_iter().filter(Change::has_effect));
    }
    scope.commit_reversal("restore", CommandKind::Change, &changes)?;
    Ok(restored_paths)
}

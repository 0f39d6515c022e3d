//! Reverts whole commands. It never discards an edit that was made after the command.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::change::{Change, has_same_bytes};
use super::history::{ScopeHistory, Version, VersionKey};
use super::lineage::list_recorded_paths;
use super::locked_scope::LockedScope;
use super::path::{NotePath, Scope};
use super::repository::NoteRepository;
use super::undo_stack::{CommandKind, StackEntry, StackedCommand, UndoStack, push_entry};
use crate::erasure::Erasures;
use crate::{NoteError, Result};

pub struct UndoResult {
    /// The verb of the reverted command.
    pub verb: String,
    /// Empty if the notes were already as before that command.
    pub changes: Vec<Change>,
}

/// Reverts the author's last command that is still in effect.
pub fn undo_own_command(repository: &NoteRepository) -> Result<UndoResult> {
    let stack = UndoStack::read(repository)?;
    match stack.find_undo_target()? {
        Some(command) => revert_stacked_command(repository, command, CommandKind::Undo(command.id)),
        None => undo_unstacked_command(repository, &stack.list_ids()),
    }
}

/// Reverts the author's last undo.
pub fn redo_own_command(repository: &NoteRepository) -> Result<UndoResult> {
    let stack = UndoStack::read(repository)?;
    let command = stack.find_redo_target().ok_or(NoteError::NothingToRedo)?;
    revert_stacked_command(repository, command, CommandKind::Redo(command.id))
}

/// Reverts the last command of any author that changed a note at or below `path`, for those notes.
pub fn undo_path(repository: &NoteRepository, path: &NotePath) -> Result<UndoResult> {
    let scope = LockedScope::acquire(repository, path.scope)?;
    let history = ScopeHistory::open(repository, path.scope)?;
    let paths: HashSet<_> = list_recorded_paths(repository, &history, path)?.into_iter().collect();
    let mut keys: Vec<_> = paths.iter().flat_map(|path| history.list_versions(path)).collect();
    keys.sort_by_key(|&key| Reverse(key));
    let mut reverted = RevertedVersions::default();
    let mut damaged_key: Option<&VersionKey> = None;
    for &key in &keys {
        let Some(version) = history.read_version(key)? else {
            damaged_key = damaged_key.or(Some(key));
            continue;
        };
        // A damaged record may be that of a command that never ran. Only the note's own earlier record can show that.
        let is_other_note = damaged_key.is_some_and(|damaged_key| damaged_key.directory_name != key.directory_name);
        if is_other_note || !reverted.is_in_effect(key, &version) {
            continue;
        }
        let mut versions = read_command(&history, key.id)?;
        let version_count = versions.len();
        if versions.iter().all(|version| version.change.moved_from.is_none()) {
            versions.retain(|version| paths.contains(&version.change.path));
        }
        let is_whole = versions.len() == version_count;
        let kind = if is_whole { CommandKind::Undo(key.id) } else { CommandKind::PartialUndo(key.id) };
        match revert_versions(&scope, &versions, kind) {
            Ok(result) if result.changes.is_empty() => {}
            Err(_) if damaged_key.is_some() => break,
            result => return result,
        }
    }
    Err(if damaged_key.is_some() { NoteError::DamagedHistory } else { NoteError::NothingToUndo }.into())
}

/// Tracks undo records during a traversal of versions, newest first.
#[derive(Default)]
struct RevertedVersions(HashSet<VersionKey>);

impl RevertedVersions {
    /// Whether `version` is neither an undo nor reverted by one that was passed earlier.
    fn is_in_effect(&mut self, key: &VersionKey, version: &Version) -> bool {
        if let Some(id) = version.record.undoes {
            self.0.insert(VersionKey { id, ..key.clone() });
        }
        version.record.undoes.is_none() && !self.0.contains(key)
    }
}

fn revert_stacked_command(
    repository: &NoteRepository,
    command: &StackedCommand,
    kind: CommandKind,
) -> Result<UndoResult> {
    if !repository.get_directories(command.scope).is_ok_and(|directories| directories.owner == command.owner) {
        return Err(NoteError::ChangeInOtherProject.into());
    }
    revert_command(repository, command.scope, command.id, kind)
}

/// Finds the author's last command by its time. Its undo stack has expired, or the first release kept none.
fn undo_unstacked_command(repository: &NoteRepository, stacked_ids: &HashSet<i64>) -> Result<UndoResult> {
    let mut histories = HashMap::new();
    for scope in repository.list_scopes() {
        histories.insert(scope, ScopeHistory::open(repository, scope)?);
    }
    let mut keys: Vec<_> = histories.values().flat_map(ScopeHistory::list_notes).flatten().collect();
    keys.sort_by_key(|&key| Reverse(key));
    let mut reverted = RevertedVersions::default();
    let mut has_newer_damage = false;
    for key in keys {
        let Some(version) = histories[&key.scope].read_version(key)? else {
            has_newer_damage = true;
            continue;
        };
        let is_candidate = version.record.author == repository.author && !stacked_ids.contains(&key.id);
        if reverted.is_in_effect(key, &version) && is_candidate {
            if has_newer_damage {
                return Err(NoteError::DamagedHistory.into());
            }
            return revert_command(repository, key.scope, key.id, CommandKind::Undo(key.id));
        }
    }
    Err(NoteError::NoOwnChange.into())
}

fn revert_command(repository: &NoteRepository, scope: Scope, id: i64, kind: CommandKind) -> Result<UndoResult> {
    let locked_scope = LockedScope::acquire(repository, scope)?;
    let versions = read_command(&ScopeHistory::open_command(repository, scope, id)?, id)?;
    let result = revert_versions(&locked_scope, &versions, kind)?;
    if result.changes.is_empty() {
        push_entry(repository, &StackEntry::Discard(id))?;
    }
    Ok(result)
}

/// Fails unless command `id` has records, and all are intact.
fn read_command(history: &ScopeHistory, id: i64) -> Result<Vec<Version>> {
    let mut versions = Vec::new();
    for key in history.list_command_versions(id) {
        versions.push(history.read_version(key)?.ok_or(NoteError::DamagedHistory)?);
    }
    if versions.is_empty() {
        return Err(NoteError::VersionNotFound.into());
    }
    Ok(versions)
}

fn revert_versions(scope: &LockedScope, versions: &[Version], kind: CommandKind) -> Result<UndoResult> {
    let repository = scope.repository;
    let recorded_changes = || versions.iter().map(|version| &version.change);
    let move_targets: HashMap<_, _> =
        recorded_changes().filter_map(|change| Some((change.moved_from.as_ref()?, &change.path))).collect();
    let recorded_paths: HashSet<_> = recorded_changes().map(|change| &change.path).collect();
    // If the record of a move's source was erased or has expired, reverting the move would lose the note.
    if move_targets.keys().any(|source| !recorded_paths.contains(source)) {
        return Err(NoteError::VersionNotFound.into());
    }
    let erasures = Erasures::read(&repository.data_directory)?;
    let mut changes = Vec::new();
    for recorded in recorded_changes() {
        let moved_from = move_targets.get(&recorded.path).copied();
        let mut path = repository.resolve_path(&recorded.path)?;
        let mut current = repository.read_file(&path)?;
        // After a move that changed only the spelling, both paths resolve to the one file.
        if path != recorded.path && recorded_paths.contains(&path) {
            path = recorded.path.clone();
            current = None;
        }
        // A note may still hold a text that was redacted from its history.
        let redacted_current = current.as_ref().map(|file| file.redact_texts(erasures.get_text_digests()));
        if has_same_bytes(&redacted_current, &recorded.before) {
            continue;
        }
        if !has_same_bytes(&redacted_current, &recorded.after) {
            return Err(NoteError::Conflict { path: path.to_string() }.into());
        }
        changes.push(Change { path, before: current, after: recorded.before.clone(), moved_from: moved_from.cloned() });
    }
    // A move whose target no longer exists is reverted by an ordinary write.
    let changed_paths: HashSet<_> = changes.iter().map(|change| change.path.clone()).collect();
    for change in &mut changes {
        change.moved_from.take_if(|source| !changed_paths.contains(source));
    }
    scope.commit_reversal(if matches!(kind, CommandKind::Redo(_)) { "redo" } else { "undo" }, kind, &changes)?;
    Ok(UndoResult { verb: versions.first().map(|version| version.record.verb.clone()).unwrap_or_default(), changes })
}

//! Follows notes through their renames in the history.

use std::collections::BTreeMap;

use super::history::{ScopeHistory, Version, VersionKey};
use super::path::NotePath;
use super::repository::NoteRepository;
use super::spelling::fold_path;
use crate::Result;

/// The paths that some notes have or had, each with the id of the last change that belongs to those notes.
#[derive(Default)]
pub struct Lineage(BTreeMap<NotePath, i64>);

impl Lineage {
    /// The lineage of every note that is or was at or below `path`.
    pub fn trace_path(repository: &NoteRepository, history: &ScopeHistory, path: &NotePath) -> Result<Self> {
        let mut lineage = Self::default();
        for recorded_path in list_recorded_paths(repository, history, path)? {
            lineage.add_path(history, recorded_path, i64::MAX)?;
        }
        Ok(lineage)
    }

    /// Adds the versions of `path` up to `last_id`, and those under its earlier paths.
    pub fn add_path(&mut self, history: &ScopeHistory, path: NotePath, last_id: i64) -> Result<()> {
        let mut pending = vec![(path, last_id)];
        while let Some((path, last_id)) = pending.pop() {
            if self.contains_version(&path, last_id) {
                continue;
            }
            for version in history.read_versions(history.list_versions(&path).iter().filter(|key| key.id <= last_id))? {
                pending.extend(version.change.moved_from.map(|source| (source, version.record.id)));
            }
            self.0.insert(path, last_id);
        }
        Ok(())
    }

    fn contains_version(&self, path: &NotePath, id: i64) -> bool {
        self.0.get(path).is_some_and(|&last_id| id <= last_id)
    }

    pub fn list_paths(&self) -> impl Iterator<Item = &NotePath> {
        self.0.keys()
    }

    pub fn list_versions(&self, history: &ScopeHistory) -> Vec<VersionKey> {
        let mut keys = Vec::new();
        for (path, &last_id) in &self.0 {
            keys.extend(history.list_versions(path).iter().filter(|key| key.id <= last_id).cloned());
        }
        keys
    }
}

/// The paths in the history that are at or below `path`, in any spelling that denotes the same file.
pub fn list_recorded_paths(
    repository: &NoteRepository,
    history: &ScopeHistory,
    path: &NotePath,
) -> Result<Vec<NotePath>> {
    let path = repository.resolve_path(path)?;
    let folded_path = fold_path(&path);
    let mut paths = Vec::new();
    for recorded_path in history.list_paths()? {
        if fold_path(&recorded_path).strip_prefix(&folded_path).is_none() {
            continue;
        }
        // If neither spelling exists, the file system cannot tell them apart, and they count as one.
        if recorded_path.strip_prefix(&path).is_some()
            || repository.resolve_path(&recorded_path)?.strip_prefix(&path).is_some()
            || (repository.stat_item(&path)?.is_none() && repository.stat_item(&recorded_path)?.is_none())
        {
            paths.push(recorded_path);
        }
    }
    Ok(paths)
}

/// The path that the note which was at `path` when command `id` ran has after all later renames.
pub fn follow_renames(history: &ScopeHistory, path: &NotePath, id: i64) -> Result<NotePath> {
    let mut current_path = path.clone();
    let mut last_id = id;
    while let Some(addition) = find_next_move(history, &current_path, last_id)? {
        current_path = addition.change.path;
        last_id = addition.record.id;
    }
    Ok(current_path)
}

/// The addition of the first move away from `path` after `last_id`, unless a new note took the path before it.
fn find_next_move(history: &ScopeHistory, path: &NotePath, last_id: i64) -> Result<Option<Version>> {
    for key in history.list_versions(path).iter().filter(|key| key.id > last_id) {
        let Some(version) = history.read_version(key)? else { continue };
        if version.change.before.is_none() && !version.is_reversal() {
            break;
        }
        if version.change.after.is_none() && version.record.verb != "delete" {
            let versions = history.read_versions(history.list_command_versions(key.id))?;
            if let Some(addition) = versions.into_iter().find(|other| other.change.moved_from.as_ref() == Some(path)) {
                return Ok(Some(addition));
            }
        }
    }
    Ok(None)
}

//! Erases the files of an [`ErasurePlan`].

use std::collections::BTreeMap;

use super::erasure_plan::ErasurePlan;
use super::error::WithNotePath;
use super::history::VersionKey;
use super::locked_scope::LockedScope;
use super::path::NotePath;
use super::repository::NoteRepository;
use super::undo_stack::{StackEntry, push_entry};
use crate::Result;
use crate::fs::{ignore_not_found, remove_file};

/// Erases in an order that lets an interrupted erasure be planned again: older versions first, and the notes last.
/// `plan` was made for `path` while `scope` was held.
pub fn apply_erasure(scope: &LockedScope, path: &NotePath, plan: &ErasurePlan) -> Result<()> {
    let repository = scope.repository;
    let keys: Vec<_> = plan.leftover_versions.iter().chain(&plan.versions).collect();
    erase_versions(repository, &keys).with_note_path(path)?;
    // Another scope's writer, whose lock is not held, may be about to use its empty directory.
    let history = repository.get_directories(path.scope)?.history.open().with_note_path(path)?;
    for key in keys.iter().filter(|key| key.scope == path.scope) {
        history.remove_if_empty(&key.directory_name);
    }
    let temporary_files = plan.temporary_files.iter().filter(|file| file.scope == path.scope);
    erase_files(repository, temporary_files.chain(&plan.backups)).with_note_path(path)?;
    erase_files(repository, plan.notes.iter()).with_note_path(path)?;
    for directory in plan.directories.iter().rev() {
        repository.remove_empty_directories(directory);
    }
    push_entry(repository, &StackEntry::Forget)
}

fn erase_versions(repository: &NoteRepository, keys: &[&VersionKey]) -> Result<()> {
    for note_keys in keys.chunk_by(|a, b| a.scope == b.scope && a.directory_name == b.directory_name) {
        let VersionKey { scope, directory_name, .. } = note_keys[0];
        let directory_path = repository.get_directories(*scope)?.history.join(&**directory_name);
        let Some(directory) = ignore_not_found(directory_path.open())? else { continue };
        for key in note_keys {
            remove_file(&directory, &key.id.to_string())?;
        }
        directory.sync_entries()?;
    }
    Ok(())
}

fn erase_files<'a>(repository: &NoteRepository, paths: impl Iterator<Item = &'a NotePath>) -> Result<()> {
    let mut names_by_directory = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        names_by_directory.entry(path.get_parent()).or_default().push(path.file_name());
    }
    for (directory_path, names) in names_by_directory {
        let Some(directory) = repository.open_directory(&directory_path)? else { continue };
        for name in names {
            remove_file(&directory, name)?;
        }
        directory.sync_entries()?;
    }
    Ok(())
}

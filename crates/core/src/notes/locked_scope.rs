//! Changes notes. Every change holds the scope's lock, and is computed from the current files.

use std::slice;

use super::change::{Change, NoteFile};
use super::encoding::normalize_newlines;
use super::error::WithNotePath;
use super::history_store::lock_history;
use super::path::{NotePath, Scope};
use super::repository::{NoteItem, NoteRepository};
use super::transaction::{Operation, Transaction, commit_transaction};
use super::undo_stack::CommandKind;
use super::validation::{CredentialPolicy, validate_text};
use crate::config::MAX_NOTE_BYTES;
use crate::fs::{Directory, FileLock, WalkOptions, get_mode, walk_directory};
use crate::{NoteError, Result};

/// The limits for deleting or renaming a directory, all of which is copied into the history.
const MAX_DIRECTORY_ENTRIES: usize = 1_000;
pub(super) const MAX_DIRECTORY_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub struct WriteOptions {
    /// The name of the command in the history.
    pub verb: &'static str,
    pub max_bytes: usize,
    pub credential_policy: CredentialPolicy,
}

pub struct LockedScope<'a> {
    pub(super) repository: &'a NoteRepository,
    history: Directory,
    _lock: FileLock,
}

impl<'a> LockedScope<'a> {
    /// Acquiring the lock is the commit point of the repository's cancellation token.
    pub fn acquire(repository: &'a NoteRepository, scope: Scope) -> Result<Self> {
        let root = scope.get_root();
        let history = repository.get_directories(scope)?.history.open_or_create().with_note_path(&root)?;
        let lock = lock_history(&history, &repository.cancellation).with_note_path(&root)?;
        repository.cancellation.commit()?;
        Ok(Self { repository, history, _lock: lock })
    }

    /// Writes the text that `compose` computes from the current one, which is `None` for a new note.
    pub fn write_note(
        &self,
        path: &NotePath,
        options: WriteOptions,
        compose: impl FnOnce(Option<&str>) -> Result<String>,
    ) -> Result<Change> {
        let change = prepare_write(self.repository, path, options, compose)?;
        self.commit_write(options.verb, &change)?;
        Ok(change)
    }

    /// Applies a `change` that [`prepare_write`] computed while this lock was held.
    pub fn commit_write(&self, verb: &str, change: &Change) -> Result<()> {
        if change.has_effect() {
            self.commit_changes(verb, CommandKind::Change, slice::from_ref(change))
        } else {
            Ok(())
        }
    }

    /// Applies `change` and moves its note to `target`, as one command. Returns the note's new path.
    pub fn commit_and_move(&self, change: Change, target: &NotePath) -> Result<NotePath> {
        let (Some(file), Some(new_file)) = (change.before, change.after) else {
            return Err(NoteError::NotFound { path: change.path.to_string() }.into());
        };
        let target = self.resolve_move_target(&change.path, target)?;
        let changes = Change::create_move(change.path, file, target.clone(), new_file);
        self.commit_changes("rename", CommandKind::Change, &changes)?;
        Ok(target)
    }

    pub fn delete_path(&self, path: &NotePath) -> Result<Vec<Change>> {
        let path = &self.repository.resolve_path(path)?;
        let (files, operation) = match self.read_existing_item(path)? {
            NoteItem::File(file) => (vec![(path.clone(), file)], Operation::UpdateFiles),
            NoteItem::Directory => (read_directory_files(self.repository, path)?, Operation::RemoveDirectory(path)),
        };
        let changes: Vec<_> = files.into_iter().map(|(path, file)| Change::new(path, Some(file), None)).collect();
        self.commit(&Transaction { verb: "delete", kind: CommandKind::Change, changes: &changes, operation })?;
        Ok(changes)
    }

    pub fn rename_path(&self, from: &NotePath, to: &NotePath) -> Result<Vec<Change>> {
        let from = &self.repository.resolve_path(from)?;
        let item = self.read_existing_item(from)?;
        let to = &self.resolve_move_target(from, to)?;
        let (files, operation) = match item {
            NoteItem::File(file) => (vec![(from.clone(), file)], Operation::UpdateFiles),
            NoteItem::Directory => {
                (read_directory_files(self.repository, from)?, Operation::MoveDirectory { from, to })
            }
        };
        let mut changes = Vec::new();
        for (source, file) in files {
            let target = to.join(source.strip_prefix(from).unwrap_or_default());
            // A note must not move to a path that no command can name.
            if let (Ok(()), Err(reason)) = (source.validate(), target.validate()) {
                return Err(NoteError::InvalidPath { path: target.to_string(), reason }.into());
            }
            changes.extend(Change::create_move(source, file.clone(), target, file));
        }
        self.commit(&Transaction { verb: "rename", kind: CommandKind::Change, changes: &changes, operation })?;
        Ok(changes)
    }

    /// Applies `changes` file by file, as one command.
    pub(super) fn commit_changes(&self, verb: &str, kind: CommandKind, changes: &[Change]) -> Result<()> {
        self.commit(&Transaction { verb, kind, changes, operation: Operation::UpdateFiles })
    }

    /// Like [`Self::commit_changes`], and removes the directories that it leaves empty.
    pub(super) fn commit_reversal(&self, verb: &str, kind: CommandKind, changes: &[Change]) -> Result<()> {
        self.commit_changes(verb, kind, changes)?;
        for change in changes.iter().filter(|change| change.after.is_none()) {
            self.repository.remove_empty_directories(&change.path.get_parent());
        }
        Ok(())
    }

    /// Returns the spelling that the note at `from` gets when it moves to `to`. Fails if `to` is not free.
    pub(super) fn resolve_move_target(&self, from: &NotePath, to: &NotePath) -> Result<NotePath> {
        if from.scope != to.scope {
            return Err(NoteError::CrossScopeRename { from: from.into(), to: to.into() }.into());
        }
        let target = self.repository.resolve_path(to)?;
        // A target that resolves to the source changes only the spelling of its name.
        if target == *from && to.file_name() != from.file_name() {
            return Ok(from.get_parent().join(to.file_name()));
        }
        if target.is_root() || self.repository.stat_item(&target)?.is_some() {
            return Err(NoteError::AlreadyExists { path: to.into() }.into());
        }
        if target.strip_prefix(from).is_some() {
            return Err(NoteError::RenameIntoItself { path: from.into() }.into());
        }
        Ok(target)
    }

    fn commit(&self, transaction: &Transaction) -> Result<()> {
        commit_transaction(self.repository, &self.history, transaction)
    }

    fn read_existing_item(&self, path: &NotePath) -> Result<NoteItem> {
        if path.is_root() {
            return Err(NoteError::IsScopeRoot { path: path.into() }.into());
        }
        self.repository.read_item(path)?.ok_or_else(|| NoteError::NotFound { path: path.into() }.into())
    }
}

/// Computes and validates the change that [`LockedScope::write_note`] would make. Writes nothing.
pub fn prepare_write(
    repository: &NoteRepository,
    path: &NotePath,
    WriteOptions { max_bytes, credential_policy, .. }: WriteOptions,
    compose: impl FnOnce(Option<&str>) -> Result<String>,
) -> Result<Change> {
    let path = repository.resolve_path(path)?;
    let before = repository.read_file(&path)?;
    let note = before.as_ref().map(|file| file.decode_text(&path)).transpose()?;
    let current_text = note.as_ref().map(|note| &*note.text);
    let text = compose(current_text)?;
    let bytes = match &note {
        Some(note) => note.encode(&normalize_newlines(&text)),
        None => text.as_bytes().into(),
    };
    // A note that already exceeds the limit may still shrink.
    if bytes.len() > max_bytes.max(before.as_ref().map_or(0, |file| file.bytes.len())) {
        return Err(NoteError::TooLarge { path: path.to_string(), bytes: bytes.len(), max_bytes }.into());
    }
    validate_text(&path, current_text.unwrap_or_default(), &text, credential_policy)?;
    let mode = before.as_ref().and_then(|file| file.mode);
    Ok(Change::new(path, before, Some(NoteFile { bytes, mode })))
}

/// Reads every file below the directory `path`, including hidden ones.
fn read_directory_files(repository: &NoteRepository, path: &NotePath) -> Result<Vec<(NotePath, NoteFile)>> {
    let directory = repository.open_directory(path)?.ok_or_else(|| NoteError::NotFound { path: path.into() })?;
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_DIRECTORY_ENTRIES, include_hidden: true };
    let mut walk = walk_directory(&directory, options).with_note_path(path)?;
    walk.entries.retain(|entry| !entry.metadata.is_dir());
    let total_bytes: u64 = walk.entries.iter().map(|entry| entry.metadata.len()).sum();
    if walk.is_truncated || total_bytes > MAX_DIRECTORY_BYTES {
        return Err(NoteError::DirectoryTooLarge { path: path.into() }.into());
    }
    let mut files = Vec::new();
    for entry in walk.entries {
        let path = path.join(&entry.path);
        if !entry.metadata.is_file() {
            return Err(NoteError::NotRegularFile { path: path.to_string() }.into());
        }
        let bytes = directory.read_file(&entry.path, MAX_NOTE_BYTES as u64).with_note_path(&path)?;
        files.push((path, NoteFile { bytes, mode: get_mode(&entry.metadata) }));
    }
    Ok(files)
}

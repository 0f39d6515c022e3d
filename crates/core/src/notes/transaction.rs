//! Applies the changes of one command, after saving them in the history. The caller holds the scope's lock.
//!
//! Everything that needs disk space is written first, and synced as one batch. The first rename or removal is the
//! commit point: a failure before it changes nothing, and a failure after it keeps the history records.

use std::collections::{BTreeMap, HashMap};

use super::capacity::{check_entry_count, count_missing_directories, count_scope_entries};
use super::change::{Change, has_same_bytes};
use super::error::WithNotePath;
use super::history_store::{CommandInfo, PendingRecords, write_records};
use super::path::NotePath;
use super::repository::NoteRepository;
use super::undo_stack::{CommandKind, StackEntry, StackedCommand, push_entry};
use crate::erasure::Erasures;
use crate::fs::{DeferredRelease, Directory, PendingFile, SyncBatch, remove_file};
use crate::{NoteError, Result};

/// How the changes reach the disk.
#[derive(Clone, Copy)]
pub enum Operation<'a> {
    /// Each file is written, moved or removed individually.
    UpdateFiles,
    MoveDirectory {
        from: &'a NotePath,
        to: &'a NotePath,
    },
    RemoveDirectory(&'a NotePath),
}

pub struct Transaction<'a> {
    pub verb: &'a str,
    pub kind: CommandKind,
    pub changes: &'a [Change],
    pub operation: Operation<'a>,
}

/// One system call on the notes.
enum Step<'a> {
    Move { from: &'a NotePath, to: &'a NotePath },
    Write { path: &'a NotePath, bytes: &'a [u8], mode: Option<u32> },
    RemoveFile(&'a NotePath),
    RemoveDirectory(&'a NotePath),
}

/// The open parent directories of the steps, by relative path.
type Parents<'a> = BTreeMap<&'a str, Directory>;

pub fn commit_transaction(repository: &NoteRepository, history: &Directory, transaction: &Transaction) -> Result<()> {
    let steps = plan_steps(transaction);
    let paths: Vec<_> = steps.iter().flat_map(list_step_paths).collect();
    let Some(&path) = paths.first() else { return Ok(()) };
    check_capacity(repository, transaction.changes, &paths).with_note_path(path)?;
    let parents = create_parents(repository, &paths).with_note_path(path)?;
    let mut syncs = SyncBatch::default();
    let pending_files = create_pending_files(&steps, &parents, &mut syncs).with_note_path(path)?;
    let records = record_transaction(repository, history, transaction, &mut syncs).with_note_path(path)?;
    let mut is_committed = false;
    let mut unlinked_files = hold_unlinked_files(&steps, &parents);
    match syncs.sync_all().and_then(|()| apply_steps(&steps, &parents, pending_files, &mut is_committed)) {
        Ok(()) => {
            records.commit(&mut unlinked_files);
            Ok(())
        }
        Err(error) if is_committed => Err(NoteError::Incomplete { path: path.into(), cause: error.into() }.into()),
        Err(error) => {
            // If this fails too, the next undo reports that the command's records are missing.
            let _ = push_entry(repository, &StackEntry::Discard(records.id));
            records.roll_back();
            Err(error).with_note_path(path)
        }
    }
}

/// Moves come first and removals last, so that a crash between two steps loses no note.
fn plan_steps<'a>(transaction: &Transaction<'a>) -> Vec<Step<'a>> {
    match transaction.operation {
        Operation::MoveDirectory { from, to } => return vec![Step::Move { from, to }],
        Operation::RemoveDirectory(path) => return vec![Step::RemoveDirectory(path)],
        Operation::UpdateFiles => {}
    }
    let removals = transaction.changes.iter().filter(|change| change.after.is_none());
    let mut removed_files: HashMap<_, _> = removals.map(|change| (&change.path, &change.before)).collect();
    let mut steps = Vec::new();
    for Change { path, after, moved_from, .. } in transaction.changes {
        let Some(file) = after else { continue };
        if let Some((from, moved_file)) = moved_from.as_ref().and_then(|source| removed_files.remove_entry(source)) {
            steps.push(Step::Move { from, to: path });
            if has_same_bytes(moved_file, after) {
                continue;
            }
        }
        steps.push(Step::Write { path, bytes: &file.bytes, mode: file.mode });
    }
    steps.extend(removed_files.into_keys().map(Step::RemoveFile));
    steps
}

fn list_step_paths<'a>(step: &Step<'a>) -> Vec<&'a NotePath> {
    match *step {
        Step::Move { from, to } => vec![from, to],
        Step::Write { path, .. } | Step::RemoveFile(path) | Step::RemoveDirectory(path) => vec![path],
    }
}

/// Fails if the new files and directories would exceed the number of entries that a scan of the scope reads.
fn check_capacity(repository: &NoteRepository, changes: &[Change], paths: &[&NotePath]) -> Result<()> {
    let creation_count = changes.iter().filter(|change| change.before.is_none()).count();
    let removal_count = changes.iter().filter(|change| change.after.is_none()).count();
    if creation_count == 0 && paths.len() == 1 {
        return Ok(());
    }
    let scope = paths[0].scope;
    let root = repository.get_directories(scope)?.notes.open_or_create()?;
    match (creation_count + count_missing_directories(&root, paths)).saturating_sub(removal_count) {
        0 => Ok(()),
        added_count => check_entry_count(scope, count_scope_entries(&root)? + added_count),
    }
}

fn create_parents<'a>(repository: &NoteRepository, paths: &[&'a NotePath]) -> Result<Parents<'a>> {
    let mut parents = Parents::new();
    for path in paths {
        if !parents.contains_key(path.parent_path()) {
            let root = repository.get_directories(path.scope)?.notes.open_or_create()?;
            parents.insert(path.parent_path(), root.create_path(path.parent_path())?);
        }
    }
    Ok(parents)
}

fn record_transaction<'a>(
    repository: &NoteRepository,
    history: &'a Directory,
    &Transaction { verb, kind, changes, .. }: &Transaction,
    syncs: &mut SyncBatch,
) -> Result<PendingRecords<'a>> {
    let undoes = match kind {
        CommandKind::Undo(id) | CommandKind::PartialUndo(id) => Some(id),
        CommandKind::Change | CommandKind::Redo(_) => None,
    };
    let erasures = Erasures::read(&repository.data_directory)?;
    let command = CommandInfo { author: &repository.author, verb, undoes, redacted_texts: erasures.get_text_digests() };
    let records = write_records(history, &command, changes, syncs)?;
    let Some(scope) = changes.first().map(|change| change.path.scope) else { return Ok(records) };
    let owner = repository.get_directories(scope)?.owner.clone();
    if let Err(error) =
        push_entry(repository, &StackEntry::Command(StackedCommand { id: records.id, kind, scope, owner }))
    {
        records.roll_back();
        return Err(error);
    }
    Ok(records)
}

/// One temporary file for each write, in the order of `steps`.
fn create_pending_files<'a>(
    steps: &[Step<'a>],
    parents: &'a Parents,
    syncs: &mut SyncBatch,
) -> Result<Vec<PendingFile<'a>>> {
    let mut pending_files = Vec::new();
    for step in steps {
        if let Step::Write { path, bytes, mode } = *step {
            let parent = &parents[path.parent_path()];
            pending_files.push(PendingFile::create_in_batch(parent, path.file_name(), bytes, mode, syncs)?);
        }
    }
    Ok(pending_files)
}

fn hold_unlinked_files(steps: &[Step], parents: &Parents) -> DeferredRelease {
    let mut files = DeferredRelease::default();
    for step in steps {
        if let Step::Write { path, .. } | Step::RemoveFile(path) = step {
            files.hold_file(&parents[path.parent_path()], path.file_name());
        }
    }
    files
}

fn apply_steps(steps: &[Step], parents: &Parents, files: Vec<PendingFile>, is_committed: &mut bool) -> Result<()> {
    let get_parent = |path: &NotePath| &parents[path.parent_path()];
    let mut pending_files = files.into_iter();
    for step in steps {
        match *step {
            Step::Move { from, to } => {
                get_parent(from).rename_entry(from.file_name(), get_parent(to), to.file_name())?
            }
            Step::Write { .. } => pending_files.next().expect("one file for each write").replace_target()?,
            Step::RemoveFile(path) => remove_file(get_parent(path), path.file_name())?,
            Step::RemoveDirectory(path) => {
                // A recursive removal can fail after it has removed some files.
                *is_committed = true;
                get_parent(path).remove_tree(path.file_name())?;
            }
        }
        *is_committed = true;
    }
    parents.values().try_for_each(Directory::sync_entries)
}

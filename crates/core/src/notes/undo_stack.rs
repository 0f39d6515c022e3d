//! The order of one author's commands across all scopes, which timestamps cannot give once the clock is set back.
//!
//! Each author has an append-only file of JSON lines, which hold no paths and no text. Without that file,
//! an undo finds the author's last command by its time.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::path::Scope;
use super::repository::{NoteRepository, is_session_author};
use crate::fs::{
    Directory, File, FileLock, OpenMode, encode_path_segment, ignore_not_found, remove_file, write_atomically,
};
use crate::project::DataDirectory;
use crate::{Error, NoteError, Result};

/// Only the end of the file is read: some thousands of commands.
const MAX_READ_BYTES: u64 = 1 << 20;
/// A longer file is reduced to the part that is read.
const MAX_FILE_BYTES: u64 = 2 * MAX_READ_BYTES;
/// A stack that has not changed for this long is removed.
const MAX_STACK_AGE: Duration = Duration::from_hours(90 * 24);
/// Keeps an append from being lost when its file is shortened or removed.
const LOCK_FILE: &str = ".lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CommandKind {
    Change,
    /// Reverts the command with this id.
    Undo(i64),
    /// Reverts some of the changes of the command with this id.
    PartialUndo(i64),
    /// Reverts the undo with this id.
    Redo(i64),
}

#[derive(Deserialize, Serialize)]
pub struct StackedCommand {
    pub id: i64,
    pub kind: CommandKind,
    pub scope: Scope,
    /// The project or the session that the scope belonged to.
    pub owner: String,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum StackEntry {
    Command(StackedCommand),
    /// The command with this id failed, or no longer has any effect.
    Discard(i64),
    /// The author erased a note, which cannot be undone.
    Forget,
}

pub struct UndoStack {
    /// Newest first.
    entries: Vec<StackEntry>,
}

impl UndoStack {
    pub fn read(repository: &NoteRepository) -> Result<Self> {
        let file_name = get_file_name(repository);
        let opened = repository
            .data_directory
            .get_undo_stacks_path()
            .open()
            .and_then(|directory| directory.open_file(&file_name, OpenMode::Read));
        let bytes = ignore_not_found(opened)?.map(read_tail).transpose()?.unwrap_or_default();
        let lines = bytes.rsplit(|&byte| byte == b'\n');
        Ok(Self { entries: lines.filter_map(|line| serde_json::from_slice(line).ok()).collect() })
    }

    pub fn list_ids(&self) -> HashSet<i64> {
        let get_id = |entry: &StackEntry| match entry {
            StackEntry::Command(StackedCommand { id, .. }) | StackEntry::Discard(id) => Some(*id),
            StackEntry::Forget => None,
        };
        self.entries.iter().filter_map(get_id).collect()
    }

    /// The last change or redo that is still in effect. Fails if a forget came after it.
    pub fn find_undo_target(&self) -> Result<Option<&StackedCommand>> {
        for entry in self.list_effective_entries() {
            match entry {
                StackEntry::Command(
                    command @ StackedCommand { kind: CommandKind::Change | CommandKind::Redo(_), .. },
                ) => {
                    return Ok(Some(command));
                }
                StackEntry::Forget => return Err(NoteError::UndoAfterForget.into()),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The last undo that has not been redone.
    pub fn find_redo_target(&self) -> Option<&StackedCommand> {
        self.list_effective_entries().find_map(|entry| match entry {
            StackEntry::Command(
                command @ StackedCommand { kind: CommandKind::Undo(_) | CommandKind::PartialUndo(_), .. },
            ) => Some(command),
            _ => None,
        })
    }

    /// Newest first, without the commands that a later entry discarded or reverted.
    fn list_effective_entries(&self) -> impl Iterator<Item = &StackEntry> {
        let mut discarded_ids = HashSet::new();
        let mut reverted_ids = HashSet::new();
        self.entries.iter().filter(move |entry| match entry {
            StackEntry::Discard(id) => {
                discarded_ids.insert(*id);
                false
            }
            StackEntry::Command(command) if discarded_ids.contains(&command.id) => false,
            StackEntry::Command(command) => {
                if let CommandKind::Undo(id) | CommandKind::Redo(id) = command.kind {
                    reverted_ids.insert(id);
                }
                !reverted_ids.contains(&command.id)
            }
            StackEntry::Forget => true,
        })
    }
}

pub fn push_entry(repository: &NoteRepository, entry: &StackEntry) -> Result<()> {
    // The leading newline separates the entry from a partially written one.
    let line = format!("\n{}", serde_json::to_string(entry).map_err(Error::internal)?);
    let directory = repository.data_directory.get_undo_stacks_path().open_or_create()?;
    let _lock = lock_stacks(&directory)?;
    let file_name = get_file_name(repository);
    let (mut file, metadata) = directory.open_file_with_metadata(&file_name, OpenMode::Append)?;
    file.write_all(line.as_bytes())?;
    if metadata.len() > MAX_FILE_BYTES {
        // After a failure, as on a full disk, the next entry tries again.
        let _ = read_tail(file).and_then(|bytes| write_atomically(&directory, &file_name, &bytes, None));
    }
    Ok(())
}

pub fn remove_expired_stacks(data_directory: &DataDirectory) -> Result<()> {
    let Some(directory) = data_directory.get_undo_stacks_path().open_existing()? else { return Ok(()) };
    let _lock = lock_stacks(&directory)?;
    for name in directory.list_names()?.iter().filter(|name| *name != LOCK_FILE) {
        let age = directory.stat_path(name).and_then(|stat| stat.modified?.elapsed().ok());
        if age.is_some_and(|age| age > MAX_STACK_AGE) {
            remove_file(&directory, name)?;
        }
    }
    Ok(())
}

fn lock_stacks(directory: &Directory) -> Result<FileLock> {
    FileLock::acquire(directory, LOCK_FILE, LOCK_TIMEOUT)
}

fn read_tail(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_READ_BYTES)))?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A subagent shares the stack of the session that started it, as it shares its session notes.
fn get_file_name(repository: &NoteRepository) -> String {
    match repository.get_directories(Scope::Session) {
        Ok(directories) if is_session_author(&repository.author) => directories.owner.clone(),
        _ => encode_path_segment(&repository.author),
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_long_stack_is_shortened_and_keeps_its_newest_entries() {
        let home = tempfile::tempdir().unwrap();
        let repository = NoteRepository::new(&DataDirectory::new(home.path().into(), None), "author");
        push_entry(&repository, &StackEntry::Discard(1)).unwrap();
        let path = home.path().join("prolong/undo/author");
        std::fs::write(&path, "\n{\"discard\":2}".repeat(200_000)).unwrap();
        push_entry(&repository, &StackEntry::Discard(3)).unwrap();
        assert_eq!(path.metadata().unwrap().len(), MAX_READ_BYTES);
        assert_eq!(UndoStack::read(&repository).unwrap().list_ids(), HashSet::from([2, 3]));
    }

    #[test]
    fn only_expired_stacks_are_removed() {
        let home = tempfile::tempdir().unwrap();
        let data_directory = DataDirectory::new(home.path().into(), None);
        let paths = [("recent", MAX_STACK_AGE / 2), ("expired", MAX_STACK_AGE * 2)].map(|(author, age)| {
            push_entry(&NoteRepository::new(&data_directory, author), &StackEntry::Forget).unwrap();
            let path = home.path().join("prolong/undo").join(author);
            std::fs::File::options().write(true).open(&path).unwrap().set_modified(SystemTime::now() - age).unwrap();
            path
        });
        remove_expired_stacks(&data_directory).unwrap();
        assert_eq!(paths.map(|path| path.exists()), [true, false]);
    }
}

//! Writes the history. Each note has a directory, named by the hash of its path, with one file per change.

use std::collections::HashMap;
use std::io::Write;
use std::time::Duration;

use jiff::Timestamp;

use super::change::{Change, has_same_bytes};
use super::history_record::{HistoryRecord, MAX_RECORD_BYTES, StoredChange, decode_record, encode_record};
use super::path::NotePath;
use crate::Result;
use crate::fs::{DeferredRelease, Directory, FileLock, OpenMode, SyncBatch, remove_file};
use crate::hash::hash_to_hex;
use crate::secrets::TextDigestSet;
use crate::task::CancellationToken;

/// The number of changes that are retained per note.
const MAX_VERSIONS: usize = 50;
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// What the records of one command have in common.
pub struct CommandInfo<'a> {
    pub author: &'a str,
    pub verb: &'a str,
    pub undoes: Option<i64>,
    pub redacted_texts: &'a TextDigestSet,
}

struct NoteHistory {
    directory_name: String,
    /// The ids before the command, oldest first.
    earlier_ids: Vec<i64>,
}

/// The records of a command whose changes are not yet applied.
pub struct PendingRecords<'a> {
    pub id: i64,
    history: &'a Directory,
    note_histories: Vec<NoteHistory>,
}

impl PendingRecords<'_> {
    /// Removes each note's oldest records beyond the limit.
    pub fn commit(self, unlinked_files: &mut DeferredRelease) {
        for NoteHistory { directory_name, earlier_ids } in &self.note_histories {
            let expired_count = (earlier_ids.len() + 1).saturating_sub(MAX_VERSIONS);
            for &id in &earlier_ids[..expired_count] {
                unlinked_files.hold_file(self.history, &format!("{directory_name}/{id}"));
                self.remove_record(directory_name, id);
            }
        }
    }

    pub fn roll_back(self) {
        for note_history in &self.note_histories {
            self.remove_record(&note_history.directory_name, self.id);
        }
    }

    /// A failure leaves a surplus record, which is harmless.
    fn remove_record(&self, directory_name: &str, id: i64) {
        let _ = self.history.with_subdirectory(directory_name, |directory| remove_file(directory, &id.to_string()));
    }
}

/// Takes the lock of the scope that `history` belongs to.
pub fn lock_history(history: &Directory, cancellation: &CancellationToken) -> Result<FileLock> {
    FileLock::acquire_cancellable(history, "lock", LOCK_TIMEOUT, cancellation)
}

/// Every text that `changes` destroys is durable once `syncs` has completed. The caller holds the scope's lock.
pub fn write_records<'a>(
    history: &'a Directory,
    command: &CommandInfo,
    changes: &[Change],
    syncs: &mut SyncBatch,
) -> Result<PendingRecords<'a>> {
    let mut pending = PendingRecords { history, id: Timestamp::now().as_microsecond(), note_histories: Vec::new() };
    for change in changes {
        let directory_name = get_directory_name(&change.path);
        let earlier_ids = list_ids(&history.create_unsynced_subdirectory(&directory_name)?)?;
        // A clock that was set back must not reorder a note's history.
        pending.id = pending.id.max(earlier_ids.last().map_or(0, |id| id.saturating_add(1)));
        pending.note_histories.push(NoteHistory { directory_name, earlier_ids });
    }
    let moved_files: HashMap<_, _> =
        changes.iter().filter_map(|change| Some((change.moved_from.as_ref()?, &change.after))).collect();
    let destroys_text = |change: &Change| {
        change.before.is_some()
            && !moved_files.get(&change.path).is_some_and(|file| has_same_bytes(file, &change.before))
    };
    let mut is_history_syncing = false;
    let result = changes.iter().zip(&pending.note_histories).try_for_each(|(change, note_history)| {
        let directory = history.open_subdirectory(&note_history.directory_name)?;
        let mut file = directory.open_file(&pending.id.to_string(), OpenMode::CreateNew)?;
        file.write_all(&encode_change(pending.id, command, change))?;
        if !destroys_text(change) {
            return Ok(());
        }
        syncs.add_file(file)?;
        if !is_history_syncing && !follows_completed_edit(&directory, note_history, change) {
            syncs.add_directory(history.open_subdirectory(".")?)?;
            is_history_syncing = true;
        }
        syncs.add_directory(directory)
    });
    if let Err(error) = result {
        pending.roll_back();
        return Err(error);
    }
    Ok(pending)
}

/// The ids in one note's history `directory`, oldest first.
pub fn list_ids(directory: &Directory) -> Result<Vec<i64>> {
    let mut ids: Vec<_> = directory.list_names()?.iter().filter_map(|name| name.parse().ok()).collect();
    ids.sort_unstable();
    Ok(ids)
}

pub fn get_directory_name(path: &NotePath) -> String {
    hash_to_hex(path.relative_path())
}

/// Whether `name` has the form of a result of [`get_directory_name`].
pub fn is_directory_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether the note's last record is an edit that took effect, which shows that the entry of its history `directory`
/// is durable. A creation or a move destroys no text, and leaves that sync to the next change.
fn follows_completed_edit(directory: &Directory, note_history: &NoteHistory, change: &Change) -> bool {
    let bytes =
        note_history.earlier_ids.last().and_then(|id| directory.read_file(&id.to_string(), MAX_RECORD_BYTES).ok());
    let last = bytes.as_deref().and_then(decode_record);
    last.is_some_and(|last| last.before.is_some() && has_same_bytes(&last.after, &change.before))
}

fn encode_change(id: i64, command: &CommandInfo, change: &Change) -> Vec<u8> {
    let record = HistoryRecord {
        id,
        author: command.author.into(),
        verb: command.verb.into(),
        path: change.path.relative_path().into(),
        moved_from: change.moved_from.as_ref().map(|path| path.relative_path().into()),
        undoes: command.undoes,
    };
    let [before, after] =
        [&change.before, &change.after].map(|file| Some(file.as_ref()?.redact_texts(command.redacted_texts)));
    encode_record(&StoredChange { record, before, after })
}

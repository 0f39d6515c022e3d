//! Lists and reads the saved versions of one scope's notes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;

use super::change::Change;
use super::change_token::ChangeToken;
use super::error::WithNotePath;
use super::history_record::{HistoryRecord, MAX_RECORD_BYTES, StoredChange, decode_record};
use super::history_store::{get_directory_name, is_directory_name, list_ids};
use super::path::{NotePath, Scope};
use super::repository::NoteRepository;
use crate::fs::{Directory, ignore_not_found, is_hidden_name};
use crate::task::map_in_parallel;
use crate::{Error, Result};

/// Identifies a version without reading it. Ordered by time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VersionKey {
    pub id: i64,
    pub scope: Scope,
    pub(super) directory_name: Arc<str>,
}

impl VersionKey {
    pub fn is_same_command(&self, other: &Self) -> bool {
        self.id == other.id && self.scope == other.scope
    }
}

pub struct Version {
    pub record: HistoryRecord,
    pub change: Change,
}

impl Version {
    pub fn get_time(&self) -> Timestamp {
        Timestamp::from_microsecond(self.record.id).unwrap_or_default()
    }

    /// Whether the command brought back an earlier state.
    pub fn is_reversal(&self) -> bool {
        ["undo", "redo", "restore"].contains(&self.record.verb.as_str())
    }
}

#[derive(Clone)]
struct NoteVersions {
    change_token: Option<ChangeToken>,
    /// Oldest first.
    keys: Arc<[VersionKey]>,
}

/// The versions of each note, by the name of its history directory.
#[derive(Default)]
pub struct HistoryIndex(HashMap<Arc<str>, NoteVersions>);

pub struct ScopeHistory {
    pub scope: Scope,
    pub(super) index: Arc<HistoryIndex>,
    directory: Option<Directory>,
}

impl ScopeHistory {
    pub fn open(repository: &NoteRepository, scope: Scope) -> Result<Self> {
        Self::reopen(repository, scope, &HistoryIndex::default())
    }

    /// Has only the versions that command `id` wrote, and costs one `stat` per note.
    pub fn open_command(repository: &NoteRepository, scope: Scope, id: i64) -> Result<Self> {
        Self::open_with(repository, scope, |directory| {
            let mut notes = HashMap::new();
            for name in directory.list_names()?.iter().filter(|name| is_directory_name(name)) {
                if directory.read_metadata(format!("{name}/{id}"))?.is_some() {
                    let key = VersionKey { id, scope, directory_name: name.as_str().into() };
                    notes.insert(key.directory_name.clone(), NoteVersions { change_token: None, keys: [key].into() });
                }
            }
            Ok(HistoryIndex(notes))
        })
    }

    /// Lists only the directories that changed since `previous` was read.
    pub(super) fn reopen(repository: &NoteRepository, scope: Scope, previous: &HistoryIndex) -> Result<Self> {
        Self::open_with(repository, scope, |directory| read_index(directory, scope, previous))
    }

    fn open_with(
        repository: &NoteRepository,
        scope: Scope,
        read_index: impl FnOnce(&Directory) -> Result<HistoryIndex>,
    ) -> Result<Self> {
        let root = scope.get_root();
        let directory = repository.get_directories(scope)?.history.open_existing().with_note_path(&root)?;
        let index = match &directory {
            Some(directory) => read_index(directory).with_note_path(&root)?,
            None => HistoryIndex::default(),
        };
        Ok(Self { scope, index: index.into(), directory })
    }

    /// The versions of each note, oldest first. The order of the notes is unspecified.
    pub fn list_notes(&self) -> impl Iterator<Item = &[VersionKey]> {
        self.index.0.values().map(|versions| &*versions.keys)
    }

    /// The versions that are recorded under exactly `path`, oldest first.
    pub fn list_versions(&self, path: &NotePath) -> &[VersionKey] {
        self.index.0.get(&*get_directory_name(path)).map_or(&[], |versions| &versions.keys)
    }

    /// The versions that command `id` wrote.
    pub fn list_command_versions(&self, id: i64) -> impl Iterator<Item = &VersionKey> {
        self.list_notes().filter_map(move |keys| Some(&keys[keys.binary_search_by_key(&id, |key| key.id).ok()?]))
    }

    /// Every path that has an intact version.
    pub fn list_paths(&self) -> Result<Vec<NotePath>> {
        let mut paths = Vec::new();
        for keys in self.list_notes() {
            for key in keys {
                if let Some(version) = self.read_version(key)? {
                    paths.push(version.change.path);
                    break;
                }
            }
        }
        Ok(paths)
    }

    /// The intact versions among `keys`.
    pub fn read_versions<'a>(&self, keys: impl IntoIterator<Item = &'a VersionKey>) -> Result<Vec<Version>> {
        keys.into_iter().filter_map(|key| self.read_version(key).transpose()).collect()
    }

    /// Returns `None` for a version that is damaged, or was removed after it was listed.
    pub fn read_version(&self, key: &VersionKey) -> Result<Option<Version>> {
        let root = self.scope.get_root();
        let Some(directory) = &self.directory else { return Ok(None) };
        let bytes = match directory.read_file(&format!("{}/{}", key.directory_name, key.id), MAX_RECORD_BYTES) {
            Err(Error::FileTooLarge { .. }) => None,
            result => ignore_not_found(result).with_note_path(&root)?,
        };
        let Some(StoredChange { record, before, after }) = bytes.as_deref().and_then(decode_record) else {
            return Ok(None);
        };
        let moved_from = record.moved_from.as_ref().map(|path| root.join(path));
        Ok(Some(Version { change: Change { path: root.join(&record.path), before, after, moved_from }, record }))
    }
}

fn read_index(directory: &Directory, scope: Scope, previous: &HistoryIndex) -> Result<HistoryIndex> {
    let now = SystemTime::now();
    let read_versions = |name: &String| -> Result<Option<(Arc<str>, NoteVersions)>> {
        let metadata = directory.read_metadata(name)?.filter(|metadata| metadata.is_dir() && !is_hidden_name(name));
        let Some(metadata) = metadata else { return Ok(None) };
        let change_token = ChangeToken::from_metadata(&metadata, now);
        if let Some((directory_name, cached)) = previous.0.get_key_value(&**name)
            && change_token.is_some()
            && cached.change_token == change_token
        {
            return Ok(Some((directory_name.clone(), cached.clone())));
        }
        let Some(ids) = ignore_not_found(directory.with_subdirectory(name, list_ids))? else { return Ok(None) };
        let directory_name = Arc::<str>::from(&**name);
        let keys = ids.into_iter().map(|id| VersionKey { id, scope, directory_name: directory_name.clone() }).collect();
        Ok(Some((directory_name, NoteVersions { change_token, keys })))
    };
    let notes = map_in_parallel(&directory.list_names()?, read_versions);
    notes.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map(HistoryIndex)
}

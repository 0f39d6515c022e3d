//! Maps virtual paths to the directories of the three scopes, and reads from them.

use cap_std::fs::Metadata;

use super::change::NoteFile;
use super::error::WithNotePath;
use super::path::{NotePath, Scope};
use super::spelling::resolve_spelling;
use crate::config::{MAX_NOTE_BYTES, StorageLocation};
use crate::fs::{Directory, DirectoryPath, get_mode, ignore_not_found};
use crate::project::{DataDirectory, Project, SessionPaths};
use crate::task::CancellationToken;
use crate::{NoteError, Result};

#[derive(Clone)]
pub struct ScopeDirectories {
    pub notes: DirectoryPath,
    pub history: DirectoryPath,
    /// The name of the project or the key of the session that the scope belongs to. Empty for the user.
    pub owner: String,
}

#[derive(Clone)]
pub struct NoteRepository {
    scopes: [Option<ScopeDirectories>; 3],
    pub(super) data_directory: DataDirectory,
    /// Recorded in the history with each change.
    pub author: String,
    pub cancellation: CancellationToken,
}

pub enum NoteItem {
    File(NoteFile),
    Directory,
}

impl NoteRepository {
    /// A repository with only the user scope.
    pub fn new(data_directory: &DataDirectory, author: &str) -> Self {
        let user = ScopeDirectories {
            notes: data_directory.get_user_notes_path(),
            history: data_directory.get_user_history_path(),
            owner: String::new(),
        };
        Self {
            scopes: [Some(user), None, None],
            data_directory: data_directory.clone(),
            author: author.into(),
            cancellation: CancellationToken::default(),
        }
    }

    pub fn add_repo_scope(&mut self, project: &Project, location: StorageLocation) {
        let history = project.get_notes_history_path(location);
        self.scopes[Scope::Repo as usize] = project.get_notes_path(location).map(|notes| ScopeDirectories {
            notes,
            history,
            owner: project.name.clone(),
        });
    }

    pub fn add_session_scope(&mut self, SessionPaths { project, notes_owner, .. }: &SessionPaths) {
        self.scopes[Scope::Session as usize] = Some(ScopeDirectories {
            notes: project.get_session_notes_path(notes_owner),
            history: project.get_session_history_path(notes_owner),
            owner: notes_owner.to_string(),
        });
    }

    /// `None` if `scope` is unavailable.
    pub fn get_notes_path(&self, scope: Scope) -> Option<&DirectoryPath> {
        self.scopes[scope as usize].as_ref().map(|directories| &directories.notes)
    }

    /// The scopes that are available.
    pub fn list_scopes(&self) -> impl Iterator<Item = Scope> {
        Scope::ALL.into_iter().filter(|&scope| self.get_notes_path(scope).is_some())
    }

    pub(super) fn get_directories(&self, scope: Scope) -> Result<&ScopeDirectories> {
        let directories = self.scopes[scope as usize].as_ref();
        directories.ok_or_else(|| NoteError::ScopeUnavailable { path: scope.get_root().to_string() }.into())
    }

    pub(super) fn open_directory(&self, path: &NotePath) -> Result<Option<Directory>> {
        self.open_relative(path.scope, path.relative_path()).with_note_path(path)
    }

    pub(super) fn open_parent(&self, path: &NotePath) -> Result<Option<Directory>> {
        self.open_relative(path.scope, path.parent_path()).with_note_path(path)
    }

    /// The parent directory and the metadata of `path`, if it exists.
    pub(super) fn stat_item(&self, path: &NotePath) -> Result<Option<(Directory, Metadata)>> {
        let Some(parent) = self.open_parent(path)? else { return Ok(None) };
        let metadata = parent.read_metadata(path.file_name()).with_note_path(path)?;
        Ok(metadata.map(|metadata| (parent, metadata)))
    }

    /// Returns `path` as it is spelled on disk.
    pub fn resolve_path(&self, path: &NotePath) -> Result<NotePath> {
        let root = path.scope.get_root();
        match self.open_directory(&root)?.filter(|_| !path.is_root()) {
            Some(directory) => Ok(root.join(&resolve_spelling(directory, path.relative_path()).with_note_path(path)?)),
            None => Ok(path.clone()),
        }
    }

    /// Like [`Self::resolve_path`], for a read, in which the file system resolves letter case itself.
    pub fn resolve_normalization(&self, path: &NotePath) -> Result<NotePath> {
        if path.relative_path().is_ascii() { Ok(path.clone()) } else { self.resolve_path(path) }
    }

    pub fn read_item(&self, path: &NotePath) -> Result<Option<NoteItem>> {
        if path.is_root() {
            return Ok(Some(NoteItem::Directory));
        }
        let Some((parent, metadata)) = self.stat_item(path)? else { return Ok(None) };
        if metadata.is_dir() {
            return Ok(Some(NoteItem::Directory));
        }
        if !metadata.is_file() {
            return Err(NoteError::NotRegularFile { path: path.into() }.into());
        }
        let bytes = parent.read_file(path.file_name(), MAX_NOTE_BYTES as u64).with_note_path(path)?;
        Ok(Some(NoteItem::File(NoteFile { bytes, mode: get_mode(&metadata) })))
    }

    pub fn read_file(&self, path: &NotePath) -> Result<Option<NoteFile>> {
        match self.read_item(path)? {
            None => Ok(None),
            Some(NoteItem::File(file)) => Ok(Some(file)),
            Some(NoteItem::Directory) => Err(NoteError::IsDirectory { path: path.into() }.into()),
        }
    }

    /// Removes the directory `path` and then its ancestors, for as long as they are empty.
    pub(super) fn remove_empty_directories(&self, path: &NotePath) {
        if !path.is_root()
            && let Ok(Some(parent)) = self.open_parent(path)
            && parent.remove_if_empty(path.file_name())
        {
            self.remove_empty_directories(&path.get_parent());
        }
    }

    fn open_relative(&self, scope: Scope, relative_path: &str) -> Result<Option<Directory>> {
        ignore_not_found(self.get_directories(scope)?.notes.open().and_then(|root| root.open_path(relative_path)))
    }
}

/// No session id contains a space, and every other author does.
pub fn is_session_author(author: &str) -> bool {
    !author.contains(' ')
}

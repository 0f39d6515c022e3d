//! The directories that hold notes, each with a history of its own.

use crate::config::StorageLocation;
use crate::erasure::NoteOwner;
use crate::fs::DirectoryPath;
use crate::notes::{NoteRepository, Scope};
use crate::project::{DataDirectory, Project, SessionKey, SessionPaths};

/// A root as an archive names it. Each `String` is the name of a project's data directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NoteRoot {
    User,
    Repo(String),
    /// The notes of `repoLocation: workspace`.
    WorkTree(String),
    Session(String, SessionKey),
}

/// A root in one home.
pub struct LocatedRoot {
    pub scope: Scope,
    pub owner: NoteOwner,
    pub repository: NoteRepository,
    pub history: DirectoryPath,
}

impl NoteRoot {
    pub fn get_project_name(&self) -> Option<&str> {
        match self {
            Self::User => None,
            Self::Repo(project) | Self::WorkTree(project) | Self::Session(project, _) => Some(project),
        }
    }

    /// `project` is the local project that the root belongs to, and `None` for the user's root.
    pub fn locate_root(&self, data_directory: &DataDirectory, project: Option<&Project>) -> LocatedRoot {
        let mut repository = NoteRepository::new(data_directory, "");
        let (scope, owner, history) = match (self, project) {
            (_, None) | (Self::User, _) => (Scope::User, NoteOwner::User, data_directory.get_user_history_path()),
            (Self::Session(_, session), Some(project)) => {
                let (session_key, notes_owner) = (session.clone(), session.clone());
                repository.add_session_scope(&SessionPaths { project: project.clone(), session_key, notes_owner });
                let owner = NoteOwner::Session(project.clone(), session.clone());
                (Scope::Session, owner, project.get_session_history_path(session))
            }
            (Self::Repo(_) | Self::WorkTree(_), Some(project)) => {
                let is_in_work_tree = matches!(self, Self::WorkTree(_));
                let location = if is_in_work_tree { StorageLocation::Workspace } else { StorageLocation::Home };
                repository.add_repo_scope(project, location);
                (Scope::Repo, NoteOwner::Project(project.clone()), project.get_notes_history_path(location))
            }
        };
        LocatedRoot { scope, owner, repository, history }
    }
}

impl LocatedRoot {
    /// `None` for a work tree that no longer exists.
    pub fn get_notes_path(&self) -> Option<&DirectoryPath> {
        self.repository.get_notes_path(self.scope)
    }
}

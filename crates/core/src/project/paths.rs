//! The paths of one project's files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::session_key::{SessionKey, list_session_keys};
use crate::Result;
use crate::config::StorageLocation;
use crate::fs::DirectoryPath;

#[derive(Clone, Debug)]
pub struct Project {
    /// The name of its data directory: `<name>-<id>`.
    pub name: String,
    /// The root of the work tree in use. `None` if it is unknown, deleted, or now holds another project.
    pub work_tree: Option<PathBuf>,
    pub(super) data_path: PathBuf,
}

/// Two work trees of one project are equal.
impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.data_path == other.data_path
    }
}

impl Project {
    pub fn get_id(&self) -> &str {
        self.name.rsplit('-').next().unwrap_or_default()
    }

    pub fn get_data_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(&self.data_path)
    }

    /// `None` if `location` is the work tree and there is none.
    pub fn get_notes_path(&self, location: StorageLocation) -> Option<DirectoryPath> {
        match location {
            StorageLocation::Home => Some(DirectoryPath::from_trusted(self.data_path.join("memories"))),
            StorageLocation::Workspace => self.get_work_tree_path("memories"),
        }
    }

    pub fn get_notes_history_path(&self, location: StorageLocation) -> DirectoryPath {
        let name = match location {
            StorageLocation::Home => "repo",
            StorageLocation::Workspace => "workspace",
        };
        self.get_data_path().join("history").join(name)
    }

    /// The parent of one directory per session, which holds its notes and, by default, its log.
    pub fn get_sessions_path(&self) -> DirectoryPath {
        DirectoryPath::from_trusted(self.data_path.join("sessions"))
    }

    pub fn get_session_notes_path(&self, session: &SessionKey) -> DirectoryPath {
        DirectoryPath::from_trusted(self.data_path.join("sessions").join(session).join("memories"))
    }

    pub fn get_session_history_path(&self, session: &SessionKey) -> DirectoryPath {
        self.get_data_path().join("history").join("sessions").join(session)
    }

    /// The sessions that may have notes or their history, which outlives a deleted session directory.
    pub fn list_note_owners(&self) -> Result<BTreeSet<SessionKey>> {
        let mut sessions = BTreeSet::from_iter(list_session_keys(&self.get_sessions_path())?);
        sessions.extend(list_session_keys(&self.get_data_path().join("history").join("sessions"))?);
        Ok(sessions)
    }

    /// The log root in the work tree. A log root has one directory per session.
    pub fn get_work_tree_log_root(&self) -> Option<DirectoryPath> {
        self.get_work_tree_path("logs")
    }

    /// The log root that new logs are written to.
    pub fn get_log_root(&self, location: StorageLocation) -> DirectoryPath {
        match (location, self.get_work_tree_log_root()) {
            (StorageLocation::Workspace, Some(log_root)) => log_root,
            _ => self.get_sessions_path(),
        }
    }

    /// Every log root that may hold logs of this project, whatever the current configuration.
    pub fn list_log_roots(&self) -> Vec<DirectoryPath> {
        let mut log_roots = vec![self.get_sessions_path()];
        log_roots.extend(self.get_work_tree_log_root());
        log_roots
    }

    fn get_work_tree_path(&self, name: &str) -> Option<DirectoryPath> {
        Some(DirectoryPath::from_trusted(self.work_tree.as_ref()?).join(".dsh").join(name))
    }
}

/// Identifies the files of one session.
#[derive(Clone, Debug)]
pub struct SessionPaths {
    /// The project that the session started in.
    pub project: Project,
    pub session_key: SessionKey,
    /// The session whose session notes it uses: itself or, for a subagent, the session that started it.
    pub notes_owner: SessionKey,
}

//! The project and the notes that an operation works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::engine::Engine;
use super::session_state::SessionState;
use crate::config::KitConfig;
use crate::notes::{NoteRepository, Scope, ScopeSnapshot, Snapshots};
use crate::project::{GitAccess, Project, ProjectResolver, SessionPaths, locate_work_tree};
use crate::task::CancellationToken;
use crate::{Error, Result};

pub struct Workspace {
    pub engine: Arc<Engine>,
    pub config: Arc<KitConfig>,
    /// `None` if only the user's notes are available.
    pub project: Option<Project>,
    /// `None` outside a session.
    pub session: Option<SessionPaths>,
    /// The base of relative paths.
    pub directory: Option<PathBuf>,
    pub(super) notes: NoteRepository,
    pub(super) live_session: Option<Arc<SessionState>>,
    registration_error: Option<Arc<Error>>,
}

impl Workspace {
    /// A workspace with only the user's notes. The history records `author` with each change.
    pub fn new(engine: Arc<Engine>, config: Arc<KitConfig>, author: &str) -> Self {
        Self {
            notes: NoteRepository::new(&engine.data_directory, author),
            engine,
            config,
            project: None,
            session: None,
            directory: None,
            live_session: None,
            registration_error: None,
        }
    }

    /// Adds the project of `directory`, if it has one. Writes nothing.
    pub fn find_project(mut self, directory: &Path) -> Result<Self> {
        let project = ProjectResolver::new(&self.engine.data_directory, directory).find_project()?;
        self.directory = Some(directory.into());
        Ok(self.set_project(project))
    }

    /// Adds the project of `directory`, and creates it if there is none.
    pub fn register_project(mut self, directory: &Path) -> Result<Self> {
        let data_directory = &self.engine.data_directory;
        let _lock = data_directory.lock_records()?;
        let project = ProjectResolver::new(data_directory, directory).register_project(GitAccess::ReadWrite)?;
        self.directory = Some(directory.into());
        Ok(self.set_project(Some(project)))
    }

    /// Adds the project whose data directory is `name`. The name is looked up, and never joined to a path.
    pub fn select_project(self, name: &str) -> Result<Self> {
        let data_directory = &self.engine.data_directory;
        let project = data_directory.list_projects()?.into_iter().find(|project| project.name == name);
        let project = project.ok_or_else(|| Error::ProjectNotFound { name: name.into() })?;
        let project = locate_work_tree(data_directory, project)?;
        Ok(self.set_project(Some(project)))
    }

    pub fn with_cancellation(mut self, token: CancellationToken) -> Self {
        self.notes.cancellation = token;
        self
    }

    /// Registers the session. If that fails, as on a full disk, the workspace has whatever can be found.
    pub(super) fn open_session(engine: Arc<Engine>, config: Arc<KitConfig>, state: Arc<SessionState>) -> Self {
        let working_directory = state.working_directory.lock().clone();
        let registration = state.context.register_session().and_then(|_| match working_directory {
            Some(directory) => directory.register_project(&state.context),
            None => Ok(()),
        });
        let registration_error = registration.err().map(Arc::new);
        Self { registration_error, ..Self::find_session(engine, config, state) }
    }

    /// Writes nothing and takes no lock.
    pub(super) fn find_session(engine: Arc<Engine>, config: Arc<KitConfig>, state: Arc<SessionState>) -> Self {
        let paths = state.context.find_paths().ok().flatten();
        let working_directory = state.working_directory.lock().clone();
        let current_project = working_directory.as_ref().and_then(|directory| directory.find_project(&state.context));
        let current_project = current_project.or_else(|| state.context.get_assigned_project());
        let project = current_project.or_else(|| paths.as_ref().map(|paths| paths.project.clone()));
        let mut workspace = Self::new(engine, config, &state.context.header.id).set_project(project);
        if let Some(paths) = &paths {
            workspace.notes.add_session_scope(paths);
        }
        workspace.session = paths;
        workspace.directory =
            Some(working_directory.as_ref().map_or(&state.context.header.cwd, |directory| &directory.path).clone());
        workspace.live_session = Some(state);
        workspace
    }

    /// Fails with the cause if `scope` is unavailable because the session could not be registered.
    pub(super) fn check_scope(&self, scope: Scope) -> Result<()> {
        match &self.registration_error {
            Some(source) if self.notes.get_notes_path(scope).is_none() => {
                Err(Error::ProjectRegistration { source: source.clone() })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn require_session(&self) -> Result<&SessionPaths> {
        self.check_scope(Scope::Session)?;
        self.session.as_ref().ok_or(Error::SessionRequired)
    }

    pub(super) fn scan_scope(&self, scope: Scope) -> Arc<ScopeSnapshot> {
        self.engine.note_cache.scan_scope(&self.notes, scope)
    }

    pub(super) fn scan_all_scopes(&self) -> Snapshots {
        self.engine.note_cache.scan_all_scopes(&self.notes)
    }

    fn set_project(mut self, project: Option<Project>) -> Self {
        if let Some(project) = &project {
            self.notes.add_repo_scope(project, self.config.repo_location);
        }
        self.project = project;
        self
    }
}

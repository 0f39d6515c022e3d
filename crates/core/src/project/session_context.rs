//! Maps a session to its project. The mapping is resolved lazily, persisted, and inherited by forks and subagents.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::data_directory::DataDirectory;
use super::paths::{Project, SessionPaths};
use super::resolver::{GitAccess, ProjectResolver};
use super::session_header::SessionHeader;
use super::session_key::SessionKey;
use super::session_registry::{SessionRecord, read_session_record, write_session_record};
use crate::Result;
use crate::config::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
use crate::fs::{WalkOptions, get_mode, walk_directory, write_nested_file};

pub struct SessionContext {
    pub data_directory: DataDirectory,
    pub header: SessionHeader,
    pub session_key: SessionKey,
    is_read_only: AtomicBool,
    registered_paths: OnceLock<SessionPaths>,
    assigned_project: Mutex<Option<Project>>,
}

impl SessionContext {
    pub fn new(data_directory: DataDirectory, header: SessionHeader) -> Self {
        let session_key = SessionKey::from_id(&header.id);
        Self {
            data_directory,
            header,
            session_key,
            is_read_only: false.into(),
            registered_paths: OnceLock::new(),
            assigned_project: Mutex::default(),
        }
    }

    /// Whether the host's file policy for the session is read-only.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only.load(Ordering::Relaxed)
    }

    pub fn set_read_only(&self, is_read_only: bool) {
        self.is_read_only.store(is_read_only, Ordering::Relaxed);
    }

    pub fn get_git_access(&self) -> GitAccess {
        if self.is_read_only() { GitAccess::ReadOnly } else { GitAccess::ReadWrite }
    }

    pub fn is_registered(&self) -> bool {
        self.registered_paths.get().is_some()
    }

    /// The session's paths if its project is registered. Writes nothing.
    pub fn find_paths(&self) -> Result<Option<SessionPaths>> {
        if let Some(paths) = self.registered_paths.get() {
            return Ok(Some(paths.clone()));
        }
        let resolver = ProjectResolver::new(&self.data_directory, &self.header.cwd);
        if let Some(record) = read_session_record(&self.data_directory, &self.session_key)? {
            let paths = self.resolve_paths(record, &resolver)?;
            return Ok(Some(self.registered_paths.get_or_init(|| paths).clone()));
        }
        if let Some(parent) = self.read_parent_record()? {
            let record = self.build_record(parent.project.clone(), Some(&parent));
            return self.resolve_paths(record, &resolver).map(Some);
        }
        let Some(project) = resolver.find_project()? else { return Ok(None) };
        let notes_owner = self.build_record(project.name.clone(), None).notes_owner;
        Ok(Some(SessionPaths { project, session_key: self.session_key.clone(), notes_owner }))
    }

    /// The session's paths. The first call registers the session and its project.
    pub fn register_session(&self) -> Result<&SessionPaths> {
        if let Some(paths) = self.registered_paths.get() {
            return Ok(paths);
        }
        let _lock = self.data_directory.lock_records()?;
        let resolver = ProjectResolver::new(&self.data_directory, &self.header.cwd);
        let record = match read_session_record(&self.data_directory, &self.session_key)? {
            Some(record) => record,
            None => self.create_record(&resolver)?,
        };
        let paths = self.resolve_paths(record, &resolver)?;
        Ok(self.registered_paths.get_or_init(|| paths))
    }

    /// The project whose notes the session uses, if the user chose one. It is known once the paths are.
    pub fn get_assigned_project(&self) -> Option<Project> {
        self.assigned_project.lock().clone()
    }

    /// Makes the session, and its later forks and subagents, use `project`. The caller holds the lock on the records.
    pub fn assign_project(&self, project: Project) -> Result<()> {
        if let Some(mut record) = read_session_record(&self.data_directory, &self.session_key)? {
            record.assigned_project = Some(project.name.clone());
            write_session_record(&self.data_directory, &self.session_key, &record)?;
        }
        *self.assigned_project.lock() = Some(project);
        Ok(())
    }

    fn create_record(&self, resolver: &ProjectResolver) -> Result<SessionRecord> {
        let parent = self.read_parent_record()?;
        let project_name = match &parent {
            Some(parent) => parent.project.clone(),
            None => resolver.register_project(self.get_git_access())?.name,
        };
        if let Some(parent) = &parent
            && self.header.is_fork()
        {
            self.copy_session_notes(parent)?;
        }
        let record = self.build_record(project_name, parent.as_ref());
        write_session_record(&self.data_directory, &self.session_key, &record)?;
        Ok(record)
    }

    fn copy_session_notes(&self, parent: &SessionRecord) -> Result<()> {
        let project = self.data_directory.get_project(&parent.project);
        let Some(source) = project.get_session_notes_path(&parent.notes_owner).open_existing()? else { return Ok(()) };
        let target = project.get_session_notes_path(&self.session_key).open_or_create()?;
        let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
        for entry in walk_directory(&source, options)?.entries {
            // An unreadable entry is not a note for the parent either.
            if let Ok(bytes) = source.read_file(&entry.path, MAX_NOTE_BYTES as u64) {
                write_nested_file(&target, &entry.path, &bytes, get_mode(&entry.metadata))?;
            }
        }
        Ok(())
    }

    fn read_parent_record(&self) -> Result<Option<SessionRecord>> {
        match self.header.get_parent_key() {
            Some(parent_key) => read_session_record(&self.data_directory, &parent_key),
            None => Ok(None),
        }
    }

    fn build_record(&self, project: String, parent_record: Option<&SessionRecord>) -> SessionRecord {
        let parent = self.header.get_parent_key();
        let is_subagent = self.header.is_subagent();
        let notes_owner = match (parent_record, &parent) {
            (Some(parent_record), _) if is_subagent => &parent_record.notes_owner,
            (None, Some(parent_key)) if is_subagent => parent_key,
            _ => &self.session_key,
        };
        let assigned_project = parent_record.and_then(|record| record.assigned_project.clone());
        SessionRecord { project, notes_owner: notes_owner.clone(), parent, is_subagent, assigned_project }
    }

    fn resolve_paths(&self, record: SessionRecord, resolver: &ProjectResolver) -> Result<SessionPaths> {
        if let Some(name) = &record.assigned_project {
            let assigned_project = resolver.resolve_work_tree(self.data_directory.get_project(name))?;
            *self.assigned_project.lock() = Some(assigned_project);
        }
        let project = resolver.resolve_work_tree(self.data_directory.get_project(&record.project))?;
        Ok(SessionPaths { project, session_key: self.session_key.clone(), notes_owner: record.notes_owner })
    }
}

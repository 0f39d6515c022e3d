//! Follows an agent that changes its working directory into another project.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::project::{Project, ProjectResolver, SessionContext};

pub struct WorkingDirectory {
    pub path: PathBuf,
    project: OnceLock<Option<Project>>,
}

impl WorkingDirectory {
    pub fn new(path: PathBuf) -> Self {
        Self { path, project: OnceLock::new() }
    }

    pub fn is_resolved(&self) -> bool {
        self.project.get().is_some()
    }

    /// The directory's project, if it is registered. Takes no lock.
    pub fn find_project(&self, context: &SessionContext) -> Option<Project> {
        match self.project.get() {
            Some(project) => project.clone(),
            None => ProjectResolver::new(&context.data_directory, &self.path).find_project().ok()?,
        }
    }

    /// A repository becomes a project. Any other directory, such as a subdirectory or `/tmp`, does not.
    pub fn register_project(&self, context: &SessionContext) -> crate::Result<()> {
        if self.project.get().is_none() {
            let _lock = context.data_directory.lock_records()?;
            let resolver = ProjectResolver::new(&context.data_directory, &self.path);
            let project = match resolver.is_in_repository() {
                true => Some(resolver.register_project(context.get_git_access())?),
                false => resolver.find_project()?,
            };
            self.project.get_or_init(|| project);
        }
        Ok(())
    }
}

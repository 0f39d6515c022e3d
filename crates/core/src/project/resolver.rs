//! Maps a directory to its project: by the id in its repository, else by its path, else by its `origin`.

use std::path::{Path, PathBuf};

use super::binding::{read_binding, remove_binding, update_binding};
use super::data_directory::DataDirectory;
use super::git::{Repository, find_work_tree, read_origin, read_project_id};
use super::message::{ProjectMessage, write_message};
use super::paths::Project;
use super::record::{
    CloneRecord, find_project_by_origin, list_origins, read_last_root, read_project_record, touch_project_record,
    write_project_record,
};
use crate::Result;
use crate::fs::read_file_id;
use crate::hash::hash_bytes;

const MAX_NAME_CHARS: usize = 40;
const MAX_RECORDED_CLONES: usize = 64;

/// Whether the project id may be written into the repository.
#[derive(Clone, Copy, PartialEq)]
pub enum GitAccess {
    ReadOnly,
    ReadWrite,
}

enum ProjectMatch {
    Registered(Project),
    /// The directory is a clone or a copy that has not joined the project yet.
    NewClone(Project),
}

pub struct ProjectResolver<'a> {
    data_directory: &'a DataDirectory,
    /// The root of the git work tree, or else the directory itself.
    work_tree: PathBuf,
    repository: Option<Repository>,
}

impl<'a> ProjectResolver<'a> {
    pub fn new(data_directory: &'a DataDirectory, directory: &Path) -> Self {
        let directory = dunce::canonicalize(directory).unwrap_or_else(|_| directory.into());
        let work_tree = find_work_tree(&directory, data_directory.get_user_home());
        let repository = work_tree.and_then(Repository::open);
        let mut resolver = Self { data_directory, work_tree: work_tree.unwrap_or(&directory).into(), repository };
        if resolver.points_into_other_checkout() {
            resolver.repository = None;
        }
        resolver
    }

    pub fn is_in_repository(&self) -> bool {
        self.repository.is_some()
    }

    /// The project that the directory has, or that it would join. Writes nothing.
    pub fn find_project(&self) -> Result<Option<Project>> {
        let Some(ProjectMatch::Registered(project) | ProjectMatch::NewClone(project)) = self.match_project()? else {
            return Ok(None);
        };
        Ok(Some(self.attach_work_tree(project)))
    }

    /// Finds or creates the project, and records the directory. The caller holds the lock on the records.
    pub fn register_project(&self, mut git_access: GitAccess) -> Result<Project> {
        let foreign_id = self.find_foreign_id()?;
        let (project, message) = match self.match_project()? {
            Some(ProjectMatch::Registered(project)) => (project, None),
            Some(ProjectMatch::NewClone(project)) => {
                let other_directory = read_last_root(&project)?.unwrap_or_default();
                (project.clone(), Some(ProjectMessage::JoinedClone { project: project.name, other_directory }))
            }
            None => {
                let earlier_project = self.find_earlier_project()?;
                let message = earlier_project.map(|project| ProjectMessage::EarlierProject { project: project.name });
                (self.create_project(foreign_id.clone()), message)
            }
        };
        // Another data directory still needs the id that it wrote.
        if foreign_id.is_some() {
            git_access = GitAccess::ReadOnly;
        }
        if self.read_stored_id().as_deref() != Some(project.get_id()) {
            // The path identifies the project until the id is stored, and permanently if it cannot be.
            self.record_directory(&project)?;
            if let (Some(repository), GitAccess::ReadWrite) = (&self.repository, git_access) {
                let _ = repository.write_project_id(project.get_id());
            }
        }
        self.record_directory(&project)?;
        if let Some(message) = message {
            write_message(&project, &self.work_tree, &message)?;
        }
        Ok(self.attach_work_tree(project))
    }

    /// Moves the directory to `target`, or to a new project. The caller holds the lock on the records.
    pub fn reassign_project(&self, target: Option<Project>) -> Result<Project> {
        let previous = self.find_project()?;
        let project = target.unwrap_or_else(|| self.create_project(None));
        if let Some(repository) = &self.repository {
            repository.write_project_id(project.get_id())?;
        }
        self.record_directory(&project)?;
        if let (Some(previous), Some(repository)) = (previous.filter(|previous| *previous != project), &self.repository)
            && let Some(mut record) = read_project_record(&previous)?
        {
            record.clones.retain(|clone| clone.common_directory != repository.common_directory);
            record.common_directory = record.clones.first().map(|clone| clone.common_directory.clone());
            if let Some(root) =
                record.common_directory.as_deref().filter(|path| path.ends_with(".git")).and_then(Path::parent)
            {
                record.root = root.into();
            }
            write_project_record(&previous, &record)?;
            touch_project_record(&project)?;
        }
        Ok(self.attach_work_tree(project))
    }

    /// Returns `project` with the directory's work tree, unless the directory belongs to another project.
    pub fn resolve_work_tree(&self, project: Project) -> Result<Project> {
        Ok(self.find_project()?.filter(|found| *found == project).unwrap_or(project))
    }

    fn match_project(&self) -> Result<Option<ProjectMatch>> {
        let projects = self.data_directory.list_projects()?;
        let stored_id = self.read_stored_id();
        let id_project = projects.iter().find(|project| Some(project.get_id()) == stored_id.as_deref());
        if let Some(project) = id_project
            && !self.is_copy_of(project)?
        {
            return Ok(Some(ProjectMatch::Registered(project.clone())));
        }
        if let Some(project) = self.find_project_by_path(&projects)? {
            return Ok(Some(ProjectMatch::Registered(project)));
        }
        let Some(origin) = self.read_origin() else { return Ok(None) };
        if let Some(project) = id_project
            && list_origins(self.data_directory, project)?.contains(&origin)
        {
            return Ok(Some(ProjectMatch::NewClone(project.clone())));
        }
        Ok(find_project_by_origin(self.data_directory, &origin)?.map(ProjectMatch::NewClone))
    }

    fn find_project_by_path(&self, projects: &[Project]) -> Result<Option<Project>> {
        let root = self.get_root();
        if let Some(binding) = read_binding(self.data_directory, root)? {
            let project = projects.iter().find(|project| project.name == binding.project);
            return Ok(project.filter(|_| binding.matches_directory(root)).cloned());
        }
        // The first release wrote no bindings, and an archive contains none.
        let id_prefix = self.compute_id_prefix();
        let mut candidates = Vec::new();
        for project in projects.iter().filter(|project| project.get_id().starts_with(&id_prefix)) {
            candidates.extend(
                read_project_record(project)?.filter(|record| record.root == root).map(|record| (project, record)),
            );
        }
        // Only this release records a file id, so that repository came after any project without a binding.
        if candidates.iter().flat_map(|(_, record)| &record.clones).any(|clone| clone.file_id.is_some()) {
            return Ok(None);
        }
        candidates.retain(|(_, record)| record.common_directory.is_none() && record.origin.is_none());
        Ok(candidates.pop().map(|(project, _)| project.clone()))
    }

    /// A project that was last used at this path.
    fn find_earlier_project(&self) -> Result<Option<Project>> {
        let bound_name = read_binding(self.data_directory, self.get_root())?.map(|binding| binding.project);
        let is_earlier = |project: &Project| match &bound_name {
            Some(name) => project.name == *name,
            None => read_last_root(project).is_ok_and(|root| root.as_deref() == Some(self.get_root())),
        };
        Ok(self.data_directory.list_projects()?.into_iter().find(is_earlier))
    }

    /// Updates the project's record, and binds the path unless the repository holds the project id.
    fn record_directory(&self, project: &Project) -> Result<()> {
        let stored_record = read_project_record(project)?;
        let mut record = stored_record.clone().unwrap_or_default();
        let id_repository =
            self.repository.as_ref().filter(|_| self.read_stored_id().as_deref() == Some(project.get_id()));
        record.root = self.get_root().into();
        record.origin = self.read_origin();
        record.common_directory = id_repository.map(|repository| repository.common_directory.clone());
        if let Some(common_directory) = record.common_directory.clone() {
            let file_id = read_file_id(&common_directory);
            record.clones.retain(|clone| clone.common_directory != common_directory && clone.file_id != file_id);
            record.clones.insert(0, CloneRecord { common_directory, file_id, origin: record.origin.clone() });
            record.clones.truncate(MAX_RECORDED_CLONES);
        }
        if stored_record.as_ref() != Some(&record) {
            write_project_record(project, &record)?;
        }
        touch_project_record(project)?;
        match id_repository {
            Some(_) => remove_binding(self.data_directory, self.get_root()),
            None => update_binding(self.data_directory, self.get_root(), &project.name),
        }
    }

    fn create_project(&self, id: Option<String>) -> Project {
        let id = id.unwrap_or_else(|| format!("{}{:08x}", self.compute_id_prefix(), fastrand::u32(..)));
        let directory_name = self.get_root().file_name().unwrap_or_default().to_string_lossy();
        let sanitized_name: String =
            directory_name.chars().take(MAX_NAME_CHARS).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let name = match sanitized_name.trim_matches('-') {
            "" => "project",
            name => name,
        };
        self.data_directory.get_project(&format!("{name}-{id}"))
    }

    /// Whether this repository is none of the project's known clones, one of which still exists.
    fn is_copy_of(&self, project: &Project) -> Result<bool> {
        let Some(Repository { common_directory, .. }) = &self.repository else { return Ok(false) };
        let clones = read_project_record(project)?.unwrap_or_default().clones;
        let file_id = read_file_id(common_directory);
        // A recorded path may have become a symlink to this repository.
        let is_this_repository = |clone: &CloneRecord| {
            (file_id.is_some() && clone.file_id == file_id)
                || dunce::canonicalize(&clone.common_directory).is_ok_and(|path| path == *common_directory)
        };
        Ok(!clones.iter().any(is_this_repository) && clones.iter().any(|clone| clone.holds_id(project)))
    }

    /// Whether `.git` points to a directory that looks separate only because its own work tree has no files yet.
    fn points_into_other_checkout(&self) -> bool {
        let Some(Repository { common_directory, is_separate: true, .. }) = &self.repository else { return false };
        let is_used_from_parent = |project: &Project| {
            Some(project.get_id()) == self.read_stored_id().as_deref()
                && read_last_root(project).is_ok_and(|root| root.as_deref() == common_directory.parent())
        };
        common_directory.ends_with(".git")
            && self.data_directory.list_projects().is_ok_and(|projects| projects.iter().any(is_used_from_parent))
    }

    /// The repository's id, if this data directory does not know it.
    fn find_foreign_id(&self) -> Result<Option<String>> {
        let projects = self.data_directory.list_projects()?;
        Ok(self.read_stored_id().filter(|id| projects.iter().all(|project| project.get_id() != id)))
    }

    fn attach_work_tree(&self, mut project: Project) -> Project {
        project.work_tree = self.work_tree.is_dir().then(|| self.work_tree.clone());
        project
    }

    fn get_root(&self) -> &Path {
        self.repository.as_ref().map_or(&self.work_tree, |repository| &repository.root)
    }

    fn read_origin(&self) -> Option<String> {
        read_origin(&self.repository.as_ref()?.common_directory, self.data_directory.get_user_home())
    }

    fn read_stored_id(&self) -> Option<String> {
        read_project_id(&self.repository.as_ref()?.common_directory)
    }

    /// The first half of an id is a hash of the path, so a lookup by path reads only matching records.
    fn compute_id_prefix(&self) -> String {
        format!("{:08x}", hash_bytes(self.get_root().to_string_lossy().as_bytes()) as u32)
    }
}

/// Returns `project` with the work tree where it was last used, if that still belongs to it.
pub fn locate_work_tree(data_directory: &DataDirectory, project: Project) -> Result<Project> {
    match read_last_root(&project)? {
        Some(root) => ProjectResolver::new(data_directory, &root).resolve_work_tree(project),
        None => Ok(project),
    }
}

//! `project.json`: where a project was last used, and which clones share it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::data_directory::DataDirectory;
use super::git::{read_origin, read_project_id};
use super::paths::Project;
use crate::Result;
use crate::fs::{OpenMode, read_json, write_json};

const RECORD_FILE: &str = "project.json";

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct ProjectRecord {
    pub root: PathBuf,
    /// The git directory of `root`, if it holds the project id.
    #[serde(rename = "git")]
    pub common_directory: Option<PathBuf>,
    /// The normalized `origin` of `root`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The repositories that hold the project id, most recently used first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clones: Vec<CloneRecord>,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CloneRecord {
    #[serde(rename = "git")]
    pub common_directory: PathBuf,
    /// Distinguishes a move of the directory from a copy.
    pub file_id: Option<String>,
    pub origin: Option<String>,
}

impl CloneRecord {
    pub fn holds_id(&self, project: &Project) -> bool {
        read_project_id(&self.common_directory).as_deref() == Some(project.get_id())
    }
}

pub fn read_project_record(project: &Project) -> Result<Option<ProjectRecord>> {
    let mut record: Option<ProjectRecord> = read_json(&project.get_data_path(), RECORD_FILE)?;
    // The first release recorded only one repository.
    if let Some(ProjectRecord { common_directory: Some(common_directory), clones, .. }) = &mut record
        && clones.is_empty()
    {
        clones.push(CloneRecord { common_directory: common_directory.clone(), file_id: None, origin: None });
    }
    Ok(record)
}

pub fn write_project_record(project: &Project, record: &ProjectRecord) -> Result<()> {
    write_json(&project.get_data_path(), RECORD_FILE, record)
}

/// Records that the project is in use now.
pub fn touch_project_record(project: &Project) -> Result<()> {
    Ok(project.get_data_path().open()?.open_file(RECORD_FILE, OpenMode::ReadWrite)?.set_modified(SystemTime::now())?)
}

pub fn read_last_use_time(project: &Project) -> Option<SystemTime> {
    let read_time = |path: &Path| fs_err::metadata(path).ok()?.modified().ok();
    let record_time = read_time(&project.get_data_path().to_path_buf().join(RECORD_FILE));
    record_time.max(read_time(&project.get_sessions_path().to_path_buf()))
}

/// The root of the project's work tree when a session last started in it.
pub fn read_last_root(project: &Project) -> Result<Option<PathBuf>> {
    Ok(read_project_record(project)?.map(|record| record.root))
}

/// Of the projects that have a clone with the normalized `origin`, the one that was used last.
pub fn find_project_by_origin(data_directory: &DataDirectory, origin: &str) -> Result<Option<Project>> {
    let mut projects = data_directory.list_projects()?;
    // One unreadable project must not keep every new clone from being registered.
    projects.retain(|project| {
        list_origins(data_directory, project).is_ok_and(|origins| origins.iter().any(|other| other == origin))
    });
    Ok(projects.into_iter().max_by_key(read_last_use_time))
}

/// The current `origin` of each clone that still exists, and the recorded one of each other.
pub fn list_origins(data_directory: &DataDirectory, project: &Project) -> Result<Vec<String>> {
    let record = read_project_record(project)?.unwrap_or_default();
    let mut origins = Vec::new();
    origins.extend(record.origin.filter(|_| record.common_directory.is_none()));
    for clone in record.clones {
        if clone.holds_id(project) {
            origins.extend(read_origin(&clone.common_directory, data_directory.get_user_home()));
        } else {
            origins.extend(clone.origin);
        }
    }
    Ok(origins)
}

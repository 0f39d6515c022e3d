//! What is stored where, how large it is, and what is wrong. It needs no session.

use std::path::PathBuf;

use serde::Serialize;

use super::agent_import::find_agent_histories;
use super::workspace::Workspace;
use crate::config::LogConfig;
use crate::fs::{Directory, DirectoryPath, OpenMode, PendingFile, WalkOptions, walk_directory};
use crate::import::AgentHistory;
use crate::log::directory::{list_sessions, open_logs};
use crate::log::file::LogFile;
use crate::notes::{Content, NoteProblem, Scope};
use crate::project::{DataDirectory, Project, read_last_root};
use crate::{Cause, ErrorKind, Result};

const MAX_MEASURED_ENTRIES: usize = 1_000_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StorageStatus {
    pub version: &'static str,
    pub home: PathBuf,
    /// The size of everything that the plugin stores in `home`.
    pub total_bytes: u64,
    pub project_count: usize,
    pub user_notes: Usage,
    /// The workspace's project, or every project.
    pub projects: Vec<ProjectUsage>,
    /// 0 if logs never expire.
    pub retain_days: u32,
    pub agent_histories: Vec<AgentHistory>,
    pub problems: Vec<Problem>,
}

#[derive(Default, Serialize)]
pub struct Usage {
    pub path: Option<PathBuf>,
    pub count: usize,
    pub bytes: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectUsage {
    pub name: String,
    /// Where it was last used.
    pub directory: Option<PathBuf>,
    pub notes: Usage,
    pub logs: Usage,
    pub history_bytes: u64,
    pub index_bytes: u64,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Problem {
    HomeMissing,
    NotWritable {
        cause: Cause,
    },
    LogDisabled,
    Unreadable {
        path: PathBuf,
        cause: Cause,
    },
    /// Has the same JSON as `Unreadable`.
    #[serde(rename = "unreadable")]
    SkippedNote {
        path: PathBuf,
        #[serde(serialize_with = "serialize_message")]
        cause: NoteProblem,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatusExtent {
    CurrentProject,
    AllProjects,
}

pub fn get_storage_status(workspace: &Workspace, extent: StatusExtent) -> Result<StorageStatus> {
    let data_directory = &workspace.engine.data_directory;
    let config = workspace.engine.get_log_config()?;
    let mut problems = Vec::from_iter(check_home(data_directory));
    if !config.is_enabled() {
        problems.push(Problem::LogDisabled);
    }
    let user_notes = measure_notes(workspace, Scope::User, &mut problems);
    let all_projects = data_directory.list_projects()?;
    let mut projects = Vec::new();
    if extent == StatusExtent::AllProjects {
        for project in &all_projects {
            let workspace = Workspace::new(workspace.engine.clone(), workspace.config.clone(), "");
            projects.extend(measure_project(&workspace.select_project(&project.name)?, &config, &mut problems)?);
        }
        projects.sort_by(|a, b| a.name.cmp(&b.name));
    } else {
        projects.extend(measure_project(workspace, &config, &mut problems)?);
    }
    Ok(StorageStatus {
        version: env!("CARGO_PKG_VERSION"),
        home: data_directory.get_root().into(),
        total_bytes: user_notes.bytes
            + measure_directory(&DirectoryPath::from_trusted(data_directory.get_plugin_path()))?,
        project_count: all_projects.len(),
        user_notes,
        projects,
        retain_days: config.retain_days,
        agent_histories: find_agent_histories(&workspace.engine),
        problems,
    })
}

/// Writes and removes a temporary file, which also detects a full disk.
fn check_home(data_directory: &DataDirectory) -> Option<Problem> {
    if !data_directory.get_root().exists() {
        return Some(Problem::HomeMissing);
    }
    let write_probe = || -> Result<()> {
        let path = DirectoryPath::from_trusted(data_directory.get_plugin_path());
        let Some(directory) = path.open_existing()? else { return Ok(()) };
        let _lock = data_directory.lock_records()?;
        PendingFile::create(&directory, "probe", b"probe", None).map(drop)
    };
    write_probe().err().map(|error| Problem::NotWritable { cause: error.into() })
}

fn measure_project(
    workspace: &Workspace,
    config: &LogConfig,
    problems: &mut Vec<Problem>,
) -> Result<Option<ProjectUsage>> {
    let Some(project) = &workspace.project else { return Ok(None) };
    Ok(Some(ProjectUsage {
        name: project.name.clone(),
        directory: read_last_root(project)?,
        notes: measure_notes(workspace, Scope::Repo, problems),
        logs: measure_logs(&workspace.engine.data_directory, project, config, problems)?,
        history_bytes: measure_directory(&project.get_data_path().join("history"))?,
        index_bytes: measure_directory(&project.get_data_path().join("index"))?,
    }))
}

fn measure_notes(workspace: &Workspace, scope: Scope, problems: &mut Vec<Problem>) -> Usage {
    let Some(root) = workspace.notes.get_notes_path(scope).map(DirectoryPath::to_path_buf) else {
        return Usage::default();
    };
    let snapshot = workspace.scan_scope(scope);
    problems
        .extend(snapshot.error.as_ref().map(|cause| Problem::Unreadable { path: root.clone(), cause: cause.clone() }));
    let mut usage = Usage::default();
    for entry in &snapshot.entries {
        match &entry.content {
            Content::Text(_) => {
                usage.count += 1;
                usage.bytes += entry.bytes;
            }
            Content::Skipped(cause) => {
                problems
                    .push(Problem::SkippedNote { path: root.join(entry.path.relative_path()), cause: cause.clone() });
            }
        }
    }
    Usage { path: Some(root), ..usage }
}

fn measure_logs(
    data_directory: &DataDirectory,
    project: &Project,
    config: &LogConfig,
    problems: &mut Vec<Problem>,
) -> Result<Usage> {
    let mut usage = Usage { path: Some(project.get_log_root(config.log_location).to_path_buf()), ..Usage::default() };
    for log_root in project.list_log_roots() {
        for session in list_sessions(data_directory, project, &log_root)? {
            let Ok(directory) = log_root.join(&session).open() else { continue };
            let logs = open_logs(&directory)?;
            if !logs.iter().any(|(name, _)| *name == config.log_file) {
                problems.extend(check_log(&directory, &config.log_file));
            }
            usage.count += usize::from(!logs.is_empty());
            usage.bytes += logs.iter().map(|(_, log)| log.length).sum::<u64>();
        }
    }
    Ok(usage)
}

fn check_log(directory: &Directory, name: &str) -> Option<Problem> {
    let error = LogFile::open(directory, name, OpenMode::Read).and_then(|log| log.read_header()).err()?;
    let is_missing = error.kind() == ErrorKind::NotFound;
    (!is_missing).then(|| Problem::Unreadable { path: directory.path().join(name), cause: error.into() })
}

fn measure_directory(path: &DirectoryPath) -> Result<u64> {
    let Some(directory) = path.open_existing()? else { return Ok(0) };
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_MEASURED_ENTRIES, include_hidden: true };
    let entries = walk_directory(&directory, options)?.entries;
    Ok(entries.iter().filter(|entry| entry.metadata.is_file()).map(|entry| entry.metadata.len()).sum())
}

fn serialize_message<S: serde::Serializer>(problem: &NoteProblem, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(problem)
}

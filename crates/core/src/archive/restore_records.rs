//! Restores the records of projects and sessions, and the tombstones of sessions.

use std::collections::HashMap;

use super::inventory::Inventory;
use super::report::RestoreReport;
use crate::Result;
use crate::log::directory::list_stored_logs;
use crate::log::tombstone::{is_forgotten, is_owned_by, write_tombstone};
use crate::project::{
    DataDirectory, Project, ProjectRecord, SessionKey, SessionRecord, find_project_by_origin, find_session_project,
    list_origins, locate_work_tree, read_last_root, write_project_record, write_session_record,
};

/// The local project for each project name in the archive.
pub type ProjectMap = HashMap<String, Project>;

pub fn restore_projects(
    data_directory: &DataDirectory,
    inventory: &Inventory,
    report: &mut RestoreReport,
) -> Result<ProjectMap> {
    let _lock = data_directory.lock_records()?;
    // Every match is made before any project is added, so projects that the archive keeps apart stay apart.
    let local_projects = data_directory.list_projects()?;
    let mut matches = Vec::new();
    for (name, record) in &inventory.projects {
        matches.push((name, record, find_local_project(data_directory, &local_projects, name, record)?));
    }
    let mut projects = ProjectMap::new();
    for (name, record, local_project) in matches {
        report.added_project_count += usize::from(local_project.is_none());
        let project = local_project.unwrap_or_else(|| data_directory.get_project(name));
        if let Some(record) = parse_project_record(record)
            && read_last_root(&project)?.is_none()
        {
            write_project_record(&project, &record)?;
        }
        projects.insert(name.clone(), locate_work_tree(data_directory, project)?);
    }
    Ok(projects)
}

/// A home recreates a malformed record, so an export may hold one.
fn parse_project_record(json: &[u8]) -> Option<ProjectRecord> {
    serde_json::from_slice(json).ok()
}

/// Matches by id, then by `origin`, and without one by directory.
fn find_local_project(
    data_directory: &DataDirectory,
    local_projects: &[Project],
    name: &str,
    record: &[u8],
) -> Result<Option<Project>> {
    let archived_project = data_directory.get_project(name);
    if let Some(project) = local_projects.iter().find(|project| project.get_id() == archived_project.get_id()) {
        return Ok(Some(project.clone()));
    }
    let Some(ProjectRecord { root, origin, .. }) = parse_project_record(record) else { return Ok(None) };
    if let Some(origin) = origin {
        return find_project_by_origin(data_directory, &origin);
    }
    for project in local_projects {
        if read_last_root(project)?.as_ref() == Some(&root) && list_origins(data_directory, project)?.is_empty() {
            return Ok(Some(project.clone()));
        }
    }
    Ok(None)
}

pub fn restore_sessions(
    data_directory: &DataDirectory,
    inventory: &Inventory,
    projects: &ProjectMap,
    report: &mut RestoreReport,
) -> Result<()> {
    for (session, record) in &inventory.sessions {
        let _lock = data_directory.lock_records()?;
        if let Some(project) = projects.get(&record.project)
            && find_session_project(data_directory, session)?.is_none()
        {
            let assigned_project =
                record.assigned_project.as_ref().and_then(|name| Some(projects.get(name)?.name.clone()));
            let record = SessionRecord { project: project.name.clone(), assigned_project, ..record.clone() };
            write_session_record(data_directory, session, &record)?;
        }
    }
    for session in &inventory.tombstones {
        if is_forgotten(data_directory, session)? {
            continue;
        }
        // A tombstone would erase the local log, and a restore deletes nothing.
        if has_local_log(data_directory, session)? {
            report.retained_sessions.push(session.to_string());
        } else {
            write_tombstone(data_directory, session)?;
        }
    }
    Ok(())
}

/// Whether `session` or one of its subagents has a log.
fn has_local_log(data_directory: &DataDirectory, session: &SessionKey) -> Result<bool> {
    let Some(project) = find_session_project(data_directory, session)? else { return Ok(false) };
    Ok(!list_stored_logs(data_directory, &project, |other| is_owned_by(data_directory, other, session))?.is_empty())
}

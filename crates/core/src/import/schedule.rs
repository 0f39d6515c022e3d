//! Orders sessions so that a parent is imported before its forks and subagents, which inherit its project.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::session::SessionJob;
use super::source_file::SourceFile;
use super::transcript::SessionInfo;
use crate::Result;
use crate::log::tombstone::{is_forgotten, is_log_deleted};
use crate::project::{DataDirectory, SessionKey, find_session_project};

/// Bounds the traversal of a cyclic chain of parents.
const MAX_GENERATIONS: usize = 64;

pub type FoundSession<'a> = (&'a SourceFile, SessionInfo);

#[derive(Default)]
pub struct Schedule<'a> {
    /// The jobs of one generation are independent of each other. The largest file is first.
    pub generations: Vec<Vec<SessionJob<'a>>>,
    /// Smaller files with the id of a scheduled session.
    pub duplicates: Vec<FoundSession<'a>>,
    pub forgotten: Vec<FoundSession<'a>>,
}

pub fn schedule_sessions<'a>(data_directory: &DataDirectory, mut found: Vec<FoundSession<'a>>) -> Result<Schedule<'a>> {
    let mut schedule = Schedule::default();
    found.sort_by_key(|(file, _)| Reverse(file.length));
    let mut sessions_by_id = HashMap::new();
    for (_, session) in &found {
        sessions_by_id.entry(session.header.id.as_str()).or_insert(session);
    }
    for (file, session) in &found {
        let lineage = list_lineage(session, &sessions_by_id);
        if !std::ptr::eq(sessions_by_id[session.header.id.as_str()], session) {
            schedule.duplicates.push((file, session.clone()));
        } else if is_lineage_forgotten(data_directory, &lineage)? {
            schedule.forgotten.push((file, session.clone()));
        } else {
            let omits_inherited = lineage.len() > 1 || is_parent_stored(data_directory, session)?;
            if schedule.generations.len() < lineage.len() {
                schedule.generations.resize_with(lineage.len(), Vec::new);
            }
            schedule.generations[lineage.len() - 1].push(SessionJob {
                file,
                session: session.clone(),
                omits_inherited,
            });
        }
    }
    Ok(schedule)
}

/// `session`, followed by those of its ancestors that are in `sessions_by_id`.
fn list_lineage<'a>(session: &'a SessionInfo, sessions_by_id: &HashMap<&str, &'a SessionInfo>) -> Vec<&'a SessionInfo> {
    let find_parent = |child: &&SessionInfo| sessions_by_id.get(child.header.parent.as_ref()?.id.as_str()).copied();
    std::iter::successors(Some(session), find_parent).take(MAX_GENERATIONS).collect()
}

/// Deleting the directory of a log counts as forgetting it. A subagent is forgotten with its parent, even if the subagent was never registered.
fn is_lineage_forgotten(data_directory: &DataDirectory, lineage: &[&SessionInfo]) -> Result<bool> {
    let session_key = SessionKey::from_id(&lineage[0].header.id);
    if let Some(project) = find_session_project(data_directory, &session_key)?
        && is_log_deleted(data_directory, &project, &session_key)?
    {
        return Ok(true);
    }
    for session in lineage {
        if is_forgotten(data_directory, &SessionKey::from_id(&session.header.id))? {
            return Ok(true);
        }
        let Some(parent) = session.header.get_parent_key().filter(|_| session.header.is_subagent()) else { break };
        if is_forgotten(data_directory, &parent)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the parent is registered or forgotten, or can be imported from another agent.
fn is_parent_stored(data_directory: &DataDirectory, session: &SessionInfo) -> Result<bool> {
    let Some(parent) = session.header.get_parent_key() else { return Ok(false) };
    Ok(session.original_path.as_ref().is_some_and(|path| path.is_file())
        || find_session_project(data_directory, &parent)?.is_some()
        || is_forgotten(data_directory, &parent)?)
}

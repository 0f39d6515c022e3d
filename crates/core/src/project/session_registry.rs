//! `session.json`: the project and the parent of each session.

use serde::{Deserialize, Serialize};

use super::data_directory::DataDirectory;
use super::paths::Project;
use super::session_key::SessionKey;
use crate::Result;
use crate::fs::{read_json, write_json};

const RECORD_FILE: &str = "session.json";
/// Bounds the traversal of a cyclic chain of parents.
const MAX_ANCESTORS: usize = 1_000;

#[derive(Clone, Deserialize, Serialize)]
pub struct SessionRecord {
    pub project: String,
    #[serde(rename = "notesOf")]
    pub notes_owner: SessionKey,
    pub parent: Option<SessionKey>,
    #[serde(rename = "subagent")]
    pub is_subagent: bool,
    /// The project that the user moved the session's directory to. The log and the session notes stay in `project`.
    #[serde(rename = "assignedProject", default, skip_serializing_if = "Option::is_none")]
    pub assigned_project: Option<String>,
}

pub struct Ancestor {
    pub session_key: SessionKey,
    /// Every session from the descendant up to this one is a subagent, so this session owns the descendant's work.
    pub is_owner: bool,
}

pub fn read_session_record(data_directory: &DataDirectory, session: &SessionKey) -> Result<Option<SessionRecord>> {
    read_json(&data_directory.get_session_state_path(session), RECORD_FILE)
}

pub fn write_session_record(
    data_directory: &DataDirectory,
    session: &SessionKey,
    record: &SessionRecord,
) -> Result<()> {
    write_json(&data_directory.get_session_state_path(session), RECORD_FILE, record)
}

/// The project that `session` is registered in, with no work tree.
pub fn find_session_project(data_directory: &DataDirectory, session: &SessionKey) -> Result<Option<Project>> {
    Ok(read_session_record(data_directory, session)?.map(|record| data_directory.get_project(&record.project)))
}

/// The ancestors of `session`, nearest first.
pub fn list_ancestors(data_directory: &DataDirectory, session: &SessionKey) -> Result<Vec<Ancestor>> {
    let mut ancestors = Vec::new();
    let mut record = read_session_record(data_directory, session)?;
    let mut is_owner = true;
    while let Some(SessionRecord { parent: Some(parent), is_subagent, .. }) = record
        && ancestors.len() < MAX_ANCESTORS
    {
        is_owner &= is_subagent;
        record = read_session_record(data_directory, &parent)?;
        ancestors.push(Ancestor { session_key: parent, is_owner });
    }
    Ok(ancestors)
}

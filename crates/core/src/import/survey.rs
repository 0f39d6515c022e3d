//! Reports whether an agent has history to import, without reading its transcripts.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::agent::Agent;
use super::batch::create_importer;
use super::manifest::Manifest;
use super::source_file::list_source_files;
use crate::project::DataDirectory;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct AgentHistory {
    pub agent: Agent,
    pub path: PathBuf,
    pub transcript_count: usize,
    /// The transcripts that are new or changed since the last import.
    pub pending_count: usize,
    /// The shell command that imports them.
    pub command: String,
}

/// `None` if the agent's data directory `home` has no transcript.
pub fn survey_history(data_directory: &DataDirectory, agent: Agent, home: &Path) -> Option<AgentHistory> {
    let path = dunce::canonicalize(home).ok()?;
    let files = list_source_files(&*create_importer(agent, &path)).files;
    if files.is_empty() {
        return None;
    }
    let manifest = Manifest::read(data_directory, agent).unwrap_or_default();
    let pending_count = files.iter().filter(|file| manifest.find_current_entry(file).is_none()).count();
    let command = format!("prolong import {}", agent.as_str());
    Some(AgentHistory { agent, path, transcript_count: files.len(), pending_count, command })
}

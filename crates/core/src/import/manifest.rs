//! `imports/<agent>.json`: what earlier imports read, so that an unchanged file is not read again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::copies::CopyGroups;
use super::source_file::SourceFile;
use crate::fs::{ignore_not_found, write_atomically};
use crate::project::DataDirectory;
use crate::{Error, Result};

const MAX_MANIFEST_BYTES: u64 = 128 << 20;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Manifest {
    /// By source path. This is a cache: the logs themselves determine which events are new.
    transcripts: BTreeMap<String, TranscriptEntry>,
    /// The hash of each imported note's content, by source path. A note that the user then deletes stays deleted.
    pub notes: BTreeMap<String, String>,
    pub(super) groups: CopyGroups,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TranscriptEntry {
    length: u64,
    modified: Timestamp,
    pub working_directory: Option<PathBuf>,
    pub state: TranscriptState,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum TranscriptState {
    /// The path of its log.
    Logged(PathBuf),
    /// The time of its last event.
    Expired(Timestamp),
    Empty,
    Duplicate,
    /// Skipped for a reason that the next import checks again.
    Skipped,
}

impl Manifest {
    pub fn read(data_directory: &DataDirectory, agent: Agent) -> Result<Self> {
        let Some(directory) = data_directory.get_imports_path().open_existing()? else { return Ok(Self::default()) };
        let bytes = ignore_not_found(directory.read_file(&format_file_name(agent), MAX_MANIFEST_BYTES))?;
        Ok(serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default())
    }

    pub fn write(&self, data_directory: &DataDirectory, agent: Agent) -> Result<()> {
        let bytes = serde_json::to_vec(self).map_err(Error::internal)?;
        write_atomically(&data_directory.get_imports_path().open_or_create()?, &format_file_name(agent), &bytes, None)
    }

    /// The entry of `file`, unless the file changed since.
    pub(super) fn find_current_entry(&self, file: &SourceFile) -> Option<&TranscriptEntry> {
        let entry = self.transcripts.get(&*file.path.to_string_lossy())?;
        (entry.length == file.length && entry.modified == file.modified).then_some(entry)
    }

    pub(super) fn record_transcript(&mut self, file: &SourceFile, directory: Option<&Path>, state: TranscriptState) {
        let working_directory = directory.map(PathBuf::from);
        let entry = TranscriptEntry { length: file.length, modified: file.modified, working_directory, state };
        self.transcripts.insert(file.path.to_string_lossy().into(), entry);
    }

    /// Removes the entries of transcripts that the agent has deleted.
    pub(super) fn remove_stale_entries(&mut self) {
        self.transcripts.retain(|path, _| Path::new(path).exists());
        self.groups.retain(|_, members| members.iter().any(|member| member.path.exists()));
    }
}

fn format_file_name(agent: Agent) -> String {
    format!("{}.json", agent.as_str())
}

//! The result of an import.

use std::path::PathBuf;

use serde::Serialize;

use super::agent::Agent;
use crate::Cause;
use crate::notes::import::ImportProblem;

/// Each transcript is counted once: as imported, updated, unchanged or skipped.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HistoryImportReport {
    pub agent: Agent,
    pub source: PathBuf,
    pub is_dry_run: bool,
    pub transcript_count: usize,
    /// Sessions that had no log, subagents included.
    pub imported_count: usize,
    pub imported_subagent_count: usize,
    /// Sessions whose log gained events.
    pub updated_count: usize,
    pub unchanged_count: usize,
    /// The events added to logs.
    pub event_count: usize,
    pub skipped: Vec<SkippedTranscript>,
    pub damaged: Vec<DamagedTranscript>,
    pub imported_note_count: usize,
    pub skipped_notes: Vec<SkippedNote>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SkippedTranscript {
    pub path: PathBuf,
    pub reason: SkipReason,
    /// Set for [`SkipReason::Failed`].
    pub error: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum SkipReason {
    /// The file has no message of this agent.
    Empty,
    /// Another transcript has the same events.
    Duplicate,
    /// Codex copied the session from Claude Code.
    CopyOfClaudeCode,
    /// The import was limited to another project.
    OtherProject,
    Forgotten,
    /// The last event is older than `retainDays`.
    Expired,
    Failed,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DamagedTranscript {
    pub path: PathBuf,
    pub line_count: usize,
    pub first_line_number: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SkippedNote {
    pub path: PathBuf,
    #[cfg_attr(test, ts(type = "unknown"))]
    pub reason: NoteSkipReason,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", content = "detail", rename_all = "camelCase")]
pub enum NoteSkipReason {
    /// No transcript and no existing directory shows which project a directory of notes belongs to.
    UnknownProject,
    Rejected(ImportProblem),
    Failed(Cause),
}

impl HistoryImportReport {
    pub fn new(agent: Agent, source: PathBuf, is_dry_run: bool) -> Self {
        Self {
            agent,
            source,
            is_dry_run,
            transcript_count: 0,
            imported_count: 0,
            imported_subagent_count: 0,
            updated_count: 0,
            unchanged_count: 0,
            event_count: 0,
            skipped: Vec::new(),
            damaged: Vec::new(),
            imported_note_count: 0,
            skipped_notes: Vec::new(),
        }
    }

    pub fn has_failures(&self) -> bool {
        self.skipped.iter().any(|skipped| skipped.reason == SkipReason::Failed)
    }
}

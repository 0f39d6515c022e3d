//! The results of an export and of a restore.

use std::path::PathBuf;

use serde::Serialize;

use crate::Cause;
use crate::project::Project;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExportReport {
    pub path: PathBuf,
    pub archive_bytes: u64,
    pub project_count: usize,
    pub note_count: usize,
    pub history_record_count: usize,
    pub log_count: usize,
    pub skipped: Vec<SkippedItem>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RestoreReport {
    pub added_project_count: usize,
    pub added_note_count: usize,
    pub unchanged_note_count: usize,
    pub added_history_record_count: usize,
    pub added_log_count: usize,
    /// Logs that gained the archive's later events.
    pub extended_log_count: usize,
    pub unchanged_log_count: usize,
    /// Notes and logs that were left out because this home has forgotten them.
    pub forgotten_count: usize,
    pub differing_notes: Vec<DifferingNote>,
    /// Logs that both homes continued separately. The local one is kept.
    pub diverged_logs: Vec<PathBuf>,
    /// Sessions that the archive's home has forgotten, and whose logs this home keeps.
    pub retained_sessions: Vec<String>,
    pub failed: Vec<SkippedItem>,
    /// The projects whose logs changed.
    #[serde(skip)]
    pub changed_projects: Vec<Project>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DifferingNote {
    /// The local note, which is unchanged.
    pub path: PathBuf,
    /// The file that has the archive's text. `None` if that text is an earlier version in the history.
    pub copy_path: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct SkippedItem {
    pub path: PathBuf,
    pub reason: Cause,
}

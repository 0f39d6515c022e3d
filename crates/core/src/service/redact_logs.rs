//! Rewrites a project's logs together with their index, and redacts the logs of earlier releases once.

use std::path::PathBuf;
use std::sync::Arc;

use super::engine::Engine;
use crate::erasure::EraseMode;
use crate::fs::{read_json, write_json};
use crate::log::change_table::mark_changed;
use crate::log::directory::list_stored_logs;
use crate::log::rewrite::{EditPlan, plan_redaction, rewrite_log};
use crate::log::stored_log::StoredLog;
use crate::log::tombstone::mark_logged;
use crate::project::{Project, SessionKey};
use crate::{Result, search, secrets};

const PROGRESS_FILE: &str = "log-redaction.json";
/// Increment it to apply the certain credential rules to all stored logs again.
const RULES_VERSION: u32 = 1;

#[derive(serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct RedactionProgress {
    /// The version of the last completed pass.
    rules_version: u32,
}

pub(super) struct RewrittenLog {
    pub path: PathBuf,
    pub erased_count: usize,
    pub mention_count: usize,
}

/// Rewrites each of `logs`, and erases the index data of those that changed. One failure does not stop the others.
pub(super) fn rewrite_logs(
    engine: &Engine,
    project: &Project,
    logs: &[StoredLog],
    mode: EraseMode,
    plan_edits: impl Fn(&StoredLog) -> Result<EditPlan>,
) -> Result<Vec<RewrittenLog>> {
    let mut results = Vec::new();
    let mut changed_sessions = Vec::new();
    for log in logs {
        let result = rewrite_log(&engine.data_directory, log, mode, &plan_edits);
        if result.as_ref().is_ok_and(|plan| plan.erased_count > 0) {
            changed_sessions.push(log.session.clone());
        }
        results.push(result.map(|EditPlan { erased_count, mention_count, .. }| RewrittenLog {
            path: log.get_path(),
            erased_count,
            mention_count,
        }));
    }
    if mode == EraseMode::Apply && !changed_sessions.is_empty() {
        erase_search_data(project, &changed_sessions)?;
    }
    results.into_iter().collect()
}

/// Call it after the logs of `sessions` were rewritten or removed.
pub(super) fn erase_search_data(project: &Project, sessions: &[SessionKey]) -> Result<()> {
    for session in sessions {
        // Without the mark, a reader finds the change at its next full scan.
        let _ = mark_changed(project, session);
    }
    search::erase_index(project, search::EraseTarget::Sessions(sessions))
}

/// Starts [`redact_old_logs`] for every project in the background.
pub fn schedule_old_log_redaction(engine: &Arc<Engine>) {
    let job_engine = engine.clone();
    engine.workers.spawn_job(move || {
        for project in job_engine.data_directory.list_projects().unwrap_or_default() {
            if let Err(error) = redact_old_logs(&job_engine, &project) {
                let name = &project.name;
                job_engine.warnings.report_warning(&format!("the old logs of {name} could not be redacted: {error}"));
            }
        }
    });
}

/// Applies the certain credential rules to the project's logs, unless this version of them was applied before.
pub(super) fn redact_old_logs(engine: &Engine, project: &Project) -> Result<()> {
    let data_path = project.get_data_path();
    let progress: Option<RedactionProgress> = read_json(&data_path, PROGRESS_FILE)?;
    if progress.as_ref().is_some_and(|progress| progress.rules_version >= RULES_VERSION) {
        return Ok(());
    }
    let logs = list_stored_logs(&engine.data_directory, project, |_| Ok(true))?;
    if logs.is_empty() {
        return Ok(());
    }
    let write_progress = |rules_version| {
        let _lock = engine.data_directory.lock_records()?;
        write_json(&data_path, PROGRESS_FILE, &RedactionProgress { rules_version })
    };
    write_progress(0)?;
    for log in logs.iter().filter(|log| log.log_root == project.get_sessions_path()) {
        mark_logged(&engine.data_directory, &log.session)?;
    }
    let plan_edits = |log: &StoredLog| plan_redaction(&engine.data_directory, log, secrets::redact_certain);
    rewrite_logs(engine, project, &logs, EraseMode::Apply, plan_edits)?;
    // A killed pass may have rewritten a log and left its index data.
    if progress.is_some() {
        search::erase_index(project, search::EraseTarget::Project)?;
    }
    write_progress(RULES_VERSION)
}

//! `retainDays`: expired logs are pruned in the background, at start and then about once a day.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;

use super::engine::Engine;
use crate::config::LogConfig;
use crate::fs::DirectoryPath;
use crate::log::retention::prune_logs;
use crate::project::{Project, SessionContext};
use crate::{Result, search};

const PRUNE_INTERVAL: Duration = Duration::from_hours(24);

/// Logs in a work tree are reachable only through a `session` in it.
pub fn schedule_pruning(engine: &Arc<Engine>, config: &LogConfig, session: Option<Arc<SessionContext>>) {
    let Some(cutoff) = config.get_retention_cutoff() else { return };
    let is_data_directory_due = claim_pruning(engine, None);
    let session = session.filter(|session| claim_pruning(engine, Some(session.header.cwd.clone())));
    if !is_data_directory_due && session.is_none() {
        return;
    }
    let job_engine = engine.clone();
    engine.workers.spawn_job(move || {
        let engine = job_engine;
        let mut log_roots = Vec::new();
        if is_data_directory_due {
            let projects = engine.data_directory.list_projects().unwrap_or_default();
            log_roots.extend(projects.into_iter().map(|project| (project.get_sessions_path(), project)));
        }
        if let Some(Ok(Some(paths))) = session.map(|session| session.find_paths()) {
            log_roots.extend(paths.project.get_work_tree_log_root().map(|log_root| (log_root, paths.project)));
        }
        for (log_root, project) in log_roots {
            if let Err(error) = prune_log_root(&engine, &project, &log_root, cutoff) {
                let path = log_root.to_path_buf();
                engine.warnings.report_warning(&format!("old logs in {} could not be pruned: {error}", path.display()));
            }
        }
    });
}

/// Returns whether the logs of `directory` are due, and if so records that they are being pruned.
fn claim_pruning(engine: &Engine, directory: Option<PathBuf>) -> bool {
    let mut prune_times = engine.prune_times.lock();
    let is_due = prune_times.get(&directory).is_none_or(|time| time.elapsed().is_ok_and(|age| age > PRUNE_INTERVAL));
    if is_due {
        prune_times.insert(directory, SystemTime::now());
    }
    is_due
}

fn prune_log_root(engine: &Engine, project: &Project, log_root: &DirectoryPath, cutoff: Timestamp) -> Result<()> {
    let is_open = |session: &_| engine.find_session(session).is_some();
    let pruned_sessions = prune_logs(&engine.data_directory, project, log_root, cutoff, is_open)?;
    if pruned_sessions.is_empty() {
        Ok(())
    } else {
        search::erase_index(project, search::EraseTarget::Sessions(&pruned_sessions))
    }
}

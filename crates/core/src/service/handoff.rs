//! Selects the sessions that a handoff describes.

use std::cmp::Reverse;
use std::time::Duration;

use jiff::Timestamp;

use super::search_projects::open_index;
use super::workspace::Workspace;
use crate::log::directory::lock_log;
use crate::project::read_branch;
use crate::prompt::Notice;
use crate::prompt::handoff::{Activity, RecentSession, format_handoff, format_progress};
use crate::search::{DigestFilter, SessionDigest};
use crate::{ErrorKind, Result};

/// An older session is not preferred, whatever its branch.
const MAX_RECENT_SESSIONS: usize = 20;
/// A session whose job ran this many times before is probably scheduled, and not what the user left off.
const MIN_SCHEDULED_REPEATS: u32 = 2;

/// The handoff that the next new session would receive.
pub fn preview_handoff(workspace: &Workspace) -> Result<Option<String>> {
    Ok(create_handoff(workspace)?.map(|notice| notice.text))
}

pub(super) fn create_handoff(workspace: &Workspace) -> Result<Option<Notice>> {
    let Some(project) = workspace.project.as_ref().filter(|_| is_enabled(workspace)) else { return Ok(None) };
    workspace.engine.flush_logs();
    let filter = DigestFilter { limit: MAX_RECENT_SESSIONS, ..DigestFilter::default() };
    let mut digests = open_index(workspace, project)?.list_digests(&filter)?.digests;
    digests.retain(|digest| workspace.session.as_ref().is_none_or(|own| own.session_key != digest.session));

    let work_tree = project.work_tree.as_ref().map(|path| path.display().to_string());
    let branch = project.work_tree.as_deref().and_then(read_branch);
    digests.sort_by_key(|digest| {
        let is_same_work_tree = digest.work_tree.as_ref().or(digest.directory.as_ref()) == work_tree.as_ref();
        Reverse((digest.repeat_count < MIN_SCHEDULED_REPEATS, digest.branch == branch, is_same_work_tree))
    });
    let add_activity = |digest| RecentSession { activity: find_activity(workspace, &digest), digest };
    let sessions: Vec<_> = digests.into_iter().map(add_activity).collect();
    Ok(format_handoff(&sessions, &workspace.config.recall_tool_name, Timestamp::now()))
}

/// What the workspace's own session was doing, for the notice after a compaction.
pub(super) fn describe_progress(workspace: &Workspace) -> Result<Option<String>> {
    let Some(paths) = workspace.session.as_ref().filter(|_| is_enabled(workspace)) else { return Ok(None) };
    workspace.engine.flush_logs();
    Ok(open_index(workspace, &paths.project)?.find_digest(&paths.session_key)?.as_ref().and_then(format_progress))
}

fn is_enabled(workspace: &Workspace) -> bool {
    let is_log_enabled = workspace.engine.get_log_service().is_some_and(|service| service.config.is_enabled());
    workspace.config.handoff && workspace.config.recall && is_log_enabled
}

/// A process holds the lock on a log for as long as a turn is open.
fn find_activity(workspace: &Workspace, digest: &SessionDigest) -> Activity {
    if !digest.is_turn_open {
        return Activity::Ended;
    }
    match lock_log(&workspace.engine.data_directory, &digest.session, Duration::ZERO) {
        Err(error) if error.kind() == ErrorKind::Locked => Activity::Running,
        _ => Activity::Interrupted,
    }
}

//! Lists past sessions, and reads one of them.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::Timestamp;

use super::engine::Engine;
use super::search_projects::{ProjectSelection, Requester, open_index, open_selected_indexes};
use super::workspace::Workspace;
use crate::project::SessionKey;
use crate::search::{
    DigestFilter, DigestPage, FileAccess, LogExcerpt, ProjectIndex, SessionOutline, store_archived_sessions,
    strip_control_sequences,
};
use crate::text::quote_text;
use crate::warnings::Feature;
use crate::{ArgumentProblem, Error, Result};

const MAX_LISTED_MATCHES: usize = 5;

/// Names one session, and where to look for it.
pub struct SessionReference<'a> {
    /// A session id or unique prefix.
    pub id: &'a str,
    pub projects: &'a ProjectSelection,
    pub requester: Requester,
}

/// Lists digests, newest first. It never waits for the inverted index.
pub fn list_sessions(
    workspace: &Workspace,
    filter: &DigestFilter,
    projects: &ProjectSelection,
    requester: Requester,
) -> Result<DigestPage> {
    let indexes = open_selected_indexes(workspace, projects, requester)?;
    if let [index] = indexes.as_slice() {
        return index.list_digests(filter);
    }
    let page_end = filter.skip.saturating_add(filter.limit);
    let mut merged = DigestPage::default();
    for index in &indexes {
        let page = index.list_digests(&DigestFilter { skip: 0, limit: page_end, ..filter.clone() })?;
        merged.digests.extend(page.digests);
        merged.has_more |= page.has_more;
    }
    let now = Timestamp::now();
    merged.digests.sort_by_cached_key(|digest| {
        Reverse((filter.file.as_ref().and_then(|path| FileAccess::find(digest, path)), digest.get_activity_time(now)))
    });
    merged.has_more |= merged.digests.len() > page_end;
    merged.digests = merged.digests.into_iter().take(page_end).skip(filter.skip).collect();
    Ok(merged)
}

pub fn read_session_outline(workspace: &Workspace, reference: &SessionReference) -> Result<SessionOutline> {
    let (index, session) = resolve_reference(workspace, reference)?;
    index.read_outline(&session)
}

/// Reads `lines` of a session's log, counted from 1, up to about `max_bytes` of text.
pub fn read_session_lines(
    workspace: &Workspace,
    reference: &SessionReference,
    lines: RangeInclusive<u32>,
    max_bytes: usize,
) -> Result<LogExcerpt> {
    let (index, session) = resolve_reference(workspace, reference)?;
    index.read_lines(&session, lines, max_bytes)
}

/// Records in the background that exactly `session_ids` are archived in the host.
pub fn record_archived_sessions(engine: &Arc<Engine>, session_ids: Vec<String>) {
    let job_engine = engine.clone();
    engine.workers.spawn_job(move || {
        if let Err(error) = store_archived_sessions(&job_engine.data_directory, &session_ids) {
            job_engine.warnings.report_disabled_feature(Feature::ArchiveTracking, error.into());
        }
    });
}

/// Finds the session that `id` names in `indexes`. The workspace's own session is found in any project.
pub(super) fn resolve_session(
    workspace: &Workspace,
    indexes: &[Arc<ProjectIndex>],
    id: &str,
) -> Result<(Arc<ProjectIndex>, SessionKey)> {
    let id = id.trim().trim_end_matches('…');
    if let Some(paths) = &workspace.session
        && (paths.session_key.as_str() == id || paths.session_key == SessionKey::from_id(id))
    {
        return Ok((open_index(workspace, &paths.project)?, paths.session_key.clone()));
    }
    let mut matches = find_matching_sessions(indexes, id)?;
    let quoted_id = quote_text(&strip_control_sequences(id), 100);
    let reason = match matches.len() {
        1 => return Ok(matches.remove(0)),
        0 => ArgumentProblem::UnknownSession { quoted_id: quoted_id.to_string() },
        match_count => {
            let examples = matches.iter().take(MAX_LISTED_MATCHES).map(|(_, session)| session.to_string()).collect();
            ArgumentProblem::AmbiguousSession { match_count, examples }
        }
    };
    Err(Error::invalid_argument("session", reason))
}

pub(super) fn find_matching_sessions(
    indexes: &[Arc<ProjectIndex>],
    id: &str,
) -> Result<Vec<(Arc<ProjectIndex>, SessionKey)>> {
    let mut matches = Vec::new();
    for index in indexes {
        matches.extend(index.find_sessions(id)?.into_iter().map(|session| (index.clone(), session)));
    }
    Ok(matches)
}

fn resolve_reference(workspace: &Workspace, reference: &SessionReference) -> Result<(Arc<ProjectIndex>, SessionKey)> {
    let indexes = open_selected_indexes(workspace, reference.projects, reference.requester)?;
    resolve_session(workspace, &indexes, reference.id)
}

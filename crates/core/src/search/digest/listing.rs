//! Lists digests newest first, deriving as few of them as possible.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::archive::read_archived_sessions;
use super::cache::DigestCache;
use super::filter::{DigestFilter, FileAccess, JobGrouping};
use super::job::MIN_JOB_RUNS;
use super::record::DigestRecord;
use super::session_digest::SessionDigest;
use crate::config::MAX_SCOPE_ENTRIES;
use crate::fs::{WalkOptions, walk_directory};
use crate::log::tombstone::is_forgotten;
use crate::notes::Scope;
use crate::project::{DataDirectory, Project, SessionKey};
use crate::search::catalog::LogEntry;
use crate::search::plain_text::strip_control_sequences;

/// The number of digests that are read beyond a page, to count the earlier runs of its jobs.
const JOB_LOOKAHEAD: usize = 16;
/// How far a file system with coarse timestamps can date a log before its last event.
const MAX_TIMESTAMP_LAG: SignedDuration = SignedDuration::from_secs(2);

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DigestPage {
    pub digests: Vec<SessionDigest>,
    pub has_more: bool,
}

struct Candidate {
    log: Arc<LogEntry>,
    record: Arc<DigestRecord>,
    time: Timestamp,
    repeat_count: u32,
}

pub fn list_digests(
    data_directory: &DataDirectory,
    project: &Project,
    cache: &DigestCache,
    logs: Vec<Arc<LogEntry>>,
    filter: &DigestFilter,
) -> DigestPage {
    let now = Timestamp::now();
    let page_end = filter.skip.saturating_add(filter.limit);
    let mut candidates = Vec::new();
    let mut next_check_count = page_end.saturating_add(JOB_LOOKAHEAD);
    for (time_bound, log) in iter_newest_first(&logs) {
        if filter.time_range.since.is_some_and(|since| since.duration_since(time_bound) > MAX_TIMESTAMP_LAG) {
            break;
        }
        if filter.file.is_none() && candidates.len() >= next_check_count {
            let entries = arrange_candidates(&candidates, filter);
            if entries.get(page_end).is_some_and(|entry| entry.time >= time_bound) {
                break;
            }
            next_check_count += next_check_count / 2;
        }
        // An unreadable log has no digest; a search reports it.
        let Ok(record) = cache.load_record(log) else { continue };
        if filter.accepts_digest(record.get_digest(), now)
            && !is_forgotten(data_directory, &log.session).unwrap_or(true)
        {
            let time = record.get_digest().get_activity_time(now);
            candidates.push(Candidate { log: log.clone(), record, time, repeat_count: 0 });
        }
    }
    let entries = arrange_candidates(&candidates, filter);
    let mut page = DigestPage { digests: Vec::new(), has_more: entries.len() > page_end };
    let archived_sessions = read_archived_sessions(data_directory);
    for entry in entries.iter().take(page_end).skip(filter.skip) {
        let digest = complete_digest(project, &entry.log, &entry.record, &archived_sessions);
        page.digests.push(SessionDigest { repeat_count: entry.repeat_count, ..digest });
    }
    page
}

/// Adds the fields that do not come from the log.
pub fn complete_digest(
    project: &Project,
    log: &LogEntry,
    record: &DigestRecord,
    archived_sessions: &BTreeSet<SessionKey>,
) -> SessionDigest {
    let mut digest = record.get_digest().clone();
    digest.project.clone_from(&project.name);
    digest.log_path = log.get_path().display().to_string();
    digest.is_archived = archived_sessions.contains(&log.session);
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let notes = project.get_session_notes_path(&log.session).open().and_then(|notes| walk_directory(&notes, options));
    for entry in notes.unwrap_or_default().entries.iter().filter(|entry| entry.metadata.is_file()) {
        let path = Scope::Session.get_root().join(&entry.path);
        if path.validate().is_ok() {
            digest.session_notes.push(strip_control_sequences(&path.to_string()).into());
        }
    }
    digest
}

/// Yields each log with an upper bound on the time of its events, in descending order. The modification time is the
/// first bound. It is refined from the end of the log on demand, since a copy or a rewrite makes an old log look new.
fn iter_newest_first(logs: &[Arc<LogEntry>]) -> impl Iterator<Item = (Timestamp, &Arc<LogEntry>)> {
    let mut queue: BinaryHeap<_> =
        logs.iter().enumerate().map(|(index, log)| (log.get_modified_time(), false, index)).collect();
    std::iter::from_fn(move || {
        loop {
            let (time_bound, is_refined, index) = queue.pop()?;
            if is_refined {
                return Some((time_bound, &logs[index]));
            }
            let refined_bound = logs[index].read_last_event_time().map_or(time_bound, |time| time.min(time_bound));
            queue.push((refined_bound, true, index));
        }
    })
}

/// Sorts `candidates`, and folds the runs of each repeated job into the first.
fn arrange_candidates(candidates: &[Candidate], filter: &DigestFilter) -> Vec<Candidate> {
    let get_job_key = |candidate: &'_ Candidate| {
        let digest = candidate.record.get_digest();
        digest.job_key.clone().filter(|_| filter.grouping == JobGrouping::Grouped)
    };
    let mut sorted: Vec<_> = candidates.iter().collect();
    sorted.sort_by_cached_key(|candidate| {
        let access = filter.file.as_ref().and_then(|path| FileAccess::find(candidate.record.get_digest(), path));
        Reverse((access, candidate.time, &candidate.log.session))
    });
    let mut run_counts = FxHashMap::<String, usize>::default();
    for job_key in candidates.iter().filter_map(get_job_key) {
        *run_counts.entry(job_key).or_default() += 1;
    }
    let mut entries = Vec::new();
    for candidate in sorted {
        let run_count = match get_job_key(candidate).and_then(|job_key| run_counts.get_mut(&job_key)) {
            Some(0) => continue,
            Some(run_count) if *run_count >= MIN_JOB_RUNS => std::mem::take(run_count),
            _ => 1,
        };
        let Candidate { log, record, time, .. } = candidate;
        entries.push(Candidate {
            log: log.clone(),
            record: record.clone(),
            time: *time,
            repeat_count: run_count as u32 - 1,
        });
    }
    entries
}

//! Selects the sessions of a listing.

use jiff::Timestamp;

use super::session_digest::SessionDigest;
use crate::search::time::TimeRange;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum JobGrouping {
    /// The newest run of a repeated job stands for all of its runs.
    #[default]
    Grouped,
    Separate,
}

#[derive(Clone, Debug)]
pub struct DigestFilter {
    pub time_range: TimeRange,
    /// Only sessions that read or changed this path. Those that changed it come first.
    pub file: Option<String>,
    pub agent: Option<String>,
    /// Only sessions with an unresolved failure.
    pub only_failed: bool,
    pub include_subagents: bool,
    pub include_empty: bool,
    pub grouping: JobGrouping,
    pub skip: usize,
    pub limit: usize,
}

/// Ordered by relevance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileAccess {
    Read,
    Changed,
}

impl Default for DigestFilter {
    fn default() -> Self {
        Self {
            time_range: TimeRange::default(),
            file: None,
            agent: None,
            only_failed: false,
            include_subagents: false,
            include_empty: false,
            grouping: JobGrouping::default(),
            skip: 0,
            limit: 20,
        }
    }
}

impl DigestFilter {
    pub(super) fn accepts_digest(&self, digest: &SessionDigest, now: Timestamp) -> bool {
        let last_time = digest.get_activity_time(now);
        // A subagent's edits appear in no other log.
        let is_relevant = match &self.file {
            Some(path) => FileAccess::find(digest, path).is_some(),
            None => (self.include_subagents || !digest.is_subagent()) && (self.include_empty || !digest.is_empty()),
        };
        is_relevant
            && self.time_range.overlaps(digest.started.min(last_time), last_time)
            && self.agent.as_ref().is_none_or(|agent| *agent == digest.agent)
            && (!self.only_failed || digest.unresolved_failure.is_some())
    }
}

impl FileAccess {
    /// How the session accessed `path`, which may be absolute, relative, a file name, or a directory.
    pub fn find(digest: &SessionDigest, path: &str) -> Option<Self> {
        let path = path.replace('\\', "/");
        let work_tree = digest.work_tree.as_deref().unwrap_or_default().replace('\\', "/");
        let relative_path = path.strip_prefix(&format!("{work_tree}/")).unwrap_or(&path);
        let components = format!("/{}/", relative_path.trim_start_matches("./").trim_matches('/'));
        let matches_path = |accessed: &String| format!("/{accessed}/").contains(&components);
        if digest.changed_files.iter().any(matches_path) {
            Some(Self::Changed)
        } else {
            digest.read_files.iter().any(matches_path).then_some(Self::Read)
        }
    }
}

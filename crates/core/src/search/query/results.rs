//! The result of a search. No text in it has control characters, apart from `\n` and `\t` in a snippet.

use jiff::Timestamp;
use serde::Serialize;

use crate::Cause;
use crate::project::SessionKey;
use crate::search::section_kind::SectionKind;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchResults {
    /// Best first.
    pub groups: Vec<HitGroup>,
    /// `false` if the query has no word to search for.
    pub has_terms: bool,
    /// The words of the query that occur nowhere.
    pub missing_words: Vec<String>,
    /// No passage has the quoted phrase, so the quotes were ignored.
    pub is_phrase_relaxed: bool,
    /// Why some logs could not be searched.
    pub log_errors: Vec<Cause>,
}

/// The hits in one session's log, or in one note.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HitGroup {
    /// Set for a log and for a session note.
    pub session: Option<SessionKey>,
    /// The virtual path of a note.
    pub note: Option<String>,
    /// The real path of the log or the note.
    pub file: String,
    /// `None` for a user note.
    pub project: Option<String>,
    pub title: Option<String>,
    pub agent: Option<String>,
    /// It belongs to the caller's session.
    pub is_current: bool,
    /// The number of other sessions that were left out, because they repeat this job or this text.
    pub similar_session_count: u32,
    /// A note above it on the same subject changed later.
    pub is_older_than_note: bool,
    /// Set for a repo note that names a file which no longer exists.
    pub stale_remark: Option<String>,
    pub hits: Vec<Hit>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    /// The line of the first match.
    pub line: u32,
    #[cfg_attr(test, ts(type = "string"))]
    pub time: Timestamp,
    pub kind: SectionKind,
    pub is_failure: bool,
    /// For a result, its call's command or arguments.
    pub command: Option<String>,
    /// Every second part is a match.
    pub snippet: Vec<String>,
    /// The number of further hits in the session that say the same.
    pub duplicate_count: u32,
    /// A todo list that a later one replaced.
    pub is_superseded: bool,
}

impl SearchResults {
    pub fn count_hits(&self) -> usize {
        self.groups.iter().map(|group| group.hits.len()).sum()
    }
}

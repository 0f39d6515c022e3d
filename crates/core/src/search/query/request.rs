//! A search, and what it may look at.

use std::sync::Arc;

use crate::project::SessionKey;
use crate::search::index::NoteSource;
use crate::search::project_index::ProjectIndex;
use crate::search::section_kind::SectionKind;
use crate::search::time::TimeRange;
use crate::task::CancellationToken;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchScope {
    #[default]
    All,
    Notes,
    /// The caller's log and session notes.
    Session,
}

#[derive(Clone, Debug)]
pub struct SearchRequest {
    /// Quotes make a phrase, and nothing else is syntax.
    pub query: String,
    pub scope: SearchScope,
    /// A session id or unique prefix. A fork includes the events that it inherited.
    pub session: Option<String>,
    /// Only sessions that read or changed this path. Those that changed it come first.
    pub file: Option<String>,
    pub kind: Option<SectionKind>,
    pub only_failed: bool,
    pub time_range: TimeRange,
    /// The number of hits. It is clamped to [`Self::MAX_LIMIT`].
    pub limit: usize,
}

impl SearchRequest {
    pub const DEFAULT_LIMIT: usize = 8;
    pub const MAX_LIMIT: usize = 40;
    pub const MAX_QUERY_BYTES: usize = 10_000;

    pub fn new(query: &str) -> Self {
        Self {
            query: query.into(),
            scope: SearchScope::All,
            session: None,
            file: None,
            kind: None,
            only_failed: false,
            time_range: TimeRange::default(),
            limit: Self::DEFAULT_LIMIT,
        }
    }

    pub fn get_hit_limit(&self) -> usize {
        self.limit.clamp(1, Self::MAX_LIMIT)
    }
}

/// The session from which a search is made.
pub struct Caller {
    pub session: SessionKey,
    pub notes_owner: SessionKey,
    /// An agent has the session's recent events in its context, and its open turn holds the question.
    pub is_agent: bool,
}

pub struct SearchContext {
    pub projects: Vec<Arc<ProjectIndex>>,
    /// Each with the name of its project. The user's notes have none.
    pub notes: Vec<(NoteSource, Option<String>)>,
    /// Whether the session notes of past sessions are searched.
    pub includes_session_notes: bool,
    pub caller: Option<Caller>,
    /// [`SearchRequest::session`], resolved.
    pub selected_session: Option<SessionKey>,
    pub cancellation: CancellationToken,
}

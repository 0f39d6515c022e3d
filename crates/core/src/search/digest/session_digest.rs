//! The digest type.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::project::SessionKey;
use crate::search::time::discount_future_time;

/// Every text is a single line without control characters.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SessionDigest {
    pub session: SessionKey,
    pub project: String,
    /// The host's title, or else the start of the first request.
    pub title: Option<String>,
    #[cfg_attr(test, ts(type = "string"))]
    pub started: Timestamp,
    #[cfg_attr(test, ts(type = "string"))]
    pub ended: Timestamp,
    /// `dsh`, or the agent that an imported session came from.
    pub agent: String,
    pub branch: Option<String>,
    pub directory: Option<String>,
    pub work_tree: Option<String>,
    pub parent: Option<ParentLink>,
    pub first_request: Option<String>,
    pub last_request: Option<String>,
    /// Without the reasoning.
    pub last_reply: Option<String>,
    pub request_count: u32,
    /// The unfinished items of the last todo list.
    pub open_todos: Vec<OpenTodo>,
    /// The other items of that list.
    pub closed_todos: Vec<String>,
    /// When the last todo list was written. `None` if the session never had one.
    #[cfg_attr(test, ts(type = "string | null"))]
    pub todos_updated: Option<Timestamp>,
    /// Virtual paths.
    pub session_notes: Vec<String>,
    /// Latest first. A path inside the work tree is relative to it.
    pub changed_files: Vec<String>,
    pub read_files: Vec<String>,
    /// The last failed command whose job did not succeed afterwards.
    pub unresolved_failure: Option<UnresolvedFailure>,
    /// The last turn has no end: it is running, or its process was killed.
    pub is_turn_open: bool,
    pub is_archived: bool,
    /// Equal for sessions that repeat one job.
    pub job_key: Option<String>,
    /// The number of older runs of the same job that this digest stands for in a listing.
    pub repeat_count: u32,
    pub line_count: u32,
    #[cfg_attr(test, ts(type = "number"))]
    pub log_bytes: u64,
    pub log_path: String,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ParentLink {
    pub session: SessionKey,
    /// `false` for a fork.
    pub is_subagent: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenTodo {
    pub status: String,
    pub content: String,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnresolvedFailure {
    pub command: String,
    /// The first error line. Empty if the output has none.
    pub error: String,
    pub line: u32,
    #[cfg_attr(test, ts(type = "string"))]
    pub time: Timestamp,
}

impl SessionDigest {
    pub(super) fn new(session: SessionKey) -> Self {
        Self {
            session,
            project: String::new(),
            title: None,
            started: Timestamp::UNIX_EPOCH,
            ended: Timestamp::UNIX_EPOCH,
            agent: "dsh".into(),
            branch: None,
            directory: None,
            work_tree: None,
            parent: None,
            first_request: None,
            last_request: None,
            last_reply: None,
            request_count: 0,
            open_todos: Vec::new(),
            closed_todos: Vec::new(),
            todos_updated: None,
            session_notes: Vec::new(),
            changed_files: Vec::new(),
            read_files: Vec::new(),
            unresolved_failure: None,
            is_turn_open: false,
            is_archived: false,
            job_key: None,
            repeat_count: 0,
            line_count: 0,
            log_bytes: 0,
            log_path: String::new(),
        }
    }

    pub fn is_subagent(&self) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.is_subagent)
    }

    /// Whether the session was opened and never used.
    pub fn is_empty(&self) -> bool {
        self.request_count == 0
            && self.last_reply.is_none()
            && self.todos_updated.is_none()
            && self.changed_files.is_empty()
            && self.unresolved_failure.is_none()
    }

    /// The time that listings sort and filter by: the last one that is not in the future.
    pub fn get_activity_time(&self, now: Timestamp) -> Timestamp {
        discount_future_time(self.ended, now).max(discount_future_time(self.started, now))
    }
}

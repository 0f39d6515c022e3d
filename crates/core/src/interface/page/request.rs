//! The requests of the client.

use serde::Deserialize;

use crate::import::Agent;
use crate::notes::{CredentialPolicy, Revision};
use crate::search::TranscriptAnchor;
use crate::service::undo::VersionSide;

#[derive(Deserialize)]
pub struct PageRequest {
    pub project: Option<String>,
    /// The session whose notes `/memories/session` refers to.
    pub session: Option<String>,
    #[serde(flatten)]
    pub call: PageCall,
}

/// Each `path` is a virtual path, and each text `id` is that of a session.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageCall {
    /// Sent when the client starts or its language changes.
    Connect,
    Projects,
    /// The project of a session.
    Locate {
        id: String,
    },
    AgentHistories,
    ImportHistory {
        agent: Agent,
    },

    Notes,
    SessionNotes {
        limit: usize,
    },
    Prompt,
    Inspect {
        path: String,
    },
    Save(SaveArguments),
    Conflict {
        path: String,
        text: String,
    },
    Delete {
        path: String,
        revision: Option<Revision>,
    },
    History {
        path: Option<String>,
        skip: usize,
    },
    Restore {
        path: String,
        id: i64,
        #[serde(default)]
        side: VersionSide,
    },

    Search {
        query: String,
        #[serde(default)]
        all_projects: bool,
    },
    Sessions(SessionFilter),
    Digest {
        id: String,
    },
    Transcript {
        id: String,
        anchor: TranscriptAnchor,
    },
    /// The first line that has `text`, from `line` to the end of that entry's output. Otherwise `line` itself.
    FindLine {
        id: String,
        line: u32,
        text: String,
    },
    Lines {
        id: String,
        first_line: u32,
        last_line: u32,
    },

    /// Without `is_confirmed`, this and the next two calls only report what they would erase.
    ForgetNote {
        path: String,
        is_confirmed: bool,
    },
    ForgetSession {
        id: String,
        is_confirmed: bool,
    },
    Redact {
        text: String,
        is_confirmed: bool,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SaveArguments {
    /// For a new note, the root of its scope.
    pub path: String,
    /// The name within the scope, as the user typed it.
    pub name: Option<String>,
    pub text: String,
    pub revision: Option<Revision>,
    #[cfg_attr(test, ts(optional))]
    pub credential_policy: Option<CredentialPolicy>,
}

/// An empty text does not filter.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct SessionFilter {
    pub since: String,
    pub until: String,
    pub agent: String,
    pub only_failed: bool,
    pub limit: usize,
}

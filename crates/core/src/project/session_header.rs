//! What the host says about a session.

use std::path::PathBuf;

use super::session_key::SessionKey;

#[derive(Clone, Debug, Default)]
pub struct SessionHeader {
    pub id: String,
    pub cwd: PathBuf,
    pub parent: Option<ParentSession>,
    /// The number of leading events that were copied from the parent.
    pub inherited_event_count: u32,
    /// The version of the host's session event log. Event numbers differ between versions.
    pub format_version: u32,
}

#[derive(Clone, Debug)]
pub struct ParentSession {
    pub id: String,
    pub relation: SessionRelation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SessionRelation {
    Fork,
    Subagent,
}

impl SessionHeader {
    pub fn is_fork(&self) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.relation == SessionRelation::Fork)
    }

    pub fn is_subagent(&self) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.relation == SessionRelation::Subagent)
    }

    pub fn get_parent_key(&self) -> Option<SessionKey> {
        self.parent.as_ref().map(|parent| SessionKey::from_id(&parent.id))
    }
}

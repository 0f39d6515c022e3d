//! The in-memory state of one live session.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use super::working_directory::WorkingDirectory;
use crate::log::SessionLog;
use crate::log::file::FileHeader;
use crate::notes::ViewedNotes;
use crate::project::SessionContext;
use crate::prompt::{AgentProfile, AvailableTools, NoticeDelivery, PromptState};

#[derive(Clone, Copy, PartialEq)]
pub enum SessionStart {
    Created,
    /// The session made a request in an earlier process.
    Resumed,
}

/// What the session's agent was given in its last prompt.
#[derive(Clone)]
pub struct AgentSetup {
    pub profile: Arc<AgentProfile>,
    pub tools: AvailableTools,
    pub notes: Arc<str>,
}

#[derive(Default)]
pub struct HintState {
    /// The log's header, and the offset after the last event that was checked for a failure.
    pub checked: Option<(Option<FileHeader>, u64)>,
    /// The log's failure revision before that check.
    pub checked_revision: Option<u64>,
    /// The signatures of the errors whose hints were delivered.
    pub given: BTreeSet<u64>,
}

/// No mutex here is held across I/O, because the host's event loop locks them.
pub struct SessionState {
    pub context: Arc<SessionContext>,
    pub start: SessionStart,
    pub agent: Mutex<Option<AgentSetup>>,
    /// Set while it differs from the directory that the session started in.
    pub working_directory: Mutex<Option<Arc<WorkingDirectory>>>,
    pub log: Mutex<Option<Arc<SessionLog>>>,
    pub prompt: Mutex<Option<PromptState>>,
    /// Whether a prompt that an earlier process persisted is still valid.
    pub may_restore_prompt: AtomicBool,
    pub delivery: Mutex<NoticeDelivery>,
    pub hints: Mutex<HintState>,
    pub is_handoff_pending: AtomicBool,
    pub viewed_notes: ViewedNotes,
    /// The model has not been told where to find what the last compaction dropped.
    pub is_compaction_notice_pending: AtomicBool,
}

impl SessionState {
    pub fn new(context: SessionContext, start: SessionStart) -> Self {
        Self {
            may_restore_prompt: (start == SessionStart::Resumed || context.header.inherited_event_count > 0).into(),
            start,
            is_handoff_pending: (start == SessionStart::Created && context.header.parent.is_none()).into(),
            hints: Mutex::default(),
            agent: Mutex::default(),
            working_directory: Mutex::default(),
            context: context.into(),
            log: Mutex::default(),
            prompt: Mutex::default(),
            delivery: Mutex::default(),
            viewed_notes: ViewedNotes::default(),
            is_compaction_notice_pending: AtomicBool::default(),
        }
    }

    /// Whether the session is new, and continues its parent's conversation.
    pub fn inherits_prompt(&self) -> bool {
        self.start == SessionStart::Created && self.context.header.inherited_event_count > 0
    }

    /// Whether a workspace for the session can be opened without any file access.
    pub fn has_resolved_project(&self) -> bool {
        self.context.is_registered()
            && self.working_directory.lock().as_deref().is_none_or(WorkingDirectory::is_resolved)
    }

    /// A note whose whole text is in `prompt` counts as viewed.
    pub fn set_prompt(&self, prompt: Option<PromptState>) {
        for (path, text) in prompt.iter().flat_map(PromptState::list_loaded_notes) {
            self.viewed_notes.mark_viewed(path, text, 1..=usize::MAX);
        }
        *self.prompt.lock() = prompt;
    }

    pub fn get_log(&self) -> Option<Arc<SessionLog>> {
        self.log.lock().clone()
    }

    /// Returns `None` if the session has no prompt state.
    pub fn with_prompt<T>(&self, operation: impl FnOnce(&mut PromptState) -> T) -> Option<T> {
        self.prompt.lock().as_mut().map(operation)
    }
}

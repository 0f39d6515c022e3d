//! Tracks notices from their preparation until they appear in the session's transcript.

use std::time::{Duration, Instant};

/// A preparation also keeps the project's index open, so one runs at least this often while a session is active.
const MAX_PREPARATION_INTERVAL: Duration = Duration::from_secs(20);

pub struct PendingDelivery {
    /// The message that carries the first notice. An aborted step never delivers it.
    pub message_id: String,
    /// The error that one of the notices is a hint for.
    pub hint_signature: Option<u64>,
}

#[derive(Default)]
pub struct NoticeDelivery {
    /// A preparation is running. On a stalled disk it outlasts its step, and later steps do not start another.
    is_preparing: bool,
    pending: Option<PendingDelivery>,
    last_preparation: Option<Instant>,
}

impl NoticeDelivery {
    /// Whether a recent preparation has left nothing to deliver.
    pub fn is_settled(&self) -> bool {
        let is_recent = self.last_preparation.is_some_and(|time| time.elapsed() < MAX_PREPARATION_INTERVAL);
        is_recent && !self.is_preparing && self.pending.is_none()
    }

    /// Returns `false` if a preparation is already running.
    pub fn start_preparing(&mut self) -> bool {
        !std::mem::replace(&mut self.is_preparing, true)
    }

    /// `pending` is `None` if there is no notice.
    pub fn finish_preparing(&mut self, pending: Option<PendingDelivery>) {
        self.is_preparing = false;
        self.pending = pending;
        self.last_preparation = Some(Instant::now());
    }

    /// Returns the pending delivery if `message_id` carries it.
    pub fn confirm_message(&mut self, message_id: &str) -> Option<PendingDelivery> {
        self.pending.take_if(|pending| pending.message_id == message_id)
    }
}

//! The state machine that keeps a log in step with the host's session event log. It does no I/O.

use std::ops::Range;

/// The maximum number of events that the host forwards before it yields to its event loop.
const MAX_RANGE_LENGTH: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyncState {
    /// Every event so far is in the log or in the queue.
    Current,
    /// Events are missing. New events are dropped, and fetched by the next replay.
    NeedsReplay,
    /// Events before `end` are accepted. Later ones are live events, which a later range covers.
    Replaying {
        end: u32,
        needs_flush: bool,
    },
    Disabled,
}

/// What the host does next in a replay.
#[derive(Debug, PartialEq)]
pub enum ReplayStep {
    Forward(Range<u32>),
    /// Wait for the queue to drain, then read the number of events again.
    Flush,
    Done,
}

impl SyncState {
    pub fn start_replay(first_seq: u32) -> Self {
        Self::Replaying { end: first_seq, needs_flush: false }
    }

    pub fn is_missing_events(self) -> bool {
        matches!(self, Self::NeedsReplay | Self::Replaying { .. })
    }

    pub fn accepts_event(self, seq: u32) -> bool {
        match self {
            Self::Current => true,
            Self::Replaying { end, .. } => seq < end,
            Self::NeedsReplay | Self::Disabled => false,
        }
    }

    /// Ends the current range after `seq`. Returns `false` if no replay is running.
    pub fn end_range_after(&mut self, seq: u32) -> bool {
        let Self::Replaying { end, .. } = self else { return false };
        *end = seq + 1;
        true
    }

    /// `event_count` is the current length of the host's session event log.
    pub fn advance_replay(&mut self, event_count: u32) -> ReplayStep {
        let Self::Replaying { end: start, needs_flush } = *self else { return ReplayStep::Done };
        if start >= event_count {
            *self = Self::Current;
            return ReplayStep::Done;
        }
        if needs_flush {
            *self = Self::Replaying { end: start, needs_flush: false };
            return ReplayStep::Flush;
        }
        let end = event_count.min(start + MAX_RANGE_LENGTH);
        *self = Self::Replaying { end, needs_flush: true };
        ReplayStep::Forward(start..end)
    }
}

#[test]
fn a_replay_covers_every_event_once_including_those_that_arrive_during_it() {
    let mut state = SyncState::start_replay(5);
    assert_eq!(state.advance_replay(1_200), ReplayStep::Forward(5..1_005));
    assert!(state.accepts_event(700) && state.end_range_after(700));
    assert_eq!(state.advance_replay(1_200), ReplayStep::Flush);
    assert!(!state.accepts_event(1_200));
    assert_eq!(state.advance_replay(1_201), ReplayStep::Forward(701..1_201));
    assert_eq!(state.advance_replay(1_201), ReplayStep::Done);
    assert_eq!(state, SyncState::Current);
}

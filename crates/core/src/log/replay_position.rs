//! Finds the last event that a log and the host's session event log have in common.

use std::ops::ControlFlow;

use super::file::LogFile;
use crate::Result;
use crate::project::SessionHeader;

/// An outline of the host's session event log.
pub struct Timeline {
    /// The time of each event in milliseconds, by `seq`. NaN for an event that the host no longer has.
    pub times: Vec<f64>,
    /// The `seq` of each event that starts a step, in ascending order.
    pub step_starts: Vec<u32>,
}

impl Timeline {
    /// A result is formatted according to its call, so a replay starts at the beginning of a step.
    pub fn find_step_start(&self, seq: u32) -> u32 {
        self.step_starts.iter().copied().rfind(|&start| start <= seq).unwrap_or(0)
    }
}

/// Sections that the log has under other numbers, because an upgrade of the host renumbered its events.
#[derive(Debug)]
struct RenumberedSections {
    time_ms: i64,
    count: usize,
}

#[derive(Debug, Default)]
pub struct ReplayPosition {
    /// The first event that may be missing from the log.
    pub next_seq: u32,
    /// The turn of the last common event.
    pub turn: u32,
    /// The log continues past that event with sections that the host does not have under those numbers.
    pub has_diverged: bool,
    renumbered: Option<RenumberedSections>,
}

impl ReplayPosition {
    pub fn find(log: &LogFile, timeline: &Timeline, session: &SessionHeader) -> Result<Self> {
        let mut position = Self { next_seq: session.inherited_event_count, ..Self::default() };
        log.visit_sections_backward(|header, _| {
            let Some(seq) = header.seq else { return ControlFlow::Continue(()) };
            let time_ms = header.time.as_millisecond();
            if let Some(renumbered) = &mut position.renumbered {
                if time_ms != renumbered.time_ms {
                    return ControlFlow::Break(());
                }
                renumbered.count += 1;
                return ControlFlow::Continue(());
            }
            let format_version = header.fields.get_value("v").and_then(|value| value.parse().ok()).unwrap_or(0);
            let is_same_format = format_version == session.format_version;
            if is_same_format && timeline.times.get(seq as usize) == Some(&(time_ms as f64)) {
                position.next_seq = seq + 1;
                position.turn = header.turn;
                return ControlFlow::Break(());
            }
            position.has_diverged = true;
            if !is_same_format && let Some(index) = timeline.times.iter().position(|&time| time == time_ms as f64) {
                position.next_seq = session.inherited_event_count.max(index as u32);
                position.turn = header.turn;
                position.renumbered = Some(RenumberedSections { time_ms, count: 1 });
            }
            ControlFlow::Continue(())
        })?;
        Ok(position)
    }

    /// Whether the section of this event is missing from the log. Call it once per section, in order.
    pub fn needs_event(&mut self, seq: u32, time_ms: i64) -> bool {
        if seq < self.next_seq {
            return false;
        }
        match &mut self.renumbered {
            Some(renumbered) if renumbered.time_ms == time_ms && renumbered.count > 0 => {
                renumbered.count -= 1;
                false
            }
            _ => true,
        }
    }
}

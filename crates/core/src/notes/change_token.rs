//! Detects a change to a file or a directory from its metadata.

use std::time::{Duration, SystemTime};

use cap_std::fs::Metadata;

use crate::fs::get_change_time;

/// Changes whenever the content does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChangeToken {
    bytes: u64,
    change_time: Duration,
}

impl ChangeToken {
    /// `None` while another write could still get the same timestamp.
    pub fn from_metadata(metadata: &Metadata, now: SystemTime) -> Option<Self> {
        let change_time = get_change_time(metadata)?;
        let resolution = Duration::from_millis(if change_time.subsec_nanos() == 0 { 2_000 } else { 20 });
        let age = now.duration_since(SystemTime::UNIX_EPOCH).ok()?.abs_diff(change_time);
        (age > resolution).then_some(Self { bytes: metadata.len(), change_time })
    }
}

//! Records which ranges of which logs each segment holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::log_indexer::index_event;
use super::segment::{RangeInfo, SegmentInfo};
use super::segment_builder::SegmentBuilder;
use crate::project::SessionKey;
use crate::search::catalog::{LogEntry, LogVersion};
use crate::search::events::{BATCH_BYTES, EventBatch, LogPosition, read_events};
use crate::task::CancellationToken;
use crate::{Cause, ErrorKind, Result};

#[derive(Default, Deserialize, Serialize)]
pub struct Manifest {
    pub segments: BTreeMap<u64, SegmentInfo>,
    pub logs: FxHashMap<SessionKey, IndexedLog>,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct IndexedLog {
    /// The version at which `ranges` were verified.
    pub version: LogVersion,
    /// The end of the last complete section.
    pub complete_bytes: u64,
    /// Sorted, and possibly with gaps.
    pub ranges: Vec<IndexedRange>,
    /// Why the log cannot be read.
    pub error: Option<Cause>,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct IndexedRange {
    pub batch: EventBatch,
    pub info: RangeInfo,
}

/// How much of a log that has grown is compared with its checksums. A log that changed otherwise is compared whole.
#[derive(Clone, Copy)]
pub enum Verification {
    Whole,
    LastBytes(u64),
}

impl IndexedLog {
    pub fn count_missing_bytes(&self) -> u64 {
        self.complete_bytes.saturating_sub(self.ranges.iter().map(|range| range.batch.count_bytes()).sum())
    }

    /// The index in `ranges` of the first gap, its start, and its end offset.
    fn find_gap(&self) -> Option<(usize, LogPosition, u64)> {
        let mut position = LogPosition::START;
        for (index, range) in self.ranges.iter().enumerate() {
            if position.offset < range.batch.start.offset {
                return Some((index, position, range.batch.start.offset));
            }
            position = range.batch.end;
        }
        (position.offset < self.complete_bytes).then_some((self.ranges.len(), position, self.complete_bytes))
    }

    /// Drops all ranges if any of them differs from the file.
    fn verify_ranges(&mut self, log: &LogEntry, verification: Verification) -> Result<()> {
        // Read first, so that a concurrent write makes the entry out of date.
        let version = log.read_version().unwrap_or_default();
        let file = log.open_file()?;
        let first_verified_offset = match verification {
            Verification::LastBytes(bytes) if file.length > self.version.bytes => {
                self.ranges.last().map_or(0, |last| last.batch.end.offset.saturating_sub(bytes))
            }
            _ => 0,
        };
        let mut is_valid = true;
        for range in self.ranges.iter().filter(|range| range.batch.end.offset > first_verified_offset) {
            is_valid = is_valid && range.batch.matches_file(&file)?;
        }
        if !is_valid {
            self.ranges.clear();
        }
        self.version = version;
        self.complete_bytes = file.find_complete_length()?;
        self.error = None;
        Ok(())
    }

    fn index_gaps(
        &mut self,
        log: &LogEntry,
        builder: &mut SegmentBuilder,
        cancellation: &CancellationToken,
    ) -> Result<()> {
        let mut file = log.open_file()?;
        while let Some((index, start, end_offset)) = self.find_gap()
            && !builder.is_full()
            && cancellation.check_active().is_ok()
        {
            let batch = read_events(&mut file, start, end_offset, BATCH_BYTES, |event| index_event(builder, event))?;
            self.ranges.insert(index, IndexedRange { batch, info: builder.finish_range(batch.count_bytes()) });
        }
        Ok(())
    }

    fn record_error(&mut self, error: crate::Error) {
        let was_removed = error.kind() == ErrorKind::NotFound;
        *self = Self { error: (!was_removed).then(|| error.into()), ..Self::default() };
    }
}

impl Manifest {
    /// Keeps the ranges of `log` that still hold. An unchanged log is not opened.
    pub fn reconcile_log(&mut self, log: &LogEntry, verification: Verification) {
        if self.is_verified(log) {
            return;
        }
        let indexed = self.logs.entry(log.session.clone()).or_default();
        if let Err(error) = indexed.verify_ranges(log, verification) {
            indexed.record_error(error);
        }
    }

    pub fn is_verified(&self, log: &LogEntry) -> bool {
        self.logs.get(&log.session).is_some_and(|indexed| indexed.version == log.version)
    }

    pub fn count_missing_bytes(&self, log: &LogEntry) -> u64 {
        self.logs.get(&log.session).map_or(0, IndexedLog::count_missing_bytes)
    }

    /// Indexes the gaps of `logs`, in order, until one segment is full. Returns `None` if they have none.
    pub fn build_segment(
        &mut self,
        logs: &[Arc<LogEntry>],
        cancellation: &CancellationToken,
    ) -> Option<(SegmentInfo, Vec<u8>)> {
        let mut builder = SegmentBuilder::new();
        for log in logs {
            if let Some(indexed) = self.logs.get_mut(&log.session)
                && indexed.count_missing_bytes() > 0
                && !builder.is_full()
                && let Err(error) = indexed.index_gaps(log, &mut builder, cancellation)
            {
                builder.discard_range();
                indexed.record_error(error);
            }
        }
        if builder.is_empty() {
            return None;
        }
        let (info, payload) = builder.finish_segment();
        self.segments.insert(info.id, info);
        Some((info, payload))
    }

    /// The ranges of the removed segments become gaps.
    pub fn remove_segments(&mut self, should_remove: impl Fn(&SegmentInfo) -> bool) {
        self.segments.retain(|_, info| !should_remove(info));
        for indexed in self.logs.values_mut() {
            indexed.ranges.retain(|range| self.segments.contains_key(&range.info.segment_id));
        }
    }

    /// Removes the segments that hold a range of a log that was since removed or rewritten.
    pub fn remove_stale_segments(&mut self) {
        let mut live_counts = FxHashMap::<u64, u32>::default();
        for range in self.logs.values().flat_map(|indexed| &indexed.ranges) {
            *live_counts.entry(range.info.segment_id).or_default() += 1;
        }
        self.remove_segments(|info| live_counts.get(&info.id) != Some(&info.range_count));
    }
}

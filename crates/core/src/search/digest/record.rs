//! A digest with the checksums of the log ranges that it was derived from.

use serde::{Deserialize, Serialize};

use super::builder::DigestBuilder;
use super::session_digest::SessionDigest;
use crate::Result;
use crate::search::catalog::{LogEntry, LogVersion};
use crate::search::events::{BATCH_BYTES, EventBatch, LogPosition, read_events};

#[derive(Clone, Deserialize, Serialize)]
pub struct DigestRecord {
    pub version: LogVersion,
    /// Consecutive from the start of the log.
    batches: Vec<EventBatch>,
    builder: DigestBuilder,
}

impl DigestRecord {
    /// Reads what `log` has gained since `previous`. If any earlier byte differs, it reads the whole log.
    pub fn compute(log: &LogEntry, previous: Option<&Self>) -> Result<Self> {
        // Read first, so that a concurrent write makes the record out of date.
        let version = log.read_version().unwrap_or_default();
        let mut file = log.open_file()?;
        let is_valid = |record: &&Self| record.batches.iter().all(|batch| batch.matches_file(&file).unwrap_or(false));
        let (mut batches, mut builder) = match previous.filter(is_valid) {
            Some(previous) => (previous.batches.clone(), previous.builder.clone()),
            None => (Vec::new(), DigestBuilder::new(log.session.clone())),
        };
        let end_offset = file.find_complete_length()?;
        let mut position = batches.last().map_or(LogPosition::START, |batch| batch.end);
        while position.offset < end_offset {
            let mut batch =
                read_events(&mut file, position, end_offset, BATCH_BYTES, |event| builder.add_event(event))?;
            position = batch.end;
            // A log that grows in small steps would otherwise accumulate one batch per step.
            if let Some(last) = batches.pop_if(|last| last.count_bytes() + batch.count_bytes() < BATCH_BYTES) {
                let bytes = file.read_range(last.start.offset..batch.end.offset)?;
                batch = EventBatch { start: last.start, end: batch.end, checksum: crate::hash::hash_bytes(bytes) };
            }
            batches.push(batch);
        }
        builder.update_derived_fields();
        builder.digest.line_count = position.line - 1;
        builder.digest.log_bytes = position.offset;
        Ok(Self { version, batches, builder })
    }

    /// Lacks the fields that do not come from the log.
    pub fn get_digest(&self) -> &SessionDigest {
        &self.builder.digest
    }

    pub fn get_inherited_event_count(&self) -> Option<u32> {
        self.builder.inherited_event_count
    }

    pub fn get_batches(&self) -> &[EventBatch] {
        &self.batches
    }
}

//! Documents, each a log or a note, and the segments that hold them.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::segment::{RangeInfo, Segment};
use crate::Cause;
use crate::notes::NoteEntry;
use crate::project::SessionKey;
use crate::search::catalog::LogEntry;

pub enum Origin {
    Log(Arc<LogEntry>),
    Note {
        entry: Arc<NoteEntry>,
        file: PathBuf,
        /// Set for a session note.
        owner: Option<SessionKey>,
    },
}

pub struct Document {
    pub origin: Origin,
    /// In the order of the text.
    pub ranges: Vec<(Arc<Segment>, RangeInfo)>,
    pub passage_count: u64,
    pub text_bytes: u64,
    pub weighted_bytes: u64,
    pub first_time_ms: i64,
    pub last_time_ms: i64,
}

pub struct SegmentEntry {
    pub segment: Arc<Segment>,
    /// For each range, the index of its document. `None` for a range that no longer holds.
    pub document_indexes: Vec<Option<u32>>,
}

/// An immutable snapshot that queries share.
#[derive(Default)]
pub struct DocumentSet {
    pub documents: Vec<Arc<Document>>,
    pub segments: Vec<SegmentEntry>,
    /// Totals of `documents`.
    pub passage_count: u64,
    pub text_bytes: u64,
    pub weighted_bytes: u64,
    /// Why logs are missing from the set.
    pub errors: Vec<Cause>,
}

impl Document {
    pub fn new(origin: Origin, ranges: Vec<(Arc<Segment>, RangeInfo)>) -> Arc<Self> {
        let list_infos = || ranges.iter().map(|(_, info)| info);
        Arc::new(Self {
            passage_count: list_infos().map(|info| u64::from(info.passage_count)).sum(),
            text_bytes: list_infos().map(|info| info.text_bytes).sum(),
            weighted_bytes: list_infos().map(|info| info.weighted_bytes).sum(),
            first_time_ms: list_infos().map(|info| info.first_time_ms).min().unwrap_or(0),
            last_time_ms: list_infos().map(|info| info.last_time_ms).max().unwrap_or(0),
            origin,
            ranges,
        })
    }

    /// The session whose log or session note this is.
    pub fn get_session(&self) -> Option<&SessionKey> {
        match &self.origin {
            Origin::Log(log) => Some(&log.session),
            Origin::Note { owner, .. } => owner.as_ref(),
        }
    }
}

impl DocumentSet {
    pub fn new(documents: impl Iterator<Item = Arc<Document>>) -> Self {
        let documents: Vec<_> = documents.filter(|document| document.passage_count > 0).collect();
        let mut segments = FxHashMap::default();
        for (document_index, document) in (0..).zip(&documents) {
            for (segment, info) in &document.ranges {
                let entry = segments.entry(segment.info.id).or_insert_with(|| SegmentEntry {
                    segment: segment.clone(),
                    document_indexes: vec![None; segment.info.range_count as usize],
                });
                if let Some(slot) = entry.document_indexes.get_mut(info.range_index as usize) {
                    *slot = Some(document_index);
                }
            }
        }
        Self {
            passage_count: documents.iter().map(|document| document.passage_count).sum(),
            text_bytes: documents.iter().map(|document| document.text_bytes).sum(),
            weighted_bytes: documents.iter().map(|document| document.weighted_bytes).sum(),
            documents,
            segments: segments.into_values().collect(),
            errors: Vec::new(),
        }
    }
}

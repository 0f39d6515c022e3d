//! One process's view of a project's logs: the stored segments, plus segments in memory for what they lack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::document::{Document, DocumentSet, Origin};
use super::manifest::{Manifest, Verification};
use super::segment::{Segment, SegmentStorage};
use super::store::SegmentStore;
use crate::Result;
use crate::fs::FileStat;
use crate::project::SessionKey;
use crate::search::catalog::{LogCatalog, LogEntry};
use crate::task::CancellationToken;

/// More than this is indexed on disk, so that memory stays bounded and other processes share the work.
const MAX_INLINE_BYTES: u64 = 2 << 20;
/// An edit that moves any text changes the last range. The background update verifies the rest.
const VERIFIED_TAIL_BYTES: u64 = 1 << 20;
/// Above this count, the segments in memory are rebuilt as one.
const MAX_MEMORY_SEGMENTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum InlineLimit {
    Bounded,
    /// For a store that cannot be written.
    Unbounded,
}

#[derive(Default)]
pub struct LogView {
    /// The metadata of the stored manifest when it was read. The outer `None` forces a reload.
    loaded_stat: Option<Option<FileStat>>,
    /// The stored manifest, extended by the segments in memory.
    manifest: Manifest,
    segments: FxHashMap<u64, Arc<Segment>>,
    memory_segment_count: usize,
    documents: BTreeMap<SessionKey, Arc<Document>>,
    /// The sessions whose entry in `documents` is out of date.
    pending_sessions: BTreeSet<SessionKey>,
    document_set: Arc<DocumentSet>,
}

impl LogView {
    pub fn invalidate_manifest(&mut self) {
        self.loaded_stat = None;
    }

    pub fn invalidate_sessions(&mut self, sessions: &[SessionKey]) {
        if self.loaded_stat.is_some() {
            self.pending_sessions.extend(sessions.iter().cloned());
        }
    }

    /// Covers every log in `catalog`. Returns `None` if the store must be updated first.
    pub fn update_documents(
        &mut self,
        catalog: &LogCatalog,
        store: &SegmentStore,
        limit: InlineLimit,
        cancellation: &CancellationToken,
    ) -> Result<Option<Arc<DocumentSet>>> {
        let stat = store.stat_manifest();
        let logs = if self.loaded_stat != Some(stat) || self.memory_segment_count > MAX_MEMORY_SEGMENTS {
            *self = Self { manifest: store.read_manifest(), ..Self::default() };
            for info in self.manifest.segments.values() {
                let segment = Segment { info: *info, storage: SegmentStorage::Disk(store.path.clone()) };
                self.segments.insert(info.id, segment.into());
            }
            catalog.list_logs()
        } else if self.pending_sessions.is_empty() {
            return Ok(Some(self.document_set.clone()));
        } else {
            self.pending_sessions.iter().filter_map(|session| catalog.find_log(session).cloned()).collect()
        };
        // Any early return leaves the view incomplete, so it is loaded again.
        self.loaded_stat = None;
        let mut missing_bytes = 0;
        for log in &logs {
            self.manifest.reconcile_log(log, Verification::LastBytes(VERIFIED_TAIL_BYTES));
            missing_bytes += self.manifest.count_missing_bytes(log);
            if missing_bytes > MAX_INLINE_BYTES && limit == InlineLimit::Bounded {
                return Ok(None);
            }
        }
        if missing_bytes > 0 {
            while let Some((info, payload)) = self.manifest.build_segment(&logs, cancellation) {
                self.segments.insert(info.id, Segment { info, storage: SegmentStorage::Memory(payload) }.into());
                self.memory_segment_count += usize::from(!info.is_full);
            }
            cancellation.check_active()?;
        }
        self.replace_documents(&logs);
        self.loaded_stat = Some(stat);
        Ok(Some(self.document_set.clone()))
    }

    fn replace_documents(&mut self, logs: &[Arc<LogEntry>]) {
        for session in std::mem::take(&mut self.pending_sessions) {
            self.documents.remove(&session);
        }
        let mut new_documents = Vec::with_capacity(logs.len());
        for log in logs {
            let ranges = self.manifest.logs.get(&log.session).into_iter().flat_map(|indexed| &indexed.ranges);
            let ranges = ranges
                .filter_map(|range| Some((self.segments.get(&range.info.segment_id)?.clone(), range.info.clone())));
            new_documents.push((log.session.clone(), Document::new(Origin::Log(log.clone()), ranges.collect())));
        }
        self.documents.append(&mut new_documents.into_iter().collect());
        let mut document_set = DocumentSet::new(self.documents.values().cloned());
        for (session, indexed) in &self.manifest.logs {
            document_set.errors.extend(indexed.error.clone().filter(|_| self.documents.contains_key(session)));
        }
        self.document_set = document_set.into();
    }
}

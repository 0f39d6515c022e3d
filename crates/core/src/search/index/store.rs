//! The segments and the manifest on disk, which all processes share.
//!
//! The manifest is the commit point: a file that it does not name is garbage. Nothing is synced, because whatever a
//! crash damages fails its checksum and is rebuilt.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::manifest::{Manifest, Verification};
use super::paged_file::write_pages;
use super::segment::SegmentInfo;
use crate::Result;
use crate::fs::{Directory, DirectoryPath, FileStat, OpenMode, remove_file};
use crate::search::cache_file::{read_cache_file, write_cache_file};
use crate::search::catalog::LogEntry;
use crate::task::CancellationToken;

const MANIFEST_FILE: &str = "manifest";
/// A new process indexes what is unsaved before its first query, so this bounds that query's extra cost.
const MAX_UNSAVED_BYTES: u64 = 128 << 10;
/// The cost of opening a log, as a number of indexed bytes.
const OPEN_COST_BYTES: u64 = 2 << 10;
/// The upper size of each tier of segments. Larger segments are never merged.
const TIER_TEXT_BYTES: [u64; 2] = [1 << 20, 6 << 20];
const MAX_SEGMENTS_PER_TIER: usize = 6;

pub struct SegmentStore {
    pub(super) path: DirectoryPath,
    /// Segments that this process failed to read. They count as absent, even if the manifest cannot be rewritten.
    damaged_ids: Mutex<FxHashSet<u64>>,
}

impl SegmentStore {
    pub fn new(path: DirectoryPath) -> Self {
        Self { path, damaged_ids: Mutex::default() }
    }

    pub fn mark_damaged(&self, segment_id: u64) {
        self.damaged_ids.lock().insert(segment_id);
    }

    pub(super) fn stat_manifest(&self) -> Option<FileStat> {
        self.path.open().ok()?.stat_path(MANIFEST_FILE)
    }

    /// Empty if it is missing or damaged.
    pub(super) fn read_manifest(&self) -> Manifest {
        let manifest = self.path.open().ok().and_then(|directory| read_cache_file(&directory, MANIFEST_FILE));
        let mut manifest: Manifest = manifest.unwrap_or_default();
        let damaged_ids = self.damaged_ids.lock();
        if !damaged_ids.is_empty() {
            manifest.remove_segments(|info| damaged_ids.contains(&info.id));
        }
        manifest
    }

    /// Those of `logs` that the store does not cover exactly.
    pub fn list_unsaved_logs(&self, logs: &[Arc<LogEntry>]) -> Vec<Arc<LogEntry>> {
        let manifest = self.read_manifest();
        logs.iter().filter(|log| !manifest.is_verified(log) || manifest.count_missing_bytes(log) > 0).cloned().collect()
    }

    /// Whether enough is unsaved to justify a segment, or the store holds terms that `logs` may no longer contain.
    pub fn needs_update(&self, logs: &[Arc<LogEntry>]) -> bool {
        let manifest = self.read_manifest();
        let mut unsaved_bytes = 0;
        let mut listed_count = 0;
        for log in logs {
            let indexed = manifest.logs.get(&log.session);
            listed_count += usize::from(indexed.is_some());
            unsaved_bytes += manifest.count_missing_bytes(log);
            match indexed {
                Some(indexed) if indexed.version == log.version || indexed.error.is_some() => {}
                Some(indexed) if log.version.bytes <= indexed.version.bytes => return true,
                _ => unsaved_bytes += OPEN_COST_BYTES + log.version.bytes - indexed.map_or(0, |it| it.version.bytes),
            }
        }
        unsaved_bytes >= MAX_UNSAVED_BYTES || listed_count < manifest.logs.len()
    }

    /// Commits one more segment for `logs`, which are all of the project's. Returns whether gaps remain.
    /// The caller holds the segment lock.
    pub fn commit_next_segment(&self, mut logs: Vec<Arc<LogEntry>>, cancellation: &CancellationToken) -> Result<bool> {
        let mut manifest = self.read_manifest();
        let previous_segments = manifest.segments.clone();
        let sessions: FxHashSet<_> = logs.iter().map(|log| &log.session).collect();
        let mut has_changed_log = manifest.logs.extract_if(|session, _| !sessions.contains(session)).count() > 0;
        let mut volatile_logs = Vec::new();
        for log in &logs {
            if manifest.is_verified(log) {
                continue;
            }
            let previous = manifest.logs.get(&log.session).cloned().unwrap_or_default();
            manifest.reconcile_log(log, Verification::Whole);
            let current = &manifest.logs[&log.session];
            has_changed_log |= *current != previous;
            if previous.error.is_some() || !previous.ranges.is_empty() && current.ranges.is_empty() {
                volatile_logs.push(log.clone());
            }
        }
        manifest.remove_stale_segments();
        remove_crowded_tiers(&mut manifest);

        let directory = self.path.open_or_create()?;
        // Logs of one period share a segment, so that retention removes whole segments.
        logs.sort_by_key(|log| log.version.modified_nanoseconds);
        // A log that `logWindow` rewrites at every turn, or that fails midway, must not keep invalidating a large segment.
        for logs in [&volatile_logs, &logs] {
            if let Some((info, payload)) = manifest.build_segment(logs, cancellation) {
                write_pages(directory.open_file(&info.get_file_name(), OpenMode::CreateNew)?, info.id, &payload)
                    .inspect_err(|_| drop(remove_file(&directory, &info.get_file_name())))?;
            }
        }
        if has_changed_log || manifest.segments != previous_segments {
            commit_manifest(&directory, &manifest)?;
        }
        Ok(logs.iter().any(|log| manifest.count_missing_bytes(log) > 0))
    }
}

/// Writes `manifest`, and removes every file that it does not name.
pub(super) fn commit_manifest(directory: &Directory, manifest: &Manifest) -> Result<()> {
    write_cache_file(directory, MANIFEST_FILE, manifest)?;
    let segment_names: FxHashSet<_> = manifest.segments.values().map(SegmentInfo::get_file_name).collect();
    for name in directory.list_names()? {
        if name != MANIFEST_FILE && !segment_names.contains(&name) {
            remove_file(directory, &name)?;
        }
    }
    Ok(())
}

/// Merges small segments by removing them, so that their ranges are indexed again together.
fn remove_crowded_tiers(manifest: &mut Manifest) {
    let get_tier =
        |info: &SegmentInfo| TIER_TEXT_BYTES.iter().position(|&bytes| info.text_bytes < bytes && !info.is_full);
    for tier in 0..TIER_TEXT_BYTES.len() {
        let is_in_tier = |info: &SegmentInfo| get_tier(info) == Some(tier);
        if manifest.segments.values().filter(|info| is_in_tier(info)).count() >= MAX_SEGMENTS_PER_TIER {
            manifest.remove_segments(is_in_tier);
        }
    }
}

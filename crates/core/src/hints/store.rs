//! Caches the cases of a project's logs, in memory and in one file beside the index.

use std::cmp::Reverse;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::scanner::CaseScanner;
use crate::Result;
use crate::log::file::FileHeader;
use crate::project::{Project, SessionKey};
use crate::search::events::{BATCH_BYTES, EventBatch, LogPosition, read_events};
use crate::search::{
    LogEntry, LogVersion, ProjectIndex, get_cache_path, lock_digests, read_cache_file, write_cache_file,
};

const CACHE_DIRECTORY: &str = "hints";
const CACHE_FILE: &str = "cases";
/// A lookup reads what is new in this many of the most recent logs. The others wait for a background update.
const RECENT_LOG_COUNT: usize = 4;
const MAX_INLINE_SCAN_BYTES: u64 = 16 << 20;
const MAX_OPEN_SCANS: NonZero<usize> = NonZero::new(8).unwrap();

#[derive(Clone, Deserialize, Serialize)]
struct LogCases {
    version: LogVersion,
    summary_line: u32,
    cases: Vec<Case>,
}

/// A scan that continues when its log grows.
#[derive(Default)]
struct OpenScan {
    scanner: CaseScanner,
    header: Option<FileHeader>,
    last_batch: Option<EventBatch>,
}

pub struct CaseStore {
    pub project: Project,
    logs: Mutex<FxHashMap<SessionKey, LogCases>>,
    open_scans: Mutex<LruCache<SessionKey, OpenScan>>,
    is_updating: AtomicBool,
}

impl CaseStore {
    pub fn open(project: Project) -> Self {
        let directory = get_cache_path(&project).join(CACHE_DIRECTORY).open().ok();
        let logs = directory.and_then(|directory| read_cache_file(&directory, CACHE_FILE)).unwrap_or_default();
        let open_scans = Mutex::new(LruCache::new(MAX_OPEN_SCANS));
        Self { project, logs: Mutex::new(logs), open_scans, is_updating: false.into() }
    }

    /// The cases of `signature` in the logs of `index`. Those of `own_session` count only if a compaction has dropped
    /// them.
    pub fn find_cases(
        &self,
        index: &ProjectIndex,
        signature: u64,
        own_session: &SessionKey,
    ) -> Result<Vec<(Arc<LogEntry>, Case)>> {
        for log in self.list_outdated_logs(&index.list_recent_logs(RECENT_LOG_COUNT)?) {
            self.scan_log(log, MAX_INLINE_SCAN_BYTES);
        }
        let mut matches = Vec::new();
        for (session, known) in &*self.logs.lock() {
            for case in known.cases.iter().filter(|case| case.signature == signature) {
                if session != own_session || case.lines[1] < known.summary_line {
                    matches.push((session.clone(), known.version, case.clone()));
                }
            }
        }
        let mut cases = Vec::new();
        for (session, version, case) in matches {
            cases.extend(index.find_log(&session).filter(|log| log.version == version).map(|log| (log, case)));
        }
        Ok(cases)
    }

    /// Scans every log that changed, and saves the result. Returns at once if another thread is doing that.
    pub fn update_cases(&self, logs: &[Arc<LogEntry>]) {
        if self.is_updating.swap(true, SeqCst) {
            return;
        }
        let outdated_logs = self.list_outdated_logs(logs);
        for log in &outdated_logs {
            self.scan_log(log, u64::MAX);
        }
        if !outdated_logs.is_empty() {
            // Without the file, the next process scans again.
            let _ = self.save_cases(logs);
        }
        self.is_updating.store(false, SeqCst);
    }

    /// Those of `logs` that changed since their last scan, newest first.
    fn list_outdated_logs<'a>(&self, logs: &'a [Arc<LogEntry>]) -> Vec<&'a Arc<LogEntry>> {
        let known_logs = self.logs.lock();
        let is_outdated =
            |log: &&Arc<LogEntry>| known_logs.get(&log.session).is_none_or(|known| known.version != log.version);
        let mut outdated_logs: Vec<_> = logs.iter().filter(is_outdated).collect();
        outdated_logs.sort_unstable_by_key(|log| Reverse(log.version.modified_nanoseconds));
        outdated_logs
    }

    /// Does nothing if more than `max_bytes` are unread. An unreadable log has no cases.
    fn scan_log(&self, log: &LogEntry, max_bytes: u64) {
        let mut scan = self.open_scans.lock().pop(&log.session).unwrap_or_default();
        let is_complete = continue_scan(&mut scan, log, max_bytes).unwrap_or_else(|_| {
            scan = OpenScan::default();
            true
        });
        if is_complete {
            let CaseScanner { cases, summary_line, .. } = &scan.scanner;
            let log_cases = LogCases { version: log.version, summary_line: *summary_line, cases: cases.clone() };
            self.logs.lock().insert(log.session.clone(), log_cases);
        }
        self.open_scans.lock().put(log.session.clone(), scan);
    }

    fn save_cases(&self, logs: &[Arc<LogEntry>]) -> Result<()> {
        let _lock = lock_digests(&self.project, Duration::ZERO)?;
        let mut saved_logs = FxHashMap::default();
        for log in logs {
            let Some(known) = self.logs.lock().get(&log.session).cloned() else { continue };
            // If the log was erased or redacted after it was read, the file would restore its text.
            if known.cases.is_empty() || log.read_version() == Some(known.version) {
                saved_logs.insert(&log.session, known);
            }
        }
        write_cache_file(
            &get_cache_path(&self.project).join(CACHE_DIRECTORY).open_or_create()?,
            CACHE_FILE,
            &saved_logs,
        )
    }
}

/// Returns `false`, and reads nothing, if more than `max_bytes` are unread.
fn continue_scan(scan: &mut OpenScan, log: &LogEntry, max_bytes: u64) -> Result<bool> {
    let mut file = log.open_file()?;
    let header = file.read_header()?;
    let end_offset = file.find_complete_length()?;
    let has_only_grown = match &scan.last_batch {
        Some(batch) => header == scan.header && batch.end.offset < end_offset && batch.matches_file(&file)?,
        None => false,
    };
    if !has_only_grown {
        *scan = OpenScan { header, ..OpenScan::default() };
    }
    let mut position = scan.last_batch.map_or(LogPosition::START, |batch| batch.end);
    if end_offset - position.offset > max_bytes {
        return Ok(false);
    }
    while position.offset < end_offset {
        let batch = read_events(&mut file, position, end_offset, BATCH_BYTES, |event| scan.scanner.visit_event(event))?;
        position = batch.end;
        scan.last_batch = Some(batch);
    }
    Ok(true)
}

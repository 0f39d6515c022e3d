//! Caches digests in memory and in one file per session.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::record::DigestRecord;
use crate::Result;
use crate::fs::remove_file;
use crate::project::{Project, SessionKey};
use crate::search::cache_file::{read_cache_file, write_cache_file};
use crate::search::catalog::LogEntry;
use crate::search::paths::{get_digests_path, lock_digests};
use crate::task::CancellationToken;

const MAX_CACHED_DIGESTS: NonZero<usize> = NonZero::new(4096).unwrap();
/// Deriving the digest of a smaller log again costs no more than reading a file.
const MIN_SAVED_LOG_BYTES: u64 = 8 << 10;

pub struct DigestCache {
    project: Project,
    records: Mutex<LruCache<SessionKey, Arc<DigestRecord>>>,
}

impl DigestCache {
    pub fn new(project: &Project) -> Self {
        let mut records = LruCache::unbounded();
        records.resize(MAX_CACHED_DIGESTS);
        Self { project: project.clone(), records: Mutex::new(records) }
    }

    /// The digest of `log` at the version that the catalog saw, or at a later one.
    pub fn load_record(&self, log: &LogEntry) -> Result<Arc<DigestRecord>> {
        let cached = self.records.lock().get(&log.session).cloned();
        let record = match cached.or_else(|| self.read_record(log)) {
            Some(record) if record.version == log.version => record,
            previous => self.compute_record(log, previous.as_deref())?,
        };
        self.records.lock().put(log.session.clone(), record.clone());
        Ok(record)
    }

    /// Updates the files of `changed_logs` without retaining their digests, and removes those that none of `logs` uses.
    pub fn update_files(
        &self,
        logs: &[Arc<LogEntry>],
        changed_logs: &[Arc<LogEntry>],
        cancellation: &CancellationToken,
    ) {
        let is_saved = |log: &&Arc<LogEntry>| log.version.bytes >= MIN_SAVED_LOG_BYTES;
        for log in changed_logs.iter().filter(is_saved).take_while(|_| cancellation.check_active().is_ok()) {
            let previous = self.read_record(log);
            if previous.as_ref().is_none_or(|previous| previous.version != log.version) {
                // The segment build reports an unreadable log.
                let _ = self.compute_record(log, previous.as_deref());
            }
        }
        let used_names: FxHashSet<_> = logs.iter().filter(is_saved).map(|log| log.session.as_str()).collect();
        let Ok(directory) = get_digests_path(&self.project).open() else { return };
        for name in directory.list_names().unwrap_or_default() {
            if !used_names.contains(name.as_str()) {
                let _ = remove_file(&directory, &name);
            }
        }
    }

    fn compute_record(&self, log: &LogEntry, previous: Option<&DigestRecord>) -> Result<Arc<DigestRecord>> {
        let record = DigestRecord::compute(log, previous)?;
        if record.version.bytes >= MIN_SAVED_LOG_BYTES {
            // The digest is correct without its file, so a full disk or a held lock is not an error.
            let _ = self.write_record(log, &record);
        }
        Ok(record.into())
    }

    fn read_record(&self, log: &LogEntry) -> Option<Arc<DigestRecord>> {
        if log.version.bytes < MIN_SAVED_LOG_BYTES {
            return None;
        }
        let record: DigestRecord =
            read_cache_file(&get_digests_path(&self.project).open().ok()?, log.session.as_str())?;
        (record.get_digest().session == log.session).then(|| record.into())
    }

    fn write_record(&self, log: &LogEntry, record: &DigestRecord) -> Result<()> {
        let _lock = lock_digests(&self.project, Duration::ZERO)?;
        // If the log was erased or redacted after it was read, the file would restore its text.
        if log.read_version() != Some(record.version) {
            return Ok(());
        }
        write_cache_file(&get_digests_path(&self.project).open_or_create()?, log.session.as_str(), record)
    }
}

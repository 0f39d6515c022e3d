//! Everything that is derived from one project's logs: the catalog, the digests and the inverted index.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::catalog::{LogCatalog, LogEntry};
use super::digest::{
    DigestCache, DigestFilter, DigestPage, DigestRecord, SessionDigest, complete_digest, list_digests,
    read_archived_sessions,
};
use super::excerpt::{LogExcerpt, read_excerpt};
use super::index::{DocumentSet, InlineLimit, LogView, SegmentStore, SessionNoteIndex, SessionNoteScanner};
use super::outline::{SessionOutline, read_outline_entries};
use super::paths::{get_segments_path, lock_segments};
use super::transcript::{TranscriptAnchor, TranscriptPage, read_transcript_page};
use crate::fs::DirectoryPath;
use crate::log::tombstone::is_forgotten;
use crate::notes::NoteCache;
use crate::project::{DataDirectory, Project, SessionKey};
use crate::task::{CancellationToken, release_free_memory};
use crate::{ArgumentProblem, Error, ErrorKind, Result};

/// How often the background thread stats every log, to find what other programs changed.
const FULL_SCAN_INTERVAL: Duration = Duration::from_secs(15);
/// Lets other threads and processes take the segment lock during a long build.
const LOCK_YIELD_INTERVAL: Duration = Duration::from_millis(2);
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct ProjectIndex {
    pub project: Project,
    pub(super) data_directory: DataDirectory,
    pub(super) digests: DigestCache,
    store: SegmentStore,
    state: Mutex<IndexState>,
    /// Held during an update of the store, so that a query and the background thread do not both build.
    update_lock: Mutex<()>,
}

struct IndexState {
    catalog: LogCatalog,
    log_view: LogView,
    session_notes: SessionNoteIndex,
    last_full_scan: Instant,
    /// The store may be out of date.
    has_unchecked_changes: bool,
}

impl IndexState {
    fn propagate_changes(&mut self) {
        let sessions = self.catalog.take_changes();
        self.has_unchecked_changes |= !sessions.is_empty();
        self.log_view.invalidate_sessions(&sessions);
        self.session_notes.invalidate_sessions(&sessions);
    }
}

impl ProjectIndex {
    pub(super) fn new(
        data_directory: &DataDirectory,
        project: &Project,
        work_tree_log_root: Option<DirectoryPath>,
        log_file: &str,
    ) -> Self {
        let store = SegmentStore::new(get_segments_path(project, work_tree_log_root.as_ref()));
        let log_roots = std::iter::once(project.get_sessions_path()).chain(work_tree_log_root).collect();
        let state = IndexState {
            catalog: LogCatalog::new(data_directory, project, log_roots, log_file),
            log_view: LogView::default(),
            session_notes: SessionNoteIndex::default(),
            last_full_scan: Instant::now(),
            has_unchecked_changes: false,
        };
        Self {
            project: project.clone(),
            data_directory: data_directory.clone(),
            digests: DigestCache::new(project),
            store,
            state: Mutex::new(state),
            update_lock: Mutex::default(),
        }
    }

    /// One log per session, in the order of their keys.
    pub fn list_logs(&self) -> Result<Vec<Arc<LogEntry>>> {
        Ok(self.refresh_state()?.catalog.list_logs())
    }

    /// The most recently written logs, newest first.
    pub fn list_recent_logs(&self, max_count: usize) -> Result<Vec<Arc<LogEntry>>> {
        Ok(self.refresh_state()?.catalog.get_recent_logs().iter().take(max_count).cloned().collect())
    }

    /// The session's log at the last refresh.
    pub fn find_log(&self, session: &SessionKey) -> Option<Arc<LogEntry>> {
        self.state.lock().catalog.find_log(session).cloned()
    }

    /// Lists digests, newest first. It reads only the logs that the page needs, and never builds the inverted index.
    pub fn list_digests(&self, filter: &DigestFilter) -> Result<DigestPage> {
        let list_page = |logs| list_digests(&self.data_directory, &self.project, &self.digests, logs, filter);
        let page = list_page(self.list_logs()?);
        let sessions: Vec<_> = page.digests.iter().map(|digest| digest.session.clone()).collect();
        // Another program may have edited a log that the catalog does not watch.
        if self.recheck_logs(&sessions) { Ok(list_page(self.list_logs()?)) } else { Ok(page) }
    }

    /// `None` if the session has no log, or is forgotten.
    pub fn find_digest(&self, session: &SessionKey) -> Result<Option<SessionDigest>> {
        Ok(self.find_record(session)?.map(|(log, record)| self.create_digest(&log, &record)))
    }

    /// The sessions with a log whose id is `id`, or else starts with it.
    pub fn find_sessions(&self, id: &str) -> Result<Vec<SessionKey>> {
        let state = self.refresh_state()?;
        if let Some(log) = state.catalog.find_log(&SessionKey::from_id(id)) {
            return Ok(vec![log.session.clone()]);
        }
        let sessions = state.catalog.get_sessions().values().flatten().map(|log| &log.session);
        Ok(sessions.filter(|session| session.has_prefix(id)).cloned().collect())
    }

    pub fn read_outline(&self, session: &SessionKey) -> Result<SessionOutline> {
        let (log, record) = self.require_record(session)?;
        let digest = self.create_digest(&log, &record);
        let notes_directory = self.project.get_session_notes_path(session).to_path_buf().display().to_string();
        Ok(SessionOutline { digest, notes_directory, entries: read_outline_entries(&log)? })
    }

    pub fn read_transcript(&self, session: &SessionKey, anchor: TranscriptAnchor) -> Result<TranscriptPage> {
        let (log, record) = self.require_record(session)?;
        read_transcript_page(&log, record.get_batches(), anchor)
    }

    pub fn read_lines(&self, session: &SessionKey, lines: RangeInclusive<u32>, max_bytes: usize) -> Result<LogExcerpt> {
        let (log, record) = self.require_record(session)?;
        read_excerpt(&log, &record, lines, max_bytes)
    }

    /// Brings the stored segments and digests up to date, and returns when they are.
    pub fn update_index(&self, cancellation: &CancellationToken) -> Result<()> {
        let _lock = loop {
            cancellation.check_active()?;
            if let Some(lock) = self.update_lock.try_lock_for(CANCELLATION_POLL_INTERVAL) {
                break lock;
            }
        };
        let logs = self.list_logs()?;
        let unsaved_logs = self.store.list_unsaved_logs(&logs);
        std::thread::scope(|scope| {
            let update_digests = || self.digests.update_files(&logs, &unsaved_logs, cancellation);
            std::thread::Builder::new().name("prolong-digest".into()).spawn_scoped(scope, update_digests)?;
            self.update_segments(cancellation)
        })
    }

    /// The periodic work of the background thread.
    pub(super) fn run_maintenance(&self, note_cache: &NoteCache, cancellation: &CancellationToken) -> Result<()> {
        let mut state = self.refresh_state()?;
        if state.last_full_scan.elapsed() >= FULL_SCAN_INTERVAL {
            state.last_full_scan = Instant::now();
            state.has_unchecked_changes = true;
            state.catalog.scan_all()?;
            state.propagate_changes();
            if state.session_notes.is_loaded() {
                let IndexState { session_notes, catalog, .. } = &mut *state;
                session_notes.invalidate_all();
                session_notes.update_documents(&self.create_note_scanner(note_cache), catalog);
            }
        }
        if self.update_lock.is_locked() || !std::mem::take(&mut state.has_unchecked_changes) {
            return Ok(());
        }
        let logs = state.catalog.list_logs();
        drop(state);
        if self.store.needs_update(&logs) { self.update_index(cancellation) } else { Ok(()) }
    }

    /// The documents of all logs, complete up to their last event.
    pub(super) fn load_log_documents(&self, cancellation: &CancellationToken) -> Result<Arc<DocumentSet>> {
        let mut limit = InlineLimit::Bounded;
        loop {
            let mut state = self.refresh_state()?;
            let IndexState { log_view, catalog, .. } = &mut *state;
            if let Some(documents) = log_view.update_documents(catalog, &self.store, limit, cancellation)? {
                return Ok(documents);
            }
            drop(state);
            // If the store cannot be written, as on a full disk, the next pass indexes everything in memory.
            if let Err(error) = self.update_index(cancellation)
                && error.kind() == ErrorKind::Cancelled
            {
                return Err(error);
            }
            limit = InlineLimit::Unbounded;
        }
    }

    pub(super) fn load_session_notes(&self, note_cache: &NoteCache) -> Arc<DocumentSet> {
        let IndexState { session_notes, catalog, .. } = &mut *self.state.lock();
        session_notes.update_documents(&self.create_note_scanner(note_cache), catalog)
    }

    pub(super) fn refresh_catalog(&self) -> Result<()> {
        self.refresh_state().map(drop)
    }

    /// The next query indexes the segment's ranges again.
    pub(super) fn discard_segment(&self, segment_id: u64) {
        self.store.mark_damaged(segment_id);
        let mut state = self.state.lock();
        state.log_view.invalidate_manifest();
        state.has_unchecked_changes = true;
    }

    /// Stats the logs of `sessions`, and returns whether any had changed.
    pub(super) fn recheck_logs(&self, sessions: &[SessionKey]) -> bool {
        let mut state = self.state.lock();
        let has_changed = state.catalog.refresh_sessions(sessions);
        state.propagate_changes();
        has_changed
    }

    /// Scans the notes of `session`, and returns whether they had changed.
    pub(super) fn recheck_session_notes(&self, session: &SessionKey, note_cache: &NoteCache) -> bool {
        let session_notes = &mut self.state.lock().session_notes;
        let has_changed = !session_notes.is_current(&self.create_note_scanner(note_cache), session);
        if has_changed {
            session_notes.invalidate_sessions(std::slice::from_ref(session));
        }
        has_changed
    }

    pub(super) fn find_record(&self, session: &SessionKey) -> Result<Option<(Arc<LogEntry>, Arc<DigestRecord>)>> {
        self.recheck_logs(std::slice::from_ref(session));
        let log = self.refresh_state()?.catalog.find_log(session).cloned();
        match log {
            Some(log) if !is_forgotten(&self.data_directory, session)? => {
                let record = self.digests.load_record(&log)?;
                Ok(Some((log, record)))
            }
            _ => Ok(None),
        }
    }

    fn require_record(&self, session: &SessionKey) -> Result<(Arc<LogEntry>, Arc<DigestRecord>)> {
        self.find_record(session)?.ok_or_else(|| {
            Error::invalid_argument("session", ArgumentProblem::SessionWithoutLog { session: session.to_string() })
        })
    }

    fn create_digest(&self, log: &LogEntry, record: &DigestRecord) -> SessionDigest {
        complete_digest(&self.project, log, record, &read_archived_sessions(&self.data_directory))
    }

    fn update_segments(&self, cancellation: &CancellationToken) -> Result<()> {
        loop {
            let lock = lock_segments(&self.project, cancellation)?;
            let has_gaps = self.store.commit_next_segment(self.list_logs()?, cancellation)?;
            drop(lock);
            self.state.lock().log_view.invalidate_manifest();
            if !has_gaps {
                return Ok(());
            }
            release_free_memory();
            std::thread::sleep(LOCK_YIELD_INTERVAL);
        }
    }

    fn refresh_state(&self) -> Result<MutexGuard<'_, IndexState>> {
        let mut state = self.state.lock();
        state.catalog.refresh_logs()?;
        state.propagate_changes();
        Ok(state)
    }

    fn create_note_scanner<'a>(&'a self, note_cache: &'a NoteCache) -> SessionNoteScanner<'a> {
        SessionNoteScanner { data_directory: &self.data_directory, project: &self.project, note_cache }
    }
}

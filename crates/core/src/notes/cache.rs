//! Caches the content and the history index of each scope for all sessions.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Weak};

use lru::LruCache;
use parking_lot::Mutex;

use super::history::{HistoryIndex, ScopeHistory};
use super::path::Scope;
use super::repository::NoteRepository;
use super::scan::{ScopeWatch, read_scope, update_snapshot};
use super::snapshot::{ScopeSnapshot, Snapshots};
use crate::Result;
use crate::fs::{DirectoryPath, DirectoryWatcher};

const RECENT_SCOPE_COUNT: NonZeroUsize = NonZeroUsize::new(4).expect("a positive count");

struct CachedScope {
    snapshot: Weak<ScopeSnapshot>,
    watch: Option<ScopeWatch>,
}

pub struct NoteCache {
    watcher: DirectoryWatcher,
    /// A snapshot stays cached while a session or a search holds it.
    snapshots: Mutex<HashMap<DirectoryPath, CachedScope>>,
    /// Keeps recent snapshots cached for callers that hold none between calls, such as the page.
    recent_snapshots: Mutex<LruCache<DirectoryPath, Arc<ScopeSnapshot>>>,
    history_indexes: Mutex<LruCache<DirectoryPath, Arc<HistoryIndex>>>,
}

impl Default for NoteCache {
    fn default() -> Self {
        Self {
            watcher: DirectoryWatcher::default(),
            snapshots: Mutex::default(),
            recent_snapshots: LruCache::new(RECENT_SCOPE_COUNT).into(),
            history_indexes: LruCache::new(RECENT_SCOPE_COUNT).into(),
        }
    }
}

impl NoteCache {
    pub fn scan_all_scopes(&self, repository: &NoteRepository) -> Snapshots {
        Scope::ALL.map(|scope| self.scan_scope(repository, scope))
    }

    /// The current content of `scope`. If nothing has changed, it is the same `Arc` as last time.
    pub fn scan_scope(&self, repository: &NoteRepository, scope: Scope) -> Arc<ScopeSnapshot> {
        let Some(path) = repository.get_notes_path(scope) else { return Arc::default() };
        let (previous, watch) = self.find_snapshot(path).unzip();
        if let (Some(previous), Some(ScopeWatch { token, max_file_count })) = (&previous, watch.flatten())
            && let Some((changed_paths, token)) = self.watcher.list_changed_files(&token)
        {
            let watch = Some(ScopeWatch { token, max_file_count });
            if changed_paths.is_empty() {
                self.snapshots.lock().insert(path.clone(), CachedScope { snapshot: Arc::downgrade(previous), watch });
                return previous.clone();
            }
            if let Some(snapshot) = update_snapshot(path, scope, previous, changed_paths, max_file_count) {
                return self.store_snapshot(path, Some(previous.clone()), snapshot, watch);
            }
        }
        let (snapshot, watch) = read_scope(path, scope, previous.as_deref(), &self.watcher)
            .unwrap_or_else(|error| (ScopeSnapshot { entries: Vec::new(), error: Some(error.into()) }, None));
        self.store_snapshot(path, previous, snapshot, watch)
    }

    /// Whether `snapshots` are known to be current. It costs one `stat` per scope, and only on a local file system.
    pub fn are_current(&self, repository: &NoteRepository, snapshots: &Snapshots) -> bool {
        Scope::ALL.into_iter().zip(snapshots).all(|(scope, snapshot)| {
            let Some(path) = repository.get_notes_path(scope) else { return snapshot.entries.is_empty() };
            let Some((cached, Some(watch))) = self.find_snapshot(path) else { return false };
            Arc::ptr_eq(&cached, snapshot)
                && self.watcher.list_changed_files(&watch.token).is_some_and(|(paths, _)| paths.is_empty())
        })
    }

    /// The current history of `scope`. It costs one `stat` per note, and lists only the directories that changed.
    pub fn open_history(&self, repository: &NoteRepository, scope: Scope) -> Result<ScopeHistory> {
        let path = &repository.get_directories(scope)?.history;
        let previous = self.history_indexes.lock().get(path).cloned().unwrap_or_default();
        let history = ScopeHistory::reopen(repository, scope, &previous)?;
        self.history_indexes.lock().put(path.clone(), history.index.clone());
        Ok(history)
    }

    fn find_snapshot(&self, path: &DirectoryPath) -> Option<(Arc<ScopeSnapshot>, Option<ScopeWatch>)> {
        let snapshots = self.snapshots.lock();
        let CachedScope { snapshot, watch } = snapshots.get(path)?;
        Some((snapshot.upgrade()?, watch.clone()))
    }

    fn store_snapshot(
        &self,
        path: &DirectoryPath,
        previous: Option<Arc<ScopeSnapshot>>,
        snapshot: ScopeSnapshot,
        watch: Option<ScopeWatch>,
    ) -> Arc<ScopeSnapshot> {
        let mut snapshots = self.snapshots.lock();
        let snapshot = previous.filter(|previous| **previous == snapshot).unwrap_or_else(|| {
            snapshots.retain(|_, cached| cached.snapshot.strong_count() > 0);
            let snapshot = Arc::new(snapshot);
            self.recent_snapshots.lock().put(path.clone(), snapshot.clone());
            snapshot
        });
        snapshots.insert(path.clone(), CachedScope { snapshot: Arc::downgrade(&snapshot), watch });
        snapshot
    }
}

#[cfg(test)]
#[path = "cache_tests.rs"]
mod tests;

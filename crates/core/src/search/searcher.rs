//! Holds the indexes of the projects in use, updates them in the background, and releases them when idle.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;

use super::index::{Analyzer, DocumentSet, NoteSource, index_notes};
use super::project_index::ProjectIndex;
use crate::fs::DirectoryPath;
use crate::notes::{NoteCache, ScopeSnapshot};
use crate::project::{DataDirectory, Project};
use crate::task::{CancellationToken, catch_panic, release_free_memory};

const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(2);
/// An index or a scope that was not used for this long is released.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_CACHED_SCOPES: NonZero<usize> = NonZero::new(64).unwrap();

pub struct Searcher {
    shared: Arc<SharedState>,
}

struct SharedState {
    cache: Mutex<IndexCache>,
    /// Holds the session notes of past sessions.
    note_cache: NoteCache,
    /// Stops a background build when the searcher is dropped.
    shutdown: CancellationToken,
}

struct IndexCache {
    projects: Vec<OpenProject>,
    /// By the scope's directory.
    scopes: LruCache<PathBuf, IndexedScope>,
    /// Retains its cache of words between queries.
    analyzer: Analyzer,
    last_used: Instant,
    is_thread_running: bool,
}

struct OpenProject {
    index: Arc<ProjectIndex>,
    work_tree_log_root: Option<DirectoryPath>,
    log_file: String,
    last_used: Instant,
}

struct IndexedScope {
    snapshot: Arc<ScopeSnapshot>,
    documents: Arc<DocumentSet>,
}

impl Default for Searcher {
    fn default() -> Self {
        let cache = IndexCache {
            projects: Vec::new(),
            scopes: LruCache::new(MAX_CACHED_SCOPES),
            analyzer: Analyzer::default(),
            last_used: Instant::now(),
            is_thread_running: false,
        };
        let shared = SharedState {
            cache: Mutex::new(cache),
            note_cache: NoteCache::default(),
            shutdown: CancellationToken::default(),
        };
        Self { shared: shared.into() }
    }
}

impl Searcher {
    /// Returns the project's index, and keeps it up to date in the background for the next minute. It costs one `stat`.
    /// `log_file` is the name that new logs get.
    pub fn open_project(&self, data_directory: &DataDirectory, project: &Project, log_file: &str) -> Arc<ProjectIndex> {
        let work_tree_log_root = project.get_work_tree_log_root().filter(|log_root| log_root.to_path_buf().exists());
        let mut cache = self.shared.cache.lock();
        self.record_use(&mut cache);
        let is_requested = |open: &&mut OpenProject| {
            open.index.project == *project && open.work_tree_log_root == work_tree_log_root && open.log_file == log_file
        };
        if let Some(open) = cache.projects.iter_mut().find(is_requested) {
            open.last_used = Instant::now();
            return open.index.clone();
        }
        let index = Arc::new(ProjectIndex::new(data_directory, project, work_tree_log_root.clone(), log_file));
        let last_used = Instant::now();
        cache.projects.push(OpenProject {
            index: index.clone(),
            work_tree_log_root,
            log_file: log_file.into(),
            last_used,
        });
        index
    }

    pub(super) fn get_note_cache(&self) -> &NoteCache {
        &self.shared.note_cache
    }

    /// A concurrent caller gets a new analyzer, and does not wait.
    pub(super) fn with_analyzer<T>(&self, operation: impl FnOnce(&mut Analyzer) -> T) -> T {
        let mut analyzer = std::mem::take(&mut self.shared.cache.lock().analyzer);
        let result = operation(&mut analyzer);
        self.shared.cache.lock().analyzer = analyzer;
        result
    }

    pub(super) fn load_note_documents(&self, source: &NoteSource) -> Arc<DocumentSet> {
        {
            let mut cache = self.shared.cache.lock();
            self.record_use(&mut cache);
            if let Some(scope) = cache.scopes.get(&source.directory)
                && Arc::ptr_eq(&scope.snapshot, &source.snapshot)
            {
                return scope.documents.clone();
            }
        }
        let documents = Arc::new(DocumentSet::new(index_notes(std::slice::from_ref(source)).into_iter().flatten()));
        let scope = IndexedScope { snapshot: source.snapshot.clone(), documents: documents.clone() };
        self.shared.cache.lock().scopes.put(source.directory.clone(), scope);
        documents
    }

    /// If no thread can be started, queries index what they need, and the next use tries again.
    fn record_use(&self, cache: &mut IndexCache) {
        cache.last_used = Instant::now();
        if !cache.is_thread_running {
            let shared = Arc::downgrade(&self.shared);
            let thread =
                std::thread::Builder::new().name("prolong-index".into()).spawn(move || run_maintenance(&shared));
            cache.is_thread_running = thread.is_ok();
        }
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        self.shared.shutdown.cancel();
    }
}

fn run_maintenance(shared: &Weak<SharedState>) {
    loop {
        std::thread::sleep(MAINTENANCE_INTERVAL);
        let Some(shared) = shared.upgrade() else { return };
        let indexes: Vec<_> = shared.cache.lock().projects.iter().map(|open| open.index.clone()).collect();
        for index in &indexes {
            // After a failure the next full scan tries again, and until then queries index what they need.
            let _ = catch_panic(|| index.run_maintenance(&shared.note_cache, &shared.shutdown));
        }
        drop(indexes);
        if release_idle_indexes(&shared).is_break() {
            return;
        }
    }
}

/// Breaks once nothing is in use, after which the next use starts another thread.
fn release_idle_indexes(shared: &SharedState) -> ControlFlow<()> {
    let mut cache = shared.cache.lock();
    let idle_projects: Vec<_> =
        cache.projects.extract_if(.., |open| open.last_used.elapsed() >= IDLE_TIMEOUT).collect();
    let mut flow = ControlFlow::Continue(());
    if cache.projects.is_empty() && cache.last_used.elapsed() >= IDLE_TIMEOUT {
        cache.scopes.clear();
        cache.analyzer = Analyzer::default();
        cache.is_thread_running = false;
        flow = ControlFlow::Break(());
    } else if idle_projects.is_empty() {
        return flow;
    }
    drop((cache, idle_projects));
    release_free_memory();
    flow
}

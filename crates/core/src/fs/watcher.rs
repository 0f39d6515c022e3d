//! Names the files of a directory tree that changed since it was scanned, without a `stat` of each file.
//!
//! It works only on a local file system with an [`EventQueue`]. Elsewhere, every check is a scan.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::event_queue::{EventQueue, WatchEvent, WatchId};
use super::linux::is_on_local_file_system;
use super::platform::read_file_id;
use super::walk::WalkEntry;

/// Above this number the queue is replaced, which releases the watches of closed sessions.
const MAX_WATCHES: usize = 1_024;
/// A tree that is checked less often than once in this many events is scanned again.
const MAX_RETAINED_EVENTS: usize = 512;

/// A moment in the sequence of events, and the directory that a path named at that moment.
pub struct ScanStart {
    position: u64,
    root: PathBuf,
    root_id: Option<String>,
}

/// Stands for one state of a tree.
#[derive(Clone)]
pub struct WatchToken {
    position: u64,
    tree: Arc<WatchedTree>,
}

struct WatchedTree {
    root: PathBuf,
    /// `None` if the root does not exist.
    root_id: Option<String>,
    /// The relative path of each directory, with a trailing `/` unless it is the root.
    prefixes: FxHashMap<WatchId, String>,
}

#[derive(Default)]
pub struct DirectoryWatcher(Mutex<WatcherState>);

#[derive(Default)]
struct WatcherState {
    queue: Option<EventQueue>,
    watches: FxHashSet<WatchId>,
    /// The latest events. The last one precedes `position`.
    events: VecDeque<WatchEvent>,
    position: u64,
}

impl DirectoryWatcher {
    /// Called before a scan of `root`.
    pub fn start_scan(&self, root: PathBuf) -> ScanStart {
        let root_id = read_file_id(&root);
        let mut state = self.0.lock();
        state.read_events();
        ScanStart { position: state.position, root, root_id }
    }

    /// Watches the root and the directories among the `entries` that the scan found. `None` if a change could go
    /// unnoticed.
    pub fn watch_tree(&self, start: ScanStart, entries: &[WalkEntry]) -> Option<WatchToken> {
        let ScanStart { position, root, root_id } = start;
        let mut prefixes = FxHashMap::default();
        if root_id.is_some() {
            let subdirectories = entries.iter().filter(|entry| entry.metadata.is_dir());
            let paths: Vec<_> = subdirectories.map(|entry| format!("{}/", entry.path)).chain([String::new()]).collect();
            // No file system call happens under the lock until the directories are known to be local.
            if !paths.iter().all(|path| is_on_local_file_system(&root.join(path))) || entries.iter().any(has_hard_link)
            {
                return None;
            }
            prefixes = self.0.lock().add_watches(&root, paths)?;
        } else if !entries.is_empty() || !is_on_local_file_system(root.ancestors().find(|path| path.exists())?) {
            return None;
        }
        Some(WatchToken { position, tree: WatchedTree { root, root_id, prefixes }.into() })
    }

    /// The relative paths of the files that changed since `token`, and the token for the present state. `None` if the
    /// tree must be scanned. It costs one `stat` on a local file system.
    pub fn list_changed_files(&self, token: &WatchToken) -> Option<(BTreeSet<String>, WatchToken)> {
        let WatchedTree { root, root_id, prefixes } = &*token.tree;
        let mut paths = BTreeSet::new();
        if root_id.is_none() {
            // A dangling symlink has no id either, and a scan reports it.
            let is_absent = root.symlink_metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
            return is_absent.then(|| (paths, token.clone()));
        }
        if read_file_id(root) != *root_id {
            return None;
        }
        let mut state = self.0.lock();
        state.read_events();
        let first_index = state.events.len().checked_sub((state.position - token.position).try_into().ok()?)?;
        for WatchEvent { watch, file_name } in state.events.range(first_index..) {
            if let Some(prefix) = prefixes.get(watch.as_ref()?) {
                paths.insert([prefix, file_name.as_deref()?].concat());
            }
        }
        Some((paths, WatchToken { position: state.position, tree: token.tree.clone() }))
    }
}

impl WatcherState {
    fn read_events(&mut self) {
        if let Some(queue) = self.queue.take() {
            queue.read_events(|event| self.add_event(event));
            self.queue = Some(queue);
        }
    }

    fn add_event(&mut self, event: WatchEvent) {
        if self.events.len() == MAX_RETAINED_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
        self.position += 1;
    }

    fn add_watches(&mut self, root: &Path, prefixes: Vec<String>) -> Option<FxHashMap<WatchId, String>> {
        if self.queue.is_none() || self.watches.len() >= MAX_WATCHES {
            self.queue = EventQueue::open();
            self.watches.clear();
            self.add_event(WatchEvent { watch: None, file_name: None });
        }
        let mut watches = FxHashMap::default();
        for prefix in prefixes {
            let watch = self.queue.as_ref()?.add_watch(&root.join(&prefix))?;
            // A new watch has missed whatever changed during the scan.
            if self.watches.insert(watch) {
                self.add_event(WatchEvent { watch: Some(watch), file_name: None });
            }
            // A bind mount can give one directory two paths.
            if watches.insert(watch, prefix).is_some() {
                return None;
            }
        }
        Some(watches)
    }
}

/// A write through another hard link causes no event in the watched tree. On Windows, `nlink` would panic.
pub fn has_hard_link(entry: &WalkEntry) -> bool {
    cfg!(unix) && entry.metadata.is_file() && cap_fs_ext::MetadataExt::nlink(&entry.metadata) > 1
}

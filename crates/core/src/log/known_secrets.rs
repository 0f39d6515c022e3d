//! Collects the secret values of the host's environment and of a work tree's dotenv files. They stay in memory.

use std::collections::VecDeque;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;

use crate::secrets::{KnownSecrets, is_env_file};

const MAX_WORK_TREES: NonZero<usize> = NonZero::new(32).unwrap();
const MAX_WATCHED_FILES: NonZero<usize> = NonZero::new(64).unwrap();
/// Earlier contents are retained, because a diff or a running program still prints their values.
const MAX_RETAINED_TEXTS: usize = 256;
const MAX_FILE_BYTES: u64 = 256 << 10;
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(10);
const MAX_DISCOVERY_DEPTH: usize = 3;
const MAX_DISCOVERY_ENTRIES: usize = 2_000;
const SKIPPED_DIRECTORIES: [&str; 7] = ["node_modules", "target", "vendor", "dist", "build", "venv", "__pycache__"];

pub struct KnownSecretStore {
    environment: Vec<(String, String)>,
    work_trees: Mutex<LruCache<PathBuf, WorkTreeSecrets>>,
}

struct WorkTreeSecrets {
    watched_paths: LruCache<PathBuf, ()>,
    discovery_time: Option<Instant>,
    texts: VecDeque<String>,
    /// `None` if `texts` has changed since it was built.
    secrets: Option<KnownSecrets>,
}

impl KnownSecretStore {
    pub fn new(environment: Vec<(String, String)>) -> Self {
        Self { environment, work_trees: Mutex::new(LruCache::new(MAX_WORK_TREES)) }
    }

    /// Reads the dotenv files below `root` and at `named_paths`, and returns all values seen for `root` so far.
    pub fn read_secrets(&self, root: &Path, named_paths: Vec<PathBuf>, user_home: Option<&Path>) -> KnownSecrets {
        let mut work_trees = self.work_trees.lock();
        let work_tree = work_trees.get_or_insert_mut(root.into(), || WorkTreeSecrets {
            watched_paths: LruCache::new(MAX_WATCHED_FILES),
            discovery_time: None,
            texts: VecDeque::new(),
            secrets: None,
        });
        let mut paths = Vec::new();
        if work_tree.discovery_time.is_none_or(|time| time.elapsed() >= DISCOVERY_INTERVAL) {
            // The home directory is no project, and macOS asks for permission to list some of its subdirectories.
            let is_project = user_home.is_none_or(|home| !home.starts_with(root));
            paths = discover_env_files(root, if is_project { MAX_DISCOVERY_DEPTH } else { 0 });
            paths.reverse();
            work_tree.discovery_time = Some(Instant::now());
        }
        for path in paths.into_iter().chain(named_paths).chain([root.join(".env")]) {
            work_tree.watched_paths.put(path, ());
        }
        for text in work_tree.watched_paths.iter().filter_map(|(path, ())| read_env_file(path)) {
            if !work_tree.texts.contains(&text) {
                work_tree.texts.push_front(text);
                work_tree.texts.truncate(MAX_RETAINED_TEXTS);
                work_tree.secrets = None;
            }
        }
        let environment = self.environment.iter().map(|(name, value)| (name, value));
        work_tree.secrets.get_or_insert_with(|| KnownSecrets::new(environment, &work_tree.texts)).clone()
    }
}

/// Lists dotenv files, shallowest first. Unlike `fs::walk_directory`, it reads no metadata.
fn discover_env_files(root: &Path, max_depth: usize) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut pending = VecDeque::from([(root.to_owned(), 0)]);
    let mut entry_count = 0;
    while let Some((directory, depth)) = pending.pop_front() {
        let Ok(entries) = std::fs::read_dir(directory) else { continue };
        for entry in entries.flatten() {
            entry_count += 1;
            if entry_count > MAX_DISCOVERY_ENTRIES {
                return paths;
            }
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if !entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                paths.extend(is_env_file(&name).then(|| entry.path()));
            } else if depth < max_depth && !name.starts_with('.') && !SKIPPED_DIRECTORIES.contains(&&*name) {
                pending.push_back((entry.path(), depth + 1));
            }
        }
    }
    paths
}

/// Follows symlinks. A FIFO, as some secret managers mount, is not opened.
fn read_env_file(path: &Path) -> Option<String> {
    std::fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES)?;
    Some(encoding_rs::UTF_8.decode(&std::fs::read(path).ok()?).0.into())
}

/// The words of a command line or a path `argument` that name dotenv files.
pub fn list_env_file_words(argument: &str) -> impl Iterator<Item = &str> {
    let words = argument.split(|character: char| character.is_whitespace() || "\"'`;|&<>()=".contains(character));
    let has_env_fragment = |word: &&str| word.contains(".env") || word.ends_with("env") || word.ends_with(".vars");
    words
        .filter(has_env_fragment)
        .filter(|word| is_env_file(word) && !["process.env", "import.meta.env"].contains(word))
}

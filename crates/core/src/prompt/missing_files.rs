//! Marks a project note that names a file which its work tree no longer has.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::quotation::format_age;
use crate::fs::{Directory, WalkOptions, WalkResult, walk_directory};
use crate::word_set::WordSet;

const MAX_CHECKED_PATHS: usize = 200;
/// Bounds the remark, which is added to the prompt outside the budget of its note.
const MAX_PATH_BYTES: usize = 200;
const MAX_REPORTED_PATHS: usize = 4;
const MAX_WALK_ENTRIES: usize = 3_000;

/// Extensions that no method, product or domain name ends in, so that a bare `name.ext` in backticks is a file.
static FILE_EXTENSIONS: WordSet = WordSet::new("sh py toml yaml yml md mk cfg ini mjs cjs jsx tsx ps1 gradle proto");
/// Extensions that identify a file only after a directory.
static NESTED_FILE_EXTENSIONS: WordSet =
    WordSet::new("js ts json rs go c cc cpp h hpp java kt rb php cs swift sql css scss html vue txt xml conf tf lua");
/// A path under one of these is in the repository even if the directory is gone too.
static SOURCE_DIRECTORIES: WordSet =
    WordSet::new("src lib app scripts test tests docs bin tools config packages crates cmd internal .github");
/// A file under one of these is generated, or an example.
static IGNORED_DIRECTORIES: WordSet =
    WordSet::new("dist build out target node_modules tmp temp coverage venv .venv .git .next generated path to .. ...");

pub struct MissingFileFinder {
    work_tree: PathBuf,
    /// Read only if a path is not found at the root. A note may name a path relative to a subdirectory.
    files: OnceCell<Option<WalkResult>>,
}

impl MissingFileFinder {
    pub fn new(work_tree: &Path) -> Self {
        Self { work_tree: work_tree.into(), files: OnceCell::new() }
    }

    /// The remark for a note with `text`. `None` if it names no missing file, and then `get_modified` is not called.
    pub fn format_remark(&self, text: &str, get_modified: impl FnOnce() -> Option<Timestamp>) -> Option<String> {
        let mut missing_paths = Vec::new();
        for path in self.list_candidates(text).take(MAX_CHECKED_PATHS) {
            if missing_paths.len() < MAX_REPORTED_PATHS && !missing_paths.contains(&path) && self.is_missing(path) {
                missing_paths.push(path);
            }
        }
        if missing_paths.is_empty() {
            return None;
        }
        let verb = if missing_paths.len() == 1 { "exists" } else { "exist" };
        let age = format_age(get_modified()?, Timestamp::now());
        Some(format!(
            "[May be stale: {} no longer {verb}. This note was last changed {age}.]",
            missing_paths.join(", ")
        ))
    }

    fn list_candidates<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        list_words_with_extension(text).filter_map(|word| {
            let is_code = word.contains('`');
            let word = word.trim_start_matches(['`', '*']).trim_end_matches(['`', '*', '.', ':', '!', '?']);
            let path = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
            let path = if word[path.len()..].starts_with(':') { path } else { word };
            let is_explicit = is_code || path.starts_with("./");
            let path = Path::new(path).strip_prefix(&self.work_tree).ok().and_then(Path::to_str).unwrap_or(path);
            let path = path.trim_start_matches("./");
            let (stem, extension) = path.rsplit_once('.')?;
            let has_file_extension = match path.contains('/') {
                true => FILE_EXTENSIONS.contains(extension) || NESTED_FILE_EXTENSIONS.contains(extension),
                false => is_explicit && FILE_EXTENSIONS.contains(extension),
            };
            let is_literal = path.len() <= MAX_PATH_BYTES
                && path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c))
                && path.split('/').all(|name| !name.is_empty() && !IGNORED_DIRECTORIES.contains(name));
            (has_file_extension && is_literal && !stem.is_empty() && !stem.ends_with('/')).then_some(path)
        })
    }

    fn is_missing(&self, path: &str) -> bool {
        if !matches!(self.work_tree.join(path).try_exists(), Ok(false)) {
            return false;
        }
        let top_directory = path.split_once('/').map(|(name, _)| name);
        let has_top_directory = top_directory.is_some_and(|name| self.work_tree.join(name).is_dir());
        if top_directory.is_some_and(|name| !has_top_directory && !SOURCE_DIRECTORIES.contains(name)) {
            return false;
        }
        let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_WALK_ENTRIES, include_hidden: false };
        let read_files = || walk_directory(&Directory::open(&self.work_tree).ok()?, options).ok();
        let Some(files) = self.files.get_or_init(read_files) else { return false };
        let is_elsewhere = files.entries.iter().any(|entry| Path::new(&entry.path).ends_with(path));
        !is_elsewhere && (has_top_directory || !files.is_truncated)
    }
}

/// The ASCII words of `text` that have a `.` followed by a letter. The text between them is not tokenized.
fn list_words_with_extension(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let is_delimiter =
        |&byte: &u8| !byte.is_ascii() || char::from(byte).is_whitespace() || b"()[]\"',;".contains(&byte);
    let mut word_end = 0;
    memchr::memchr_iter(b'.', bytes).filter_map(move |offset| {
        if offset < word_end || !bytes.get(offset + 1)?.is_ascii_alphabetic() {
            return None;
        }
        let word_start = bytes[..offset].iter().rposition(is_delimiter).map_or(0, |index| index + 1);
        word_end = bytes[offset..].iter().position(is_delimiter).map_or(bytes.len(), |length| offset + length);
        Some(&text[word_start..word_end])
    })
}

#[test]
fn each_word_with_an_extension_is_listed_once() {
    let words: Vec<_> = list_words_with_extension("a.b.c end. 见`src/a.rs`。(v1.2) [x.md];y.sh").collect();
    assert_eq!(words, ["a.b.c", "`src/a.rs`", "x.md", "y.sh"]);
}

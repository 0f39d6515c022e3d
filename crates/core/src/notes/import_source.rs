//! Decides which files the user means by the source path of an import.

use std::path::{Path, PathBuf};

use super::path::MAX_DEPTH;
use crate::config::MAX_SCOPE_ENTRIES;
use crate::fs::{Directory, WalkEntry, WalkOptions, walk_directory};
use crate::{NoteError, Result};

/// Where agents keep their notes in a work tree.
const AGENT_NOTE_DIRECTORIES: [&str; 5] =
    [".claude/memory", ".claude/memories", ".dsh/memories", ".codex/memories", ".serena/memories"];
const BUILD_FILES: [&str; 12] = [
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
    "composer.json",
    "CMakeLists.txt",
    "Makefile",
];
const SOURCE_DIRECTORIES: [&str; 3] = ["src", "lib", "tests"];
const SOURCE_EXTENSIONS: [&str; 14] =
    ["c", "cpp", "cs", "go", "java", "js", "jsx", "kt", "php", "py", "rb", "rs", "ts", "tsx"];

/// Files to import, with paths that are relative to `directory`.
pub struct SourceFiles {
    pub directory: Directory,
    pub entries: Vec<WalkEntry>,
}

#[derive(Default)]
pub struct ImportSource {
    pub file_sets: Vec<SourceFiles>,
    /// Hidden directories that hold Markdown files and are not imported.
    pub hidden_directories: Vec<String>,
}

/// `project_notes` is the directory with the notes of the project whose work tree is `path`, if there is one.
pub fn open_source(path: &Path, project_notes: Option<PathBuf>) -> Result<ImportSource> {
    let path = match dunce::canonicalize(path) {
        Ok(path) => path,
        Err(_) if matches!(path.try_exists(), Ok(false)) => {
            return Err(NoteError::ImportSourceNotFound { source_path: path.display().to_string() }.into());
        }
        // Opening the path reports the cause.
        Err(_) => path.into(),
    };
    if let (true, Some(parent), Some(name)) = (path.is_file(), path.parent(), path.file_name()) {
        let directory = Directory::open(parent)?;
        let metadata = directory.read_metadata(name)?;
        let entries = metadata.map(|metadata| WalkEntry { path: name.to_string_lossy().into(), metadata });
        let file_sets = vec![SourceFiles { directory, entries: entries.into_iter().collect() }];
        return Ok(ImportSource { file_sets, hidden_directories: Vec::new() });
    }
    if let Some(directory) = find_data_subdirectory(&path) {
        let file_sets = directory.is_dir().then(|| list_files(&directory)).transpose()?.into_iter().collect();
        return Ok(ImportSource { file_sets, hidden_directories: Vec::new() });
    }
    let mut note_directories: Vec<_> = AGENT_NOTE_DIRECTORIES.iter().map(|name| path.join(name)).collect();
    let names = Directory::open(&path)?.list_names()?;
    let is_checkout = is_source_checkout(&names);
    if is_checkout {
        note_directories.extend(project_notes);
    }
    // A checkout can contain a symlink to any directory.
    note_directories.retain(|directory| {
        directory.is_dir()
            && (!directory.starts_with(&path) || dunce::canonicalize(directory).is_ok_and(|real| real == *directory))
    });
    let mut source = ImportSource::default();
    if is_checkout && note_directories.is_empty() {
        return Err(NoteError::ImportFromCheckout { source_path: path.display().to_string() }.into());
    }
    if !is_checkout {
        source.file_sets.push(list_files(&path)?);
        let is_imported = |name: &str| note_directories.iter().any(|directory| directory.starts_with(path.join(name)));
        let is_skipped = |name: &String| name.starts_with('.') && name != ".git" && !is_imported(name);
        source.hidden_directories = names.into_iter().filter(is_skipped).collect();
        source.hidden_directories.retain(|name| has_markdown_file(&path.join(name)));
    }
    for directory in note_directories {
        source.file_sets.push(list_files(&directory)?);
    }
    Ok(source)
}

/// The notes in a project's data directory, in a dsh home, or in one of Claude Code's directories.
fn find_data_subdirectory(path: &Path) -> Option<PathBuf> {
    let contains = |name: &str| path.join(name).exists();
    let is_project_data = contains("project.json") && ["memories", "sessions", "history"].into_iter().any(contains);
    if is_project_data || contains("prolong/projects") {
        return Some(path.join("memories"));
    }
    let is_claude_directory = path.ancestors().take(3).any(|ancestor| ancestor.ends_with(".claude"));
    (is_claude_directory && contains("memory")).then(|| path.join("memory"))
}

/// `names` are the entries of a directory. Git alone does not indicate source code, since notes are versioned too.
fn is_source_checkout(names: &[String]) -> bool {
    let contains = |expected: &str| names.iter().any(|name| name == expected);
    let is_source_file =
        |name: &String| name.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&extension));
    let has_only_readme = names.iter().all(|name| name.starts_with('.') || name.eq_ignore_ascii_case("README.md"));
    let has_source = SOURCE_DIRECTORIES.into_iter().any(contains) || names.iter().any(is_source_file);
    BUILD_FILES.into_iter().any(contains) || (contains(".git") && (has_source || has_only_readme))
}

fn has_markdown_file(path: &Path) -> bool {
    let is_markdown = |entry: &WalkEntry| entry.path.to_ascii_lowercase().ends_with(".md");
    list_files(path).is_ok_and(|files| files.entries.iter().any(is_markdown))
}

fn list_files(path: &Path) -> Result<SourceFiles> {
    let directory = Directory::open(path)?;
    let options = WalkOptions { max_depth: MAX_DEPTH + 1, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let mut walk = walk_directory(&directory, options)?;
    if walk.is_truncated {
        return Err(NoteError::ImportTooLarge { max_entries: MAX_SCOPE_ENTRIES }.into());
    }
    walk.entries.retain(|entry| !entry.metadata.is_dir());
    Ok(SourceFiles { directory, entries: walk.entries })
}

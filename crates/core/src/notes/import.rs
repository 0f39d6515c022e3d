//! Copies Markdown files into a scope, as one command. It never overwrites, so it is idempotent.

use std::collections::HashSet;
use std::time::SystemTime;

use serde::Serialize;

use super::change::Change;
use super::content::NoteProblem;
use super::encoding::DecodedNote;
use super::error::WithNotePath;
use super::import_source::ImportSource;
use super::locked_scope::{LockedScope, MAX_DIRECTORY_BYTES, WriteOptions, prepare_write};
use super::path::{NotePath, Scope};
use super::repository::NoteRepository;
use super::spelling::fold_path;
use super::undo_stack::CommandKind;
use super::validation::CredentialPolicy;
use crate::config::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
use crate::fs::{Directory, OpenMode, WalkEntry};
use crate::{Error, NoteError, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum ImportMode {
    Apply,
    /// Computes the report and writes nothing.
    DryRun,
}

/// Selects the files to import, given the relative path and the bytes of each. The others are not reported.
pub type ImportFilter<'a> = &'a dyn Fn(&str, &[u8]) -> bool;

pub struct ImportOptions<'a> {
    pub scope: Scope,
    pub max_bytes: usize,
    pub mode: ImportMode,
    pub filter: ImportFilter<'a>,
}

#[derive(Default, Serialize)]
pub struct ImportReport {
    /// The directories that were read.
    pub sources: Vec<String>,
    pub imported: Vec<NotePath>,
    pub skipped: Vec<SkippedFile>,
}

#[derive(Serialize)]
pub struct SkippedFile {
    /// Relative to its source directory.
    pub path: String,
    pub reason: ImportProblem,
}

#[derive(Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "code", content = "detail", rename_all = "camelCase")]
pub enum ImportProblem {
    #[error("not a .md file")]
    NotMarkdown,
    #[error("a hidden directory")]
    HiddenDirectory,
    #[error("already imported")]
    AlreadyImported,
    #[error("a different note has that name")]
    NameTaken,
    #[error(transparent)]
    Unreadable(#[from] NoteProblem),
    #[error(transparent)]
    Rejected(NoteError),
}

pub fn import_files(
    repository: &NoteRepository,
    source: ImportSource,
    options: &ImportOptions,
) -> Result<ImportReport> {
    let locked_scope = match options.mode {
        ImportMode::Apply => Some(LockedScope::acquire(repository, options.scope)?),
        ImportMode::DryRun => None,
    };
    let mut report = ImportReport::default();
    let mut changes = Vec::new();
    let mut modification_times = Vec::new();
    let mut taken_paths = HashSet::new();
    let mut total_bytes = 0;
    for files in source.file_sets.into_iter().filter(|files| !files.entries.is_empty()) {
        report.sources.push(files.directory.path().display().to_string());
        for entry in files.entries {
            match prepare_file(repository, &files.directory, &entry, options) {
                Ok(None) => {}
                // Two spellings would be one file on some file systems.
                Ok(Some(change)) if !taken_paths.insert(fold_path(&change.path)) => {
                    report.skipped.push(SkippedFile { path: entry.path, reason: ImportProblem::NameTaken });
                }
                Ok(Some(change)) => {
                    total_bytes += entry.metadata.len();
                    modification_times.push(entry.metadata.modified().ok().map(|time| time.into_std()));
                    changes.push(change);
                }
                Err(reason) => report.skipped.push(SkippedFile { path: entry.path, reason }),
            }
            if total_bytes > MAX_DIRECTORY_BYTES {
                return Err(NoteError::ImportTooLarge { max_entries: MAX_SCOPE_ENTRIES }.into());
            }
        }
    }
    for path in source.hidden_directories {
        report.skipped.push(SkippedFile { path, reason: ImportProblem::HiddenDirectory });
    }
    if let Some(scope) = locked_scope {
        scope.commit_changes("import", CommandKind::Change, &changes)?;
        for (change, time) in changes.iter().zip(modification_times) {
            if let Some(time) = time {
                set_modification_time(repository, &change.path, time).with_note_path(&change.path)?;
            }
        }
    }
    report.imported = changes.into_iter().map(|change| change.path).collect();
    Ok(report)
}

/// Returns `None` for a file that the filter excludes.
fn prepare_file(
    repository: &NoteRepository,
    source: &Directory,
    entry: &WalkEntry,
    options: &ImportOptions,
) -> Result<Option<Change>, ImportProblem> {
    let path = options.scope.get_root().join(&entry.path);
    let bytes = read_source_file(source, entry, &path)?;
    if !(options.filter)(&entry.path, &bytes) {
        return Ok(None);
    }
    let text = DecodedNote::decode(&bytes).ok_or(NoteProblem::NotText)?.text;
    let write_options =
        WriteOptions { verb: "import", max_bytes: options.max_bytes, credential_policy: CredentialPolicy::Reject };
    let mut is_identical = false;
    let compose = |current_text: Option<&str>| match current_text {
        Some(current_text) => {
            is_identical = current_text == text;
            Err(NoteError::AlreadyExists { path: path.to_string() }.into())
        }
        None => Ok(text.to_string()),
    };
    match prepare_write(repository, &path, write_options, compose) {
        Ok(change) => Ok(Some(change)),
        Err(_) if is_identical => Err(ImportProblem::AlreadyImported),
        Err(Error::Note(NoteError::AlreadyExists { .. } | NoteError::NotText { .. })) => Err(ImportProblem::NameTaken),
        Err(Error::Note(error)) => Err(ImportProblem::Rejected(error)),
        Err(error) => Err(NoteProblem::Unreadable { cause: error.into() }.into()),
    }
}

fn read_source_file(source: &Directory, entry: &WalkEntry, path: &NotePath) -> Result<Vec<u8>, ImportProblem> {
    let max_bytes = MAX_NOTE_BYTES as u64;
    if !entry.metadata.is_file() {
        return Err(if entry.metadata.is_symlink() { NoteProblem::Symlink } else { NoteProblem::SpecialFile }.into());
    }
    if !path.is_markdown() {
        return Err(ImportProblem::NotMarkdown);
    }
    path.validate().map_err(|reason| NoteProblem::InvalidPath { reason })?;
    source.read_file(&entry.path, max_bytes).map_err(|error| match error {
        Error::FileTooLarge { .. } => NoteProblem::TooLarge { max_bytes }.into(),
        error => NoteProblem::Unreadable { cause: error.into() }.into(),
    })
}

fn set_modification_time(repository: &NoteRepository, path: &NotePath, time: SystemTime) -> Result<()> {
    let Some(parent) = repository.open_parent(path)? else { return Ok(()) };
    Ok(parent.open_file(path.file_name(), OpenMode::ReadWrite)?.set_modified(time)?)
}

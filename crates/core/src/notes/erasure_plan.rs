//! Finds everything that holds the text of a note or of a directory's notes. Writes nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::encoding::DecodedNote;
use super::error::WithNotePath;
use super::history::{ScopeHistory, VersionKey};
use super::lineage::Lineage;
use super::locked_scope::MAX_DIRECTORY_BYTES;
use super::orphans::{OrphanedHistory, list_content_lines, scan_orphans};
use super::path::NotePath;
use super::repository::NoteRepository;
use super::spelling::{fold_path, fold_spelling};
use crate::config::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
use crate::fs::{WalkOptions, is_hidden_name, is_temporary_name, walk_directory};
use crate::{NoteError, Result};

/// What editors and merge tools append to the name of a file's copy.
const BACKUP_SUFFIXES: [&str; 9] = ["~", "#", ".bak", ".orig", ".tmp", ".swp", ".swo", ".swn", ".un~"];

#[derive(Default)]
pub struct ErasurePlan {
    /// Whether the path is, or in the history was, a directory.
    pub is_directory: bool,
    pub notes: Vec<NotePath>,
    /// Editors' backups of the notes.
    pub backups: Vec<NotePath>,
    /// What the directory holds besides notes and their backups.
    pub kept_paths: Vec<NotePath>,
    /// Every path that the notes have or had, in any scope.
    pub paths: BTreeSet<NotePath>,
    /// Every text that the notes have or had.
    pub texts: HashSet<String>,
    pub versions: BTreeSet<VersionKey>,
    /// Records of the notes' backups, and those that may hold part of any note: damaged ones and temporary files.
    pub(super) leftover_versions: Vec<VersionKey>,
    pub(super) temporary_files: Vec<NotePath>,
    /// The directory and its subdirectories, parents first.
    pub(super) directories: Vec<NotePath>,
}

struct ScopeTrace {
    history: ScopeHistory,
    lineage: Lineage,
    orphans: Vec<OrphanedHistory>,
    /// Recorded paths that are named like a backup or a temporary file, as the rename of a directory leaves them.
    leftover_paths: Vec<NotePath>,
}

pub fn plan_erasure(repository: &NoteRepository, path: &NotePath) -> Result<ErasurePlan> {
    if path.is_root() {
        return Err(NoteError::IsScopeRoot { path: path.into() }.into());
    }
    let path = &repository.resolve_path(path)?;
    let mut plan = ErasurePlan::default();
    let item = repository.stat_item(path)?;
    match &item {
        Some((_, metadata)) if metadata.is_dir() => add_directory(repository, path, &mut plan)?,
        Some(_) => plan.notes.push(path.clone()),
        None => {}
    }
    for note in &plan.notes {
        plan.texts.extend(read_text(repository, note));
    }
    plan.paths.extend(plan.notes.iter().cloned());
    add_versions(repository, path, &mut plan)?;
    plan.paths.extend((!plan.is_directory).then(|| path.clone()));
    add_leftover_files(repository, &mut plan)?;
    if item.is_none() && plan.versions.is_empty() && plan.backups.is_empty() {
        return Err(NoteError::NotFound { path: path.into() }.into());
    }
    for backup in &plan.backups {
        plan.texts.extend(read_text(repository, backup));
    }
    Ok(plan)
}

fn add_directory(repository: &NoteRepository, path: &NotePath, plan: &mut ErasurePlan) -> Result<()> {
    let directory = repository.open_directory(path)?.ok_or_else(|| NoteError::NotFound { path: path.into() })?;
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let walk = walk_directory(&directory, options).with_note_path(path)?;
    // The text of every note is held in memory. A larger file is not read.
    let sizes = walk.entries.iter().map(|entry| entry.metadata.len());
    let note_bytes: u64 = sizes.filter(|&size| size <= MAX_NOTE_BYTES as u64).sum();
    if walk.is_truncated || note_bytes > MAX_DIRECTORY_BYTES {
        return Err(NoteError::DirectoryTooLarge { path: path.into() }.into());
    }
    plan.is_directory = true;
    plan.directories.push(path.clone());
    for entry in walk.entries {
        let path = path.join(&entry.path);
        if entry.metadata.is_dir() {
            plan.directories.push(path);
        } else if entry.metadata.is_file() && (path.is_markdown() || read_text(repository, &path).is_some()) {
            plan.notes.push(path);
        } else {
            plan.kept_paths.push(path);
        }
    }
    Ok(())
}

/// Adds the versions under `path`, under earlier paths, and of each orphaned history that became one of the notes.
fn add_versions(repository: &NoteRepository, path: &NotePath, plan: &mut ErasurePlan) -> Result<()> {
    let mut traces = Vec::new();
    for scope in repository.list_scopes() {
        let history = ScopeHistory::open(repository, scope)?;
        let scan = scan_orphans(repository, &history)?;
        let mut lineage = Lineage::default();
        if scope == path.scope {
            lineage = Lineage::trace_path(repository, &history, path)?;
            let is_below = |other: &NotePath| other.strip_prefix(path).is_some_and(|remainder| !remainder.is_empty());
            plan.is_directory |= plan.notes.is_empty() && lineage.list_paths().any(is_below);
            plan.leftover_versions.extend(scan.damaged_keys);
        }
        let mut leftover_paths = scan.paths;
        leftover_paths
            .retain(|path| is_temporary_name(path.file_name()) || !list_original_names(path.file_name()).is_empty());
        traces.push(ScopeTrace { history, lineage, orphans: scan.orphans, leftover_paths });
    }
    let mut has_grown = true;
    while has_grown {
        for trace in &traces {
            add_lineage(trace, plan)?;
        }
        has_grown = false;
        let lines: HashSet<_> = plan.texts.iter().flat_map(|text| list_content_lines(text)).collect();
        let folded_paths: HashSet<_> = plan.paths.iter().map(fold_path).collect();
        let is_leftover = |path: &NotePath| {
            let directory = fold_path(&path.get_parent());
            is_temporary_name(path.file_name())
                || list_original_names(path.file_name()).iter().any(|name| folded_paths.contains(&directory.join(name)))
        };
        for ScopeTrace { history, lineage, orphans, leftover_paths } in &mut traces {
            for path in leftover_paths.extract_if(.., |path| is_leftover(path)) {
                plan.leftover_versions.extend_from_slice(history.list_versions(&path));
            }
            for orphan in orphans.extract_if(.., |orphan| orphan.is_continued_by(&plan.texts, &lines)) {
                lineage.add_path(history, orphan.path, orphan.last_id)?;
                has_grown = true;
            }
        }
    }
    Ok(())
}

fn add_lineage(ScopeTrace { history, lineage, .. }: &ScopeTrace, plan: &mut ErasurePlan) -> Result<()> {
    plan.paths.extend(lineage.list_paths().cloned());
    for key in lineage.list_versions(history) {
        if plan.versions.insert(key.clone())
            && let Some(version) = history.read_version(&key)?
        {
            for file in [version.change.before, version.change.after].iter().flatten() {
                plan.texts.extend(DecodedNote::decode(&file.bytes).map(|note| note.text.into_owned()));
            }
        }
    }
    Ok(())
}

/// Adds the backups and temporary files beside each path, and the hidden entries that stay in the directory.
fn add_leftover_files(repository: &NoteRepository, plan: &mut ErasurePlan) -> Result<()> {
    let notes: HashSet<_> = plan.notes.iter().collect();
    let mut names_by_directory: BTreeMap<_, _> =
        plan.directories.iter().map(|directory| (directory.clone(), HashSet::new())).collect();
    for path in &plan.paths {
        // If another note has taken an earlier path, the backups there are that note's.
        if notes.contains(path) || matches!(repository.stat_item(path), Ok(None)) {
            names_by_directory.entry(path.get_parent()).or_default().insert(fold_spelling(path.file_name()));
        }
    }
    for (directory_path, note_names) in names_by_directory {
        let Ok(Some(directory)) = repository.open_directory(&directory_path) else { continue };
        let is_erased_directory = plan.directories.contains(&directory_path);
        for name in directory.list_names().with_note_path(&directory_path)? {
            let path = directory_path.join(&name);
            let is_backup = list_original_names(&name).iter().any(|original| note_names.contains(original))
                || (is_erased_directory && name.ends_with('~'));
            let is_file = || directory.read_metadata(&name).ok().flatten().is_some_and(|metadata| metadata.is_file());
            if is_temporary_name(&name) {
                plan.temporary_files.push(path);
            } else if is_backup && !notes.contains(&path) && is_file() {
                plan.backups.push(path);
            } else if is_erased_directory && is_hidden_name(&name) {
                plan.kept_paths.push(path);
            }
        }
    }
    plan.backups.sort();
    plan.kept_paths.sort();
    Ok(())
}

/// The folded names of the files that `name` may be a backup of, as `a.md~`, `#a.md#`, `.a.md.swp` and `a.md.~2~` are.
fn list_original_names(name: &str) -> Vec<String> {
    let name = fold_spelling(name);
    let name = name.strip_prefix(['.', '#']).unwrap_or(&name);
    let numbered_original =
        name.strip_suffix('~').and_then(|name| name.rsplit_once(".~")).map(|(original, _)| original);
    let originals = BACKUP_SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix));
    originals.chain(numbered_original).map(String::from).collect()
}

/// `None` for a file that is not readable text.
fn read_text(repository: &NoteRepository, path: &NotePath) -> Option<String> {
    let file = repository.read_file(path).ok()??;
    Some(DecodedNote::decode(&file.bytes)?.text.into_owned())
}

//! Adds the notes and history records that this home lacks. A local note is never changed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use jiff::Timestamp;

use super::inventory::Inventory;
use super::note_root::{LocatedRoot, NoteRoot};
use super::reader::ArchiveEntry;
use super::report::{DifferingNote, RestoreReport};
use super::restore_records::ProjectMap;
use crate::config::StorageLocation;
use crate::erasure::{Erasures, NoteOwner};
use crate::fs::{OpenMode, write_atomically};
use crate::hash::hash_to_hex;
use crate::notes::capacity::{check_entry_count, count_missing_directories, count_scope_entries};
use crate::notes::history::ScopeHistory;
use crate::notes::history_record::{StoredChange, decode_record, encode_record};
use crate::notes::{DecodedNote, LockedScope, NoteFile, NotePath, get_directory_name};
use crate::project::DataDirectory;
use crate::{Error, NoteError, Result};

const COPY_HASH_DIGITS: usize = 8;
/// Leaves room for the suffix of a copy within the limit of a file name.
const MAX_COPY_STEM_BYTES: usize = 150;

/// A note of the archive that this home has forgotten. The archive's logs may state its texts.
pub struct ForgottenNote {
    pub owner: NoteOwner,
    pub path: NotePath,
    pub texts: Vec<String>,
}

type NoteKey = (NoteRoot, String);

pub struct NoteRestorer<'a> {
    data_directory: &'a DataDirectory,
    projects: &'a ProjectMap,
    repo_location: StorageLocation,
    local_erasures: Erasures,
    archived_erasures: Erasures,
    /// The copy that has the archive's version of a note, and receives its history.
    copies: HashMap<NoteKey, NotePath>,
    forgotten_notes: HashMap<NoteKey, ForgottenNote>,
    /// The number of files and directories in each directory of notes that has been written to.
    entry_counts: HashMap<PathBuf, usize>,
}

impl<'a> NoteRestorer<'a> {
    pub fn new(
        data_directory: &'a DataDirectory,
        inventory: &Inventory,
        projects: &'a ProjectMap,
        repo_location: StorageLocation,
    ) -> Result<Self> {
        Ok(Self {
            data_directory,
            projects,
            repo_location,
            local_erasures: Erasures::read(data_directory)?,
            archived_erasures: Erasures::parse(&String::from_utf8_lossy(&inventory.erasures)),
            copies: HashMap::new(),
            forgotten_notes: HashMap::new(),
            entry_counts: HashMap::new(),
        })
    }

    pub fn restore_note(
        &mut self,
        root: &NoteRoot,
        relative_path: &str,
        entry: &mut ArchiveEntry,
        report: &mut RestoreReport,
    ) -> Result<()> {
        let located = self.locate_root(root);
        let archived_bytes = entry.read_bytes()?;
        let bytes = self.redact_note(&archived_bytes);
        let _scope = LockedScope::acquire(&located.repository, located.scope)?;
        let original_path = located.repository.resolve_path(&located.scope.get_root().join(relative_path))?;
        let local_file = located.repository.read_file(&original_path)?;
        if local_file.as_ref().is_some_and(|file| file.bytes == archived_bytes || file.bytes == bytes) {
            report.unchanged_note_count += 1;
            return Ok(());
        }
        let copy_path = create_copy_path(&located, &original_path, &archived_bytes);
        let is_forgotten = [&original_path, &copy_path].map(|path| self.is_forgotten(&located, path, entry.modified));
        if is_forgotten.contains(&true) {
            self.add_forgotten_text(root, &located, &original_path, &archived_bytes);
            report.forgotten_count += 1;
            return Ok(());
        }
        let notes_directory = located.get_notes_path().map(|path| path.to_path_buf()).unwrap_or_default();
        let mut difference =
            DifferingNote { path: notes_directory.join(original_path.relative_path()), copy_path: None };
        let mut target_path = Some(original_path.clone());
        if local_file.is_some() {
            target_path = None;
            if !is_in_history(&located, &original_path, &bytes)? {
                let copy_exists = located.repository.read_file(&copy_path)?.is_some();
                // A copy that the user has merged and deleted is not added again.
                target_path =
                    (!copy_exists && !is_in_history(&located, &copy_path, &bytes)?).then(|| copy_path.clone());
                difference.copy_path =
                    (copy_exists || target_path.is_some()).then(|| notes_directory.join(copy_path.relative_path()));
                self.copies.insert((root.clone(), relative_path.into()), copy_path);
            }
        }
        if let Some(path) = target_path {
            self.write_note_file(&located, &path, &bytes, entry.modified)?;
            report.added_note_count += 1;
        }
        report.differing_notes.extend(local_file.map(|_| difference));
        Ok(())
    }

    pub fn restore_history_record(
        &mut self,
        root: &NoteRoot,
        entry: &mut ArchiveEntry,
        report: &mut RestoreReport,
    ) -> Result<()> {
        // A home skips a record that a crash left incomplete, and an export may hold one.
        let Some(mut change) = decode_record(&entry.read_bytes()?) else { return Ok(()) };
        let located = self.locate_root(root);
        let path = located.scope.get_root().join(&change.record.path);
        let previous_path = change.record.moved_from.as_ref().map(|path| located.scope.get_root().join(path));
        for path in previous_path.iter().chain([&path]) {
            path.validate().map_err(|reason| NoteError::InvalidPath { path: path.into(), reason })?;
        }
        let key = (root.clone(), change.record.path.clone());
        let time = Timestamp::from_microsecond(change.record.id).unwrap_or_default();
        if self.is_forgotten(&located, &path, time) || self.forgotten_notes.contains_key(&key) {
            for file in change.before.iter().chain(&change.after) {
                self.add_forgotten_text(root, &located, &path, &file.bytes);
            }
            return Ok(());
        }

        let _scope = LockedScope::acquire(&located.repository, located.scope)?;
        let name = change.record.id.to_string();
        let target_path = self.copies.get(&key).unwrap_or(&path);
        for path in [&path, target_path] {
            if located.history.join(get_directory_name(path)).to_path_buf().join(&name).exists() {
                return Ok(());
            }
        }
        if *target_path != path {
            change.record.path = target_path.relative_path().into();
        }
        self.redact_change(&mut change);
        let directory = located.history.join(get_directory_name(target_path)).open_or_create()?;
        write_atomically(&directory, &name, &encode_record(&change), None)?;
        report.added_history_record_count += 1;
        Ok(())
    }

    pub fn into_forgotten_notes(self) -> Vec<ForgottenNote> {
        self.forgotten_notes.into_values().collect()
    }

    /// Writes the bytes as they were exported, with their date. The caller holds the scope's lock.
    fn write_note_file(
        &mut self,
        root: &LocatedRoot,
        path: &NotePath,
        bytes: &[u8],
        modified: Timestamp,
    ) -> Result<()> {
        let notes_path = root.get_notes_path().ok_or_else(|| Error::internal("the scope has no directory"))?;
        let notes_directory = notes_path.open_or_create()?;
        let entry_count = match self.entry_counts.entry(notes_path.to_path_buf()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(count_scope_entries(&notes_directory)?),
        };
        let added_count = 1 + count_missing_directories(&notes_directory, &[path]);
        check_entry_count(root.scope, *entry_count + added_count)?;
        *entry_count += added_count;

        let directory = notes_path.join(path.parent_path()).open_or_create()?;
        write_atomically(&directory, path.file_name(), bytes, None)?;
        let modified = modified.try_into().map_err(Error::internal)?;
        Ok(directory.open_file(path.file_name(), OpenMode::ReadWrite)?.set_modified(modified)?)
    }

    /// The notes of a work tree go to the home, unless this home keeps notes in work trees and has that one.
    fn locate_root(&self, root: &NoteRoot) -> LocatedRoot {
        let project = root.get_project_name().map(|name| &self.projects[name]);
        let uses_work_tree = self.repo_location == StorageLocation::Workspace
            && project.is_some_and(|project| project.work_tree.is_some());
        match root {
            NoteRoot::WorkTree(name) if !uses_work_tree => {
                NoteRoot::Repo(name.clone()).locate_root(self.data_directory, project)
            }
            _ => root.locate_root(self.data_directory, project),
        }
    }

    /// A later version is a new note only if the archive's home knew of the erasure. Otherwise it is an edit of the
    /// forgotten one.
    fn is_forgotten(&self, root: &LocatedRoot, path: &NotePath, modified: Timestamp) -> bool {
        let path = path.to_string();
        let Some(forget_time) = self.local_erasures.find_forget_time(&root.owner, &path) else { return false };
        // An archive stores times in whole seconds.
        self.archived_erasures.find_forget_time(&root.owner, &path) < Some(forget_time)
            || modified.as_second() < forget_time.as_second()
    }

    fn add_forgotten_text(&mut self, root: &NoteRoot, located: &LocatedRoot, path: &NotePath, bytes: &[u8]) {
        let create_note = || ForgottenNote { owner: located.owner.clone(), path: path.clone(), texts: Vec::new() };
        let note = self.forgotten_notes.entry((root.clone(), path.relative_path().into())).or_insert_with(create_note);
        let text = DecodedNote::decode(bytes).map(|note| note.text.into_owned());
        note.texts.extend(text.filter(|text| !note.texts.contains(text)));
    }

    fn redact_change(&self, change: &mut StoredChange) {
        for NoteFile { bytes, .. } in change.before.iter_mut().chain(&mut change.after) {
            *bytes = self.redact_note(bytes);
        }
    }

    /// Replaces the texts that this home has redacted, and keeps the encoding.
    fn redact_note(&self, bytes: &[u8]) -> Vec<u8> {
        let Some(note) = DecodedNote::decode(bytes) else { return bytes.into() };
        let redacted = self.local_erasures.redact_texts(&note.text);
        if redacted == note.text { bytes.into() } else { note.encode(&redacted) }
    }
}

/// The name depends only on the content, so a second restore finds the copy of the first.
fn create_copy_path(root: &LocatedRoot, path: &NotePath, bytes: &[u8]) -> NotePath {
    let name = path.file_name();
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = &stem[..stem.floor_char_boundary(MAX_COPY_STEM_BYTES)];
    let directory = path.relative_path().strip_suffix(name).unwrap_or_default();
    let hash = &hash_to_hex(bytes)[..COPY_HASH_DIGITS];
    root.scope.get_root().join(&format!("{directory}{stem}.restored-{hash}{extension}"))
}

fn is_in_history(root: &LocatedRoot, path: &NotePath, bytes: &[u8]) -> Result<bool> {
    let history = ScopeHistory::open(&root.repository, root.scope)?;
    for key in history.list_versions(path) {
        let Some(version) = history.read_version(key)? else { continue };
        if version.change.before.iter().chain(&version.change.after).any(|file| file.bytes == bytes) {
            return Ok(true);
        }
    }
    Ok(false)
}

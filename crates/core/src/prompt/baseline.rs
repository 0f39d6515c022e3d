//! The notes as the model knows them, and their differences from the notes on disk.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::record::BaselineRecord;
use crate::hash::hash_bytes;
use crate::notes::{Change, Content, NoteEntry, NotePath, Snapshots};

/// The notes at one moment, and the project that supplied the repo scope.
#[derive(Clone)]
pub struct CurrentNotes {
    pub snapshots: Snapshots,
    pub project: Option<String>,
}

#[derive(Clone)]
pub struct NoteBaseline {
    pub project: Option<String>,
    snapshots: Snapshots,
    /// Where the model's knowledge differs from `snapshots`, as after its own writes. `None` is an absent note.
    overrides: HashMap<NotePath, Option<Content>>,
}

pub struct NoteDifference<'a> {
    pub path: &'a NotePath,
    pub before: Option<&'a Content>,
    pub after: Option<&'a Content>,
}

impl NoteBaseline {
    pub fn new(CurrentNotes { snapshots, project }: CurrentNotes) -> Self {
        Self { project, snapshots, overrides: HashMap::new() }
    }

    /// A record has only hashes, so a note that has changed since counts as having been empty.
    pub fn from_record(record: &BaselineRecord, current: &CurrentNotes) -> Self {
        let mut baseline = Self { project: record.project.clone(), ..Self::new(current.clone()) };
        let unknown_content = Content::Text(Default::default());
        let mut known_hashes = record.hashes.clone();
        for entry in current.snapshots.iter().flat_map(|snapshot| &snapshot.entries) {
            let known_hash = known_hashes.remove(&entry.path.to_string());
            if known_hash != Some(hash_content(&entry.content)) {
                baseline.set_content(entry.path.clone(), known_hash.map(|_| unknown_content.clone()));
            }
        }
        for deleted_path in known_hashes.keys().filter_map(|path| NotePath::parse(path).ok()) {
            baseline.set_content(deleted_path, Some(unknown_content.clone()));
        }
        baseline
    }

    pub fn to_record(&self) -> BaselineRecord {
        let mut hashes = BTreeMap::new();
        for path in self.list_entries().map(|entry| &entry.path).chain(self.overrides.keys()) {
            hashes.extend(self.find_content(path).map(|content| (path.to_string(), hash_content(content))));
        }
        BaselineRecord { project: self.project.clone(), hashes }
    }

    /// The entries of the snapshots, without overrides.
    pub fn list_entries(&self) -> impl Iterator<Item = &Arc<NoteEntry>> {
        self.snapshots.iter().flat_map(|snapshot| &snapshot.entries)
    }

    /// `None` if the model's knowledge differs from the snapshots.
    pub fn to_notes(&self) -> Option<CurrentNotes> {
        let create_notes = || CurrentNotes { snapshots: self.snapshots.clone(), project: self.project.clone() };
        self.overrides.is_empty().then(create_notes)
    }

    pub fn set_content(&mut self, path: NotePath, content: Option<Content>) {
        self.overrides.insert(path, content);
    }

    /// Records a `change` that the session made.
    pub fn apply_change(&mut self, change: &Change) {
        let before = change.before.as_ref().map(|file| Content::decode(&change.path, &file.bytes));
        // If `before` differs from the baseline, another writer modified the note. The baseline stays, so that the
        // next notice reports it.
        if self.find_content(&change.path) == before.as_ref() && change.path.validate().is_ok() {
            let after = change.after.as_ref().map(|file| Content::decode(&change.path, &file.bytes));
            self.set_content(change.path.clone(), after);
        }
    }

    /// Sorted by path.
    pub fn list_differences<'a>(&'a self, current: &'a Snapshots) -> Vec<NoteDifference<'a>> {
        let mut paths: BTreeSet<_> = self.overrides.keys().collect();
        for (known, current) in self.snapshots.iter().zip(current) {
            if Arc::ptr_eq(known, current) {
                continue;
            }
            paths.extend(current.entries.iter().map(|entry| &entry.path));
            // An incomplete snapshot does not show that a note was deleted.
            if current.error.is_none() {
                paths.extend(known.entries.iter().map(|entry| &entry.path));
            }
        }
        let mut differences = Vec::new();
        for path in paths {
            let (before, after) = (self.find_content(path), find_content(current, path));
            if before != after {
                differences.push(NoteDifference { path, before, after });
            }
        }
        differences
    }

    fn find_content(&self, path: &NotePath) -> Option<&Content> {
        match self.overrides.get(path) {
            Some(content) => content.as_ref(),
            None => find_content(&self.snapshots, path),
        }
    }
}

fn find_content<'a>(snapshots: &'a Snapshots, path: &NotePath) -> Option<&'a Content> {
    snapshots[path.scope as usize].find_entry(path.relative_path()).map(|entry| &entry.content)
}

fn hash_content(content: &Content) -> u64 {
    content.as_text().map_or(0, hash_bytes)
}

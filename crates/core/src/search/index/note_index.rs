//! Indexes notes. Their segments exist only in memory, so forgetting a note leaves nothing in `index/`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Document, DocumentSet, Origin};
use super::passage::Passage;
use super::segment::{Segment, SegmentStorage};
use super::segment_builder::SegmentBuilder;
use crate::log::tombstone::is_forgotten;
use crate::notes::{NoteCache, NoteRepository, Scope, ScopeSnapshot};
use crate::project::{DataDirectory, Project, SessionKey, SessionPaths};
use crate::search::catalog::LogCatalog;
use crate::search::plain_text::strip_control_sequences;
use crate::search::section_kind::SectionKind;
use crate::task::map_in_parallel;

/// The number of most recently changed sessions whose notes every query checks.
const RECENT_SESSION_COUNT: usize = 8;

/// The notes of one scope.
#[derive(Clone)]
pub struct NoteSource {
    pub snapshot: Arc<ScopeSnapshot>,
    pub directory: PathBuf,
    /// Set for the session scope.
    pub owner: Option<SessionKey>,
}

/// Returns the documents of each source. They share one segment.
pub fn index_notes(sources: &[NoteSource]) -> Vec<Vec<Arc<Document>>> {
    let mut builder = SegmentBuilder::new();
    let mut indexed_notes = Vec::new();
    for (source_index, source) in sources.iter().enumerate() {
        for entry in &source.snapshot.entries {
            let Some(text) = entry.content.as_text() else { continue };
            let relative_path = entry.path.relative_path();
            let stem = relative_path.rsplit_once('.').map_or(relative_path, |(stem, _)| stem);
            Passage::new(SectionKind::Note, entry.modified).split_text(text.as_bytes(), |passage, piece| {
                // A note's name says what it is about.
                let name = if passage.offset == 0 { stem } else { "" };
                let text = format!("{}\n{name}", strip_control_sequences(&String::from_utf8_lossy(piece)));
                builder.add_passage(passage, &text);
            });
            let file = source.directory.iter().chain(relative_path.split('/').map(AsRef::as_ref)).collect();
            let origin = Origin::Note { entry: entry.clone(), file, owner: source.owner.clone() };
            indexed_notes.push((source_index, origin, builder.finish_range(text.len() as u64)));
        }
    }
    let (info, payload) = builder.finish_segment();
    let segment = Arc::new(Segment { info, storage: SegmentStorage::Memory(payload) });
    let mut documents = vec![Vec::new(); sources.len()];
    for (source_index, origin, range) in indexed_notes {
        documents[source_index].push(Document::new(origin, vec![(segment.clone(), range)]));
    }
    documents
}

struct IndexedScope {
    snapshot: Arc<ScopeSnapshot>,
    documents: Vec<Arc<Document>>,
}

/// The session notes of all sessions of a project that are not forgotten.
#[derive(Default)]
pub struct SessionNoteIndex {
    scopes: BTreeMap<SessionKey, IndexedScope>,
    /// `None` if every session must be checked.
    pending_sessions: Option<BTreeSet<SessionKey>>,
    recent_sessions: VecDeque<SessionKey>,
    document_set: Arc<DocumentSet>,
}

impl SessionNoteIndex {
    pub fn invalidate_sessions(&mut self, sessions: &[SessionKey]) {
        if let Some(pending_sessions) = &mut self.pending_sessions {
            pending_sessions.extend(sessions.iter().cloned());
        }
        for session in sessions.iter().take(RECENT_SESSION_COUNT) {
            self.recent_sessions.retain(|other| other != session);
            self.recent_sessions.push_front(session.clone());
        }
        self.recent_sessions.truncate(RECENT_SESSION_COUNT);
    }

    pub fn invalidate_all(&mut self) {
        self.pending_sessions = None;
    }

    pub fn is_loaded(&self) -> bool {
        self.pending_sessions.is_some()
    }

    /// Whether the notes of `session` are still those that were indexed.
    pub fn is_current(&self, scanner: &SessionNoteScanner, session: &SessionKey) -> bool {
        let indexed = self.scopes.get(session).map(|scope| &scope.snapshot);
        scanner.scan_session(session).map(|source| source.snapshot).as_ref() == indexed
    }

    pub fn update_documents(&mut self, scanner: &SessionNoteScanner, catalog: &LogCatalog) -> Arc<DocumentSet> {
        let pending_sessions = self.pending_sessions.replace(BTreeSet::new());
        let sessions: Vec<_> = match &pending_sessions {
            Some(pending_sessions) => {
                let recent_logs = catalog.get_recent_logs().iter().take(RECENT_SESSION_COUNT).map(|log| &log.session);
                let sessions = pending_sessions.iter().chain(&self.recent_sessions).chain(recent_logs);
                sessions.collect::<BTreeSet<_>>().into_iter().collect()
            }
            None => catalog.get_sessions().keys().collect(),
        };
        let previous_count = self.scopes.len();
        if pending_sessions.is_none() {
            self.scopes.retain(|session, _| catalog.get_sessions().contains_key(session));
        }
        let directory = scanner.project.get_sessions_path().open().ok();
        let sources = map_in_parallel(&sessions, |session| {
            directory.as_ref()?.stat_path(&[session.as_str(), "memories"].join("/"))?;
            scanner.scan_session(session)
        });
        let mut changed_sources = Vec::new();
        for (session, source) in sessions.into_iter().zip(sources) {
            match source {
                Some(source) if self.scopes.get(session).is_some_and(|scope| scope.snapshot == source.snapshot) => {}
                Some(source) => changed_sources.push(source),
                None => drop(self.scopes.remove(session)),
            }
        }
        if changed_sources.is_empty() && self.scopes.len() == previous_count {
            return self.document_set.clone();
        }
        for (documents, source) in index_notes(&changed_sources).into_iter().zip(changed_sources) {
            self.scopes
                .extend(source.owner.map(|owner| (owner, IndexedScope { snapshot: source.snapshot, documents })));
        }
        let documents = self.scopes.values().flat_map(|scope| &scope.documents);
        self.document_set = DocumentSet::new(documents.cloned()).into();
        self.document_set.clone()
    }
}

pub struct SessionNoteScanner<'a> {
    pub data_directory: &'a DataDirectory,
    pub project: &'a Project,
    pub note_cache: &'a NoteCache,
}

impl SessionNoteScanner<'_> {
    /// `None` if the session has no notes, or is forgotten.
    fn scan_session(&self, session: &SessionKey) -> Option<NoteSource> {
        let mut repository = NoteRepository::new(self.data_directory, "");
        let paths =
            SessionPaths { project: self.project.clone(), session_key: session.clone(), notes_owner: session.clone() };
        repository.add_session_scope(&paths);
        let snapshot = self.note_cache.scan_scope(&repository, Scope::Session);
        if snapshot.entries.is_empty() || is_forgotten(self.data_directory, session).unwrap_or(true) {
            return None;
        }
        let directory = self.project.get_session_notes_path(session).to_path_buf();
        Some(NoteSource { snapshot, directory, owner: Some(session.clone()) })
    }
}

//! What one session's model has been told about the notes. The prompt text is fixed; changes become notices.

use std::sync::Arc;
use std::time::SystemTime;

use super::baseline::{CurrentNotes, NoteBaseline};
use super::notes::is_loaded_whole;
use super::notes_notice::{RepoScope, format_notice};
use super::notice::Notice;
use super::profile::AgentProfile;
use super::record::PromptRecord;
use crate::notes::{Change, NotePath, Snapshots};

#[derive(Clone, Copy, PartialEq)]
pub enum CompactionTiming {
    BetweenTurns,
    WithinTurn,
}

#[derive(Clone)]
pub struct PromptState {
    pub profile: Arc<AgentProfile>,
    /// `None` once invalidated.
    pub text: Option<Arc<str>>,
    /// The last time that `text` was known to contain no forgotten note.
    pub verified_at: SystemTime,
    /// Whether the state differs from its persisted record.
    pub is_dirty: bool,
    /// The notes that `text` was built from.
    prompt_notes: NoteBaseline,
    baseline: NoteBaseline,
    /// Becomes the baseline when the last notice is delivered.
    staged_baseline: Option<NoteBaseline>,
    /// The text is rebuilt after a compaction, whose summary may describe outdated notes.
    follows_compaction: bool,
}

impl PromptState {
    /// `text` was built from `notes`, which were read after `read_at`. `previous` is the state that this one replaces.
    pub fn new(
        profile: Arc<AgentProfile>,
        text: Arc<str>,
        notes: CurrentNotes,
        read_at: SystemTime,
        previous: Option<Self>,
    ) -> Self {
        let prompt_notes = NoteBaseline::new(notes.clone());
        let mut baseline = prompt_notes.clone();
        if let Some(previous) = previous.filter(|previous| previous.follows_compaction) {
            // A notice repeats nothing that the new text states: no new note, and no note that it loads whole.
            for difference in previous.baseline.list_differences(&notes.snapshots) {
                let is_loaded =
                    difference.after.is_some_and(|content| is_loaded_whole(&text, difference.path, content));
                if difference.before.is_some() && !is_loaded {
                    baseline.set_content(difference.path.clone(), difference.before.cloned());
                }
            }
        }
        Self {
            profile,
            text: Some(text),
            verified_at: read_at,
            is_dirty: true,
            prompt_notes,
            baseline,
            staged_baseline: None,
            follows_compaction: false,
        }
    }

    /// Restores the state of an earlier process. Returns `None` if that process had other settings.
    pub fn from_record(profile: Arc<AgentProfile>, record: PromptRecord, notes: &CurrentNotes) -> Option<Self> {
        (record.profile_hash == profile.hash).then(|| Self {
            profile,
            text: Some(record.text.into()),
            verified_at: record.verified_at,
            is_dirty: false,
            prompt_notes: NoteBaseline::from_record(&record.prompt_notes, notes),
            baseline: NoteBaseline::from_record(&record.baseline, notes),
            staged_baseline: None,
            follows_compaction: false,
        })
    }

    /// `None` while the text is invalidated.
    pub fn to_record(&self) -> Option<PromptRecord> {
        Some(PromptRecord {
            profile_hash: self.profile.hash,
            text: self.text.as_deref()?.into(),
            verified_at: self.verified_at,
            prompt_notes: self.prompt_notes.to_record(),
            baseline: self.baseline.to_record(),
        })
    }

    /// A fork has the same prompt text, and is notified of every change since it was built.
    pub fn clone_for_fork(&self) -> Self {
        Self { baseline: self.prompt_notes.clone(), staged_baseline: None, is_dirty: true, ..self.clone() }
    }

    pub fn invalidate_text(&mut self) {
        self.text = None;
        self.is_dirty = true;
    }

    /// After a compaction the model knows only its prompt. Within a turn the next prompt is already assembled, and
    /// changing it one request later would invalidate the prefix cache a second time.
    pub fn apply_compaction(&mut self, timing: CompactionTiming) {
        self.baseline = self.prompt_notes.clone();
        self.staged_baseline = None;
        self.is_dirty = true;
        if timing == CompactionTiming::BetweenTurns {
            self.invalidate_text();
            self.follows_compaction = true;
        }
    }

    /// Whether the prompt text was built from a note that `current` lacks.
    pub fn contains_deleted_note(&self, current: &Snapshots) -> bool {
        self.prompt_notes.list_differences(current).iter().any(|difference| difference.after.is_none())
    }

    /// The path and the text of each note that the prompt contains whole.
    pub fn list_loaded_notes(&self) -> impl Iterator<Item = (&NotePath, &str)> {
        let prompt = self.text.as_deref().unwrap_or_default();
        let entries =
            self.prompt_notes.list_entries().filter(|entry| is_loaded_whole(prompt, &entry.path, &entry.content));
        entries.filter_map(|entry| Some((&entry.path, entry.content.as_text()?)))
    }

    /// Records `changes` that the session itself made.
    pub fn apply_changes(&mut self, changes: &[Change]) {
        for change in changes {
            self.baseline.apply_change(change);
            self.is_dirty = true;
        }
    }

    /// Describes how `current` differs from the baseline. `None` if it does not.
    pub fn format_notice(&self, current: &CurrentNotes) -> Option<Notice> {
        let differences = self.baseline.list_differences(&current.snapshots);
        let is_other_project = self.baseline.project.is_some() && self.baseline.project != current.project;
        let repo_scope = if is_other_project { RepoScope::OtherProject } else { RepoScope::SameProject };
        (!differences.is_empty() || is_other_project).then(|| format_notice(differences, repo_scope))
    }

    /// The notes as the model knows them. `None` if no scan had that result.
    pub fn get_known_notes(&self) -> Option<CurrentNotes> {
        self.baseline.to_notes()
    }

    pub fn stage_baseline(&mut self, current: CurrentNotes) {
        self.staged_baseline = Some(NoteBaseline::new(current));
    }

    pub fn commit_baseline(&mut self) {
        if let Some(baseline) = self.staged_baseline.take() {
            self.baseline = baseline;
        }
    }
}

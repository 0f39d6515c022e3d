//! Erases a literal text from everything that is stored, except the notes themselves.

use std::path::PathBuf;

use serde::Serialize;

use super::prompt::drop_forgotten_notes;
use super::redact_logs::rewrite_logs;
use super::redact_state::redact_session_records;
use super::workspace::Workspace;
use crate::config::{MAX_NOTE_BYTES, StorageLocation};
use crate::erasure::{EraseMode, Erasures, record_text};
use crate::fs::{DirectoryPath, WalkOptions, walk_directory};
use crate::log::directory::list_stored_logs;
use crate::log::rewrite::plan_redaction;
use crate::log::stored_log::StoredLog;
use crate::notes::history_redaction::redact_history;
use crate::project::{DataDirectory, Project, locate_work_tree};
use crate::secrets::{TextDigest, TextDigestSet};
use crate::{ArgumentProblem, Error, Result, search};

/// Holds no part of the text: it is redacted in the paths too.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RedactedText {
    /// The number of occurrences in `logs`.
    pub occurrence_count: usize,
    pub logs: Vec<PathBuf>,
    pub history_record_count: usize,
    /// Records in the sessions' state directories, such as those of denied calls.
    pub session_record_count: usize,
    /// The notes that hold the text. They are not changed.
    pub notes: Vec<NoteLocation>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NoteLocation {
    /// The virtual path, in the project or session that owns the note.
    pub path: String,
    pub file: PathBuf,
}

/// The directories of one scope.
struct ScopePaths {
    virtual_root: &'static str,
    notes: Option<DirectoryPath>,
    history: DirectoryPath,
}

/// Covers every project. `text` is trimmed, and matched exactly.
pub fn redact_text(workspace: &Workspace, text: &str, mode: EraseMode) -> Result<RedactedText> {
    let engine = &workspace.engine;
    let data_directory = &engine.data_directory;
    let text = text.trim();
    let digest = TextDigest::new(text).ok_or_else(|| {
        let (min_bytes, max_bytes) = (TextDigest::MIN_TEXT_BYTES, TextDigest::MAX_TEXT_BYTES);
        Error::invalid_argument("text", ArgumentProblem::TextLength { bytes: text.len(), min_bytes, max_bytes })
    })?;
    engine.flush_logs();
    if mode == EraseMode::Apply && !Erasures::read(data_directory)?.get_text_digests().contains_text(text) {
        record_text(data_directory, digest.clone())?;
    }
    let mut digests = TextDigestSet::default();
    digests.insert_digest(digest);
    let redact_path = |path: PathBuf| PathBuf::from(&*digests.redact(&path.to_string_lossy()));

    let mut result = RedactedText::default();
    let projects = data_directory.list_projects()?;
    for project in &projects {
        let logs = list_stored_logs(data_directory, project, |_| Ok(true))?;
        let plan_edits = |log: &StoredLog| plan_redaction(data_directory, log, |text| digests.redact(text));
        for log in rewrite_logs(engine, project, &logs, mode, plan_edits)? {
            result.occurrence_count += log.erased_count;
            result.logs.extend((log.erased_count > 0).then(|| redact_path(log.path)));
        }
        // The index can also hold the text of a log that was edited or deleted by hand.
        if mode == EraseMode::Apply {
            search::erase_index(project, search::EraseTarget::Project)?;
        }
    }
    for scope in list_scopes(data_directory, projects)? {
        result.history_record_count += redact_history(&scope.history, &digests, mode)?;
        for NoteLocation { path, file } in find_notes(&scope, &digests)? {
            result.notes.push(NoteLocation { path: digests.redact(&path).into(), file: redact_path(file) });
        }
    }
    result.session_record_count = redact_session_records(data_directory, &digests, mode)?;
    if mode == EraseMode::Apply {
        data_directory.touch_forget_marker()?;
        drop_forgotten_notes(engine)?;
    }
    Ok(result)
}

fn list_scopes(data_directory: &DataDirectory, projects: Vec<Project>) -> Result<Vec<ScopePaths>> {
    let (notes, history) = (Some(data_directory.get_user_notes_path()), data_directory.get_user_history_path());
    let mut scopes = vec![ScopePaths { virtual_root: "/memories", notes, history }];
    for project in projects {
        let project = locate_work_tree(data_directory, project)?;
        for location in [StorageLocation::Home, StorageLocation::Workspace] {
            let (notes, history) = (project.get_notes_path(location), project.get_notes_history_path(location));
            scopes.push(ScopePaths { virtual_root: "/memories/repo", notes, history });
        }
        for session in project.list_note_owners()? {
            let (notes, history) =
                (Some(project.get_session_notes_path(&session)), project.get_session_history_path(&session));
            scopes.push(ScopePaths { virtual_root: "/memories/session", notes, history });
        }
    }
    Ok(scopes)
}

fn find_notes(scope: &ScopePaths, digests: &TextDigestSet) -> Result<Vec<NoteLocation>> {
    let mut notes = Vec::new();
    // A directory that cannot be opened supplies no notes to a session either.
    let Some(Ok(directory)) = scope.notes.as_ref().map(DirectoryPath::open) else { return Ok(notes) };
    let options = WalkOptions { max_depth: usize::MAX, max_entries: usize::MAX, include_hidden: false };
    for entry in walk_directory(&directory, options)?.entries {
        if let Ok(bytes) = directory.read_file(&entry.path, MAX_NOTE_BYTES as u64)
            && digests.is_found_in(&format!("{}\n{}", entry.path, encoding_rs::UTF_8.decode(&bytes).0))
        {
            notes.push(NoteLocation {
                path: format!("{}/{}", scope.virtual_root, entry.path),
                file: directory.path().join(entry.path),
            });
        }
    }
    Ok(notes)
}

//! Erases from the logs what a forgotten note left there.

use std::path::PathBuf;

use serde::Serialize;

use super::engine::Engine;
use super::redact_logs::rewrite_logs;
use crate::erasure::{EraseMode, NoteContent, NoteOwner, record_notes};
use crate::log::directory::list_stored_logs;
use crate::log::note_copies::NoteReferences;
use crate::log::tombstone::is_owned_by;
use crate::{Result, search};

pub struct ForgottenNotes {
    pub owner: NoteOwner,
    /// The virtual path of each file, and each path that it had before.
    pub paths: Vec<String>,
    /// Every present and past text.
    pub texts: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ErasedCopies {
    pub erased_line_count: usize,
    pub logs: Vec<PathBuf>,
    /// The number of lines that stay, although they mention the content.
    pub mention_count: usize,
    pub mentioning_logs: Vec<PathBuf>,
}

/// Erases each logged read of the notes and, in the turns that wrote them, the lines that state their content.
pub fn erase_logged_copies(engine: &Engine, notes: &ForgottenNotes, mode: EraseMode) -> Result<ErasedCopies> {
    let data_directory = &engine.data_directory;
    engine.flush_logs();
    if mode == EraseMode::Apply {
        record_notes(data_directory, &notes.owner, &notes.paths)?;
    }
    let content = NoteContent::new(&notes.texts);
    let file_names: Vec<_> =
        notes.paths.iter().filter_map(|path| path.rsplit('/').next()).map(str::to_lowercase).collect();
    let projects = match &notes.owner {
        NoteOwner::User => data_directory.list_projects()?,
        NoteOwner::Project(project) | NoteOwner::Session(project, _) => vec![project.clone()],
    };
    let mut copies = ErasedCopies::default();
    for project in projects {
        let logs = list_stored_logs(data_directory, &project, |_| Ok(true))?;
        let rewritten_logs = rewrite_logs(engine, &project, &logs, mode, |log| {
            let shares_notes = match &notes.owner {
                NoteOwner::Session(_, owner) => is_owned_by(data_directory, &log.session, owner)?,
                NoteOwner::User | NoteOwner::Project(_) => true,
            };
            let virtual_paths = if shares_notes { &notes.paths[..] } else { &[] };
            NoteReferences { content: &content, virtual_paths, file_names: &file_names }.plan_erasure(log)
        })?;
        // A digest can quote a log that was deleted by hand, or that a killed forget has rewritten.
        if mode == EraseMode::Apply {
            search::erase_index(&project, search::EraseTarget::Texts)?;
        }
        for log in rewritten_logs {
            copies.erased_line_count += log.erased_count;
            copies.mention_count += log.mention_count;
            copies.logs.extend((log.erased_count > 0).then(|| log.path.clone()));
            copies.mentioning_logs.extend((log.mention_count > 0).then_some(log.path));
        }
    }
    Ok(copies)
}

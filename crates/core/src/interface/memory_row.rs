//! The data of a `memory` call's row in the chat.
//!
//! dsh stores it with the session, where no forget reaches it. So it holds only text that the model sent or received.

use serde::Serialize;

use crate::notes::{Change, Command, NotePath, format_diff};
use crate::secrets::redact;
use crate::service::Workspace;
use crate::service::memory_tool::{CommandOutput, CommandResult};
use crate::text::truncate_text;

const MAX_TEXT_BYTES: usize = 8_000;
const MAX_LISTED_PATHS: usize = 50;
/// As in the snippet that `str_replace` returns.
const CONTEXT_LINES: usize = 2;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MemoryRow {
    /// The project that `/memories/repo` referred to.
    project: Option<String>,
    action: MemoryAction,
    path: NotePath,
    /// The source of a rename.
    from: Option<NotePath>,
    body: MemoryRowBody,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum MemoryAction {
    List,
    Read,
    Create,
    Edit,
    Rename,
    Delete,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum MemoryRowBody {
    Lines { first_line: usize, text: String },
    Diff { diff: String, added_count: usize, removed_count: usize },
    Notes { paths: Vec<NotePath>, note_count: usize },
}

pub fn create_memory_row(workspace: &Workspace, command: &Command, result: &CommandResult) -> MemoryRow {
    let changed_paths = result.changes.iter().map(|change| &change.path);
    let (action, body) = match (command, &result.output, &result.changes[..]) {
        (_, CommandOutput::Listing(listing), _) => {
            let files = listing.entries.iter().filter(|entry| !entry.is_directory);
            (MemoryAction::List, list_notes(files.map(|entry| &entry.path)))
        }
        (Command::View { .. }, CommandOutput::Lines(window), _) => {
            let text = truncate_text(&redact(&window.text), MAX_TEXT_BYTES).into();
            (MemoryAction::Read, MemoryRowBody::Lines { first_line: window.first_line, text })
        }
        (Command::Delete { .. }, ..) => (MemoryAction::Delete, list_notes(changed_paths)),
        (Command::Rename { .. }, _, changes) => {
            let targets = changes.iter().filter(|change| change.after.is_some());
            (MemoryAction::Rename, list_notes(targets.map(|change| &change.path)))
        }
        (Command::Insert { .. }, _, [change]) => (MemoryAction::Edit, compare_texts(change, 0)),
        (.., [change]) if change.before.is_none() => (MemoryAction::Create, compare_texts(change, 0)),
        (.., [change]) => (MemoryAction::Edit, compare_texts(change, CONTEXT_LINES)),
        _ => (MemoryAction::Edit, list_notes(changed_paths)),
    };
    let (path, from) = match command {
        Command::Rename { from, to } => (to.clone(), Some(from.clone())),
        _ => (command.get_path().clone(), None),
    };
    MemoryRow { project: workspace.project.as_ref().map(|project| project.name.clone()), action, path, from, body }
}

fn list_notes<'a>(paths: impl Iterator<Item = &'a NotePath> + Clone) -> MemoryRowBody {
    MemoryRowBody::Notes { note_count: paths.clone().count(), paths: paths.take(MAX_LISTED_PATHS).cloned().collect() }
}

fn compare_texts(change: &Change, context_lines: usize) -> MemoryRowBody {
    let [before, after] = [&change.before, &change.after].map(|file| {
        let note = file.as_ref().and_then(|file| file.decode_text(&change.path).ok());
        note.map(|note| redact(&note.text).into_owned()).unwrap_or_default()
    });
    let diff = format_diff(&before, &after, context_lines);
    let count_lines = |marker| diff.lines().filter(|line| line.starts_with(marker)).count();
    MemoryRowBody::Diff {
        added_count: count_lines('+'),
        removed_count: count_lines('-'),
        diff: truncate_text(&diff, MAX_TEXT_BYTES).into(),
    }
}

//! Lists the changes to notes.

use std::collections::HashMap;

use serde::Serialize;

use super::workspace::Workspace;
use crate::Result;
use crate::log::title::read_title;
use crate::notes::history::{ScopeHistory, Version, VersionKey};
use crate::notes::lineage::{Lineage, follow_renames};
use crate::notes::{Change, NotePath, is_session_author, merge_moves};
use crate::project::SessionKey;
use crate::text::truncate_text;

/// The author of changes made on the Memory page. See [`is_session_author`].
pub const PAGE_AUTHOR: &str = "the Memory page";
pub const COMMAND_LINE_AUTHOR: &str = "the command line";
/// Follows the name of an MCP client.
pub const MCP_AUTHOR_SUFFIX: &str = " over MCP";
/// The number of notes of one command that are described individually.
pub(super) const MAX_DESCRIBED_NOTES: usize = 20;

pub struct HistoryRequest {
    /// Selects the notes at or below the path, also under their earlier names. `None` selects every scope.
    pub path: Option<NotePath>,
    pub skip: usize,
    pub limit: usize,
    pub context_lines: usize,
    pub max_diff_bytes: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HistoryPage {
    /// One entry per command, newest first.
    pub changes: Vec<HistoryEntry>,
    /// The `skip` of the next page.
    pub next: Option<usize>,
    pub remaining_count: usize,
    /// The number of records on this page that were skipped because they are damaged.
    pub damaged_count: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HistoryEntry {
    pub id: i64,
    pub verb: String,
    #[serde(flatten)]
    pub author: ChangeAuthor,
    /// For several notes, `path` is their common directory and `diff` is empty.
    #[serde(flatten)]
    pub change: NoteChange,
    pub note_count: usize,
    /// The first of the notes, if there are several.
    pub notes: Vec<NoteChange>,
    /// The path after all later renames, which is where a restore writes.
    pub current_path: NotePath,
    /// Whether the state before the command can be restored.
    pub restorable: bool,
    /// Whether the text after the command can be restored, and differs from the note's current one.
    pub after_restorable: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangeAuthor {
    /// In milliseconds since the epoch.
    pub time: i64,
    pub author: String,
    /// The id and the title of the session that made the change, if a session did.
    pub session: Option<String>,
    pub title: Option<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NoteChange {
    pub path: NotePath,
    pub action: HistoryAction,
    /// The previous path of a renamed note.
    pub from: Option<NotePath>,
    pub diff: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum HistoryAction {
    Created,
    Edited,
    Renamed,
    Deleted,
    Restored,
}

pub fn list_changes(workspace: &Workspace, request: &HistoryRequest) -> Result<HistoryPage> {
    let mut histories = HashMap::new();
    let mut keys = Vec::new();
    let scopes = request.path.as_ref().map_or_else(|| workspace.notes.list_scopes().collect(), |path| vec![path.scope]);
    for scope in scopes {
        let history = workspace.engine.note_cache.open_history(&workspace.notes, scope)?;
        match request.path.as_ref().filter(|path| !path.is_root()) {
            Some(path) => keys.extend(Lineage::trace_path(&workspace.notes, &history, path)?.list_versions(&history)),
            None => keys.extend(history.list_notes().flatten().cloned()),
        }
        histories.insert(scope, history);
    }
    keys.sort_unstable_by(|a, b| b.cmp(a));
    let commands: Vec<_> = keys.chunk_by(VersionKey::is_same_command).collect();
    let mut page = HistoryPage { changes: Vec::new(), next: None, remaining_count: 0, damaged_count: 0 };
    let mut authors = HashMap::<String, ChangeAuthor>::new();
    for (index, keys) in commands.iter().enumerate().skip(request.skip) {
        if page.changes.len() == request.limit {
            page.next = Some(index);
            page.remaining_count = commands.len() - index;
            break;
        }
        let history = &histories[&keys[0].scope];
        let (sample_keys, other_keys) = keys.split_at(keys.len().min(MAX_DESCRIBED_NOTES));
        let mut versions = history.read_versions(sample_keys)?;
        // An import can have thousands of records, which differ only in their notes.
        let is_import = versions.first().is_some_and(|version| version.record.verb == "import");
        let unread_count = if is_import { other_keys.len() } else { 0 };
        versions.extend(history.read_versions(&other_keys[unread_count..])?);
        page.damaged_count += keys.len() - unread_count - versions.len();
        let Some(first) = versions.first() else { continue };
        let author = authors.entry(first.record.author.clone()).or_insert_with(|| describe_author(workspace, first));
        let author = ChangeAuthor { time: first.get_time().as_millisecond(), ..author.clone() };
        let mut entry = create_entry(workspace, history, versions, author, request)?;
        if unread_count > 0 {
            entry.note_count += unread_count;
            entry.change.path = request.path.clone().unwrap_or_else(|| history.scope.get_root());
            entry.current_path = entry.change.path.clone();
        }
        page.changes.push(entry);
    }
    Ok(page)
}

pub(super) fn describe_author(workspace: &Workspace, version: &Version) -> ChangeAuthor {
    let author = version.record.author.clone();
    let session = Some(author.clone()).filter(|author| is_session_author(author));
    let title = session.as_ref().and_then(|id| read_title(&workspace.engine.data_directory, &SessionKey::from_id(id)));
    ChangeAuthor { time: version.get_time().as_millisecond(), author, session, title }
}

/// `versions` are those of one command, and not empty.
fn create_entry(
    workspace: &Workspace,
    history: &ScopeHistory,
    versions: Vec<Version>,
    author: ChangeAuthor,
    request: &HistoryRequest,
) -> Result<HistoryEntry> {
    let is_reversal = versions[0].is_reversal();
    let record = versions[0].record.clone();
    let changes = merge_moves(versions.into_iter().map(|version| version.change).collect());
    let max_diff_bytes = request.max_diff_bytes / changes.len().min(MAX_DESCRIBED_NOTES);
    let mut notes = describe_changes(&changes, request.context_lines, max_diff_bytes);
    let mut change = notes[0].clone();
    let current_path;
    let mut after_restorable = false;
    if let [only_change] = &changes[..] {
        notes.clear();
        current_path = follow_renames(history, &change.path, record.id)?;
        let current = workspace.notes.read_file(&current_path).ok().flatten();
        after_restorable =
            only_change.after.as_ref().is_some_and(|file| current.is_none_or(|current| current.bytes != file.bytes));
    } else {
        change.path = find_common_directory(changes.iter().map(|change| &change.path)).unwrap_or(change.path);
        change.from = find_common_directory(changes.iter().filter_map(|change| change.moved_from.as_ref()));
        change.diff.clear();
        current_path = change.path.clone();
    }
    if is_reversal {
        change.action = HistoryAction::Restored;
    }
    Ok(HistoryEntry {
        id: record.id,
        verb: record.verb,
        author,
        restorable: changes.len() > 1 || changes[0].before.is_some() || change.from.is_some(),
        after_restorable,
        change,
        note_count: changes.len(),
        notes,
        current_path,
    })
}

/// Each move in `changes` is one change.
pub(super) fn describe_changes(changes: &[Change], context_lines: usize, max_diff_bytes: usize) -> Vec<NoteChange> {
    let mut descriptions = Vec::new();
    for change in changes.iter().take(MAX_DESCRIBED_NOTES) {
        let action = match (&change.moved_from, &change.before, &change.after) {
            (Some(_), ..) => HistoryAction::Renamed,
            (_, None, _) => HistoryAction::Created,
            (_, _, None) => HistoryAction::Deleted,
            _ => HistoryAction::Edited,
        };
        let diff = truncate_text(&change.format_diff(context_lines), max_diff_bytes).into();
        descriptions.push(NoteChange { path: change.path.clone(), action, from: change.moved_from.clone(), diff });
    }
    descriptions
}

/// The deepest directory that contains all `paths`, which are in one scope.
fn find_common_directory<'a>(mut paths: impl Iterator<Item = &'a NotePath>) -> Option<NotePath> {
    let mut directory = paths.next()?.get_parent();
    for path in paths {
        while !directory.is_root() && path.strip_prefix(&directory).is_none() {
            directory = directory.get_parent();
        }
    }
    Some(directory)
}

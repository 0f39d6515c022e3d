//! The user's operations on notes.

use std::borrow::Cow;

use serde::Serialize;

use super::note_overview::{BudgetUsage, NoteSummary, describe_notes, find_exceeded_budget};
use super::workspace::Workspace;
use crate::notes::edit::append_list_item;
use crate::notes::{
    Change, CredentialPolicy, LockedScope, MaskedText, NoteFile, NoteItem, NotePath, Revision, Scope, WriteOptions,
    prepare_write,
};
use crate::{Error, NoteError, PathProblem, Result};

/// A name with another ending, such as `Node.js` or `v1.2`, is a title and not a file name.
const TEXT_EXTENSIONS: [&str; 7] = ["md", "txt", "json", "yaml", "yml", "toml", "csv"];
/// The least similarity, from 0 to 1, of a name that is suggested for a missing one.
const MIN_SUGGESTION_SIMILARITY: f32 = 0.75;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NoteContent {
    pub path: NotePath,
    pub text: String,
    /// `None` for a note that does not exist yet.
    pub revision: Option<Revision>,
}

pub struct SaveRequest {
    pub path: NotePath,
    pub text: String,
    /// The revision that the user started from. `None` creates the note.
    pub revision: Option<Revision>,
    pub new_path: Option<NotePath>,
    pub credential_policy: CredentialPolicy,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum NoteOrListing {
    /// Credentials are masked, because the host records the replies of commands.
    Note {
        path: NotePath,
        text: String,
        is_masked: bool,
    },
    Listing {
        path: NotePath,
        notes: Vec<NoteSummary>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AddedLine {
    pub path: NotePath,
    /// Whether the model receives the line with a credential masked.
    pub is_masked: bool,
    pub exceeded_budget: Option<BudgetUsage>,
}

pub fn read_note(workspace: &Workspace, path: NotePath) -> Result<NoteContent> {
    workspace.check_scope(path.scope)?;
    let path = workspace.notes.resolve_normalization(&path)?;
    let file = workspace.notes.read_file(&path)?.ok_or_else(|| NoteError::NotFound { path: path.to_string() })?;
    decode_note(path, &file)
}

/// The note at `path`, or every note below it. `/memories` contains all scopes.
pub fn read_path(workspace: &Workspace, path: &NotePath) -> Result<NoteOrListing> {
    workspace.check_scope(path.scope)?;
    let path = workspace.notes.resolve_path(path)?;
    match workspace.notes.read_item(&path)? {
        None => Err(NoteError::NotFound { path: path.to_string() }.into()),
        Some(NoteItem::File(file)) => {
            let MaskedText { text, is_masked } = MaskedText::new(&path, &file.decode_text(&path)?.text);
            Ok(NoteOrListing::Note { path, text: text.to_string(), is_masked })
        }
        Some(NoteItem::Directory) => {
            let overview = describe_notes(workspace);
            let mut notes: Vec<_> =
                [overview.user, overview.repo, overview.session].into_iter().flat_map(|scope| scope.notes).collect();
            notes.retain(|note| path == Scope::User.get_root() || note.path.strip_prefix(&path).is_some());
            Ok(NoteOrListing::Listing { path, notes })
        }
    }
}

/// Saves the text and the new path as one command. Fails unless the note still has the request's revision.
pub fn save_note(workspace: &Workspace, request: SaveRequest) -> Result<NoteContent> {
    let SaveRequest { mut path, text, revision, mut new_path, credential_policy } = request;
    if revision.is_none() {
        path = new_path.take().unwrap_or(path);
    }
    let verb = if revision.is_some() { "edit" } else { "create" };
    let options = WriteOptions { credential_policy, ..create_write_options(workspace, verb) };
    let scope = lock_scope(workspace, path.scope)?;
    let mut change = prepare_write(&workspace.notes, &path, options, |_| Ok(text))?;
    match (change.before.as_ref().map(NoteFile::compute_revision), revision) {
        (current, expected) if current == expected => {}
        (_, None) => return Err(NoteError::AlreadyExists { path: path.to_string() }.into()),
        _ => return Err(NoteError::Conflict { path: path.to_string() }.into()),
    }
    match new_path.filter(|new_path| *new_path != path) {
        Some(new_path) => change.path = scope.commit_and_move(change.clone(), &new_path)?,
        None => scope.commit_write(verb, &change)?,
    }
    decode_note(change.path, &change.after.ok_or_else(|| Error::internal("a write has no content"))?)
}

pub fn add_line(
    workspace: &Workspace,
    path: &NotePath,
    line: &str,
    credential_policy: CredentialPolicy,
) -> Result<AddedLine> {
    let compose = |text: Option<&str>| Ok(append_list_item(text.unwrap_or_default(), line));
    let options = WriteOptions { credential_policy, ..create_write_options(workspace, "add") };
    let path = lock_scope(workspace, path.scope)?.write_note(path, options, compose)?.path;
    let exceeded_budget = find_exceeded_budget(workspace, [&path].into_iter());
    Ok(AddedLine { is_masked: MaskedText::new(&path, line).is_masked, exceeded_budget, path })
}

pub fn rename_path(workspace: &Workspace, from: &NotePath, to: &NotePath) -> Result<Vec<Change>> {
    lock_scope(workspace, from.scope)?.rename_path(from, to)
}

/// Deletes a note of any encoding, or a directory. With a `revision`, it fails if the note has changed since.
pub fn delete_note(workspace: &Workspace, path: &NotePath, revision: Option<Revision>) -> Result<Vec<Change>> {
    let scope = lock_scope(workspace, path.scope)?;
    if let Some(expected) = revision
        && let Some(file) = workspace.notes.read_file(&workspace.notes.resolve_path(path)?)?
        && file.compute_revision() != expected
    {
        return Err(NoteError::Conflict { path: path.into() }.into());
    }
    scope.delete_path(path)
}

/// The path of the note that the user names `name` in `scope`. Adds `.md` unless the name has a text file's extension.
pub fn parse_note_name(scope: Scope, name: &str) -> Result<NotePath> {
    let name = name.trim().trim_matches('/');
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| TEXT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)));
    let file_name: Cow<str> = if has_extension || name.is_empty() { name.into() } else { format!("{name}.md").into() };
    let path = NotePath::parse(&format!("{}/{file_name}", scope.get_root()))?;
    match (path.scope == scope, path.is_root()) {
        (true, false) => Ok(path),
        (true, true) => Err(NoteError::InvalidPath { path: name.into(), reason: PathProblem::NameLength }.into()),
        (false, _) => Err(NoteError::InvalidPath { path: name.into(), reason: PathProblem::ScopeName }.into()),
    }
}

pub fn path_exists(workspace: &Workspace, path: &NotePath) -> bool {
    let notes = &workspace.notes;
    notes.resolve_path(path).and_then(|path| notes.read_item(&path)).is_ok_and(|item| item.is_some())
}

/// An existing note whose name resembles that of the missing `path`, preferably in the same scope.
pub fn suggest_path(workspace: &Workspace, path: &NotePath) -> Option<NotePath> {
    let get_stem = |path: &NotePath| {
        let name = path.file_name().to_lowercase();
        name.strip_suffix(".md").unwrap_or(&name).to_owned()
    };
    let snapshots = workspace.scan_all_scopes();
    let paths: Vec<_> = snapshots.iter().flat_map(|snapshot| &snapshot.entries).map(|entry| &entry.path).collect();
    let stems: Vec<_> = paths.iter().map(|path| get_stem(path)).collect();
    let candidates: Vec<_> = stems.iter().map(String::as_str).collect();
    let closest =
        *similar::get_close_matches(get_stem(path).as_str(), &candidates, 1, MIN_SUGGESTION_SIMILARITY).first()?;
    let matches = paths.into_iter().filter(|other| *other != path && get_stem(other) == closest);
    matches.min_by_key(|other| (other.scope != path.scope, other.parent_path() != path.parent_path())).cloned()
}

pub(super) fn lock_scope(workspace: &Workspace, scope: Scope) -> Result<LockedScope<'_>> {
    workspace.check_scope(scope)?;
    LockedScope::acquire(&workspace.notes, scope)
}

pub(super) fn create_write_options(workspace: &Workspace, verb: &'static str) -> WriteOptions {
    WriteOptions { verb, max_bytes: workspace.config.max_write_bytes, credential_policy: CredentialPolicy::Reject }
}

fn decode_note(path: NotePath, file: &NoteFile) -> Result<NoteContent> {
    let text = file.decode_text(&path)?.text.into_owned();
    Ok(NoteContent { path, text, revision: Some(file.compute_revision()) })
}

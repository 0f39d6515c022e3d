//! Runs an agent's commands on notes, within its permissions.

use super::note_overview::{BudgetUsage, find_exceeded_budget};
use super::note_secrets::reject_known_secrets;
use super::notes::{create_write_options, delete_note, lock_scope, rename_path};
use super::prompt::format_stale_remark;
use super::workspace::Workspace;
use crate::notes::edit::{find_line_number, insert_lines, replace_text};
use crate::notes::view::{LineWindow, Listing, list_directory, resolve_range, select_lines};
use crate::notes::{Change, Command, MaskedText, NoteItem, NotePath, Scope, ViewedNotes};
use crate::{NoteError, Result};

/// The lines shown on each side of an edit.
const SNIPPET_CONTEXT_LINES: usize = 2;
/// Reserved in a reply for the warning about the load budget.
pub const MAX_BUDGET_WARNING_BYTES: usize = 500;

pub struct CommandResult {
    pub output: CommandOutput,
    pub changes: Vec<Change>,
    /// Set for a viewed repo note that names a file which no longer exists.
    pub stale_remark: Option<String>,
    pub exceeded_budget: Option<BudgetUsage>,
}

pub enum CommandOutput {
    None,
    Lines(LineWindow),
    Listing(Listing),
}

/// Runs `command` for an agent without a live session. `viewed_notes` holds what that agent has seen.
pub fn run_command(workspace: &Workspace, viewed_notes: &ViewedNotes, command: &Command) -> Result<CommandResult> {
    workspace.check_scope(command.get_path().scope)?;
    let mut output = CommandOutput::None;
    let changes = match command {
        Command::View { path, range } => return view_path(workspace, viewed_notes, path, *range),
        Command::Create { path, text } => vec![create_note(workspace, viewed_notes, path, text)?],
        Command::Replace { path, old_text, new_text } => {
            vec![edit_note(workspace, path, "str_replace", |current_text| {
                let (text, span) = replace_text(path, current_text, old_text, new_text)?;
                output = CommandOutput::Lines(select_snippet(workspace, path, &text, span));
                Ok(text)
            })?]
        }
        Command::Insert { path, line, text } => {
            vec![edit_note(workspace, path, "insert", |current_text| insert_lines(current_text, *line, text))?]
        }
        Command::Delete { path } => delete_note(workspace, path, None)?,
        Command::Rename { from, to } => rename_path(workspace, from, to)?,
    };
    for change in &changes {
        viewed_notes.apply_change(change);
    }
    let written_paths = changes.iter().filter(|change| change.after.is_some()).map(|change| &change.path);
    let exceeded_budget = find_exceeded_budget(workspace, written_paths);
    Ok(CommandResult { output, changes, exceeded_budget, stale_remark: None })
}

/// Runs `command` for the agent of the workspace's live session.
pub fn run_session_command(workspace: &Workspace, command: &Command) -> Result<CommandResult> {
    let state = workspace.live_session.as_ref().ok_or(crate::Error::SessionRequired)?;
    let path = command.get_path();
    match path.scope {
        _ if matches!(command, Command::View { .. }) => {}
        Scope::User if state.context.header.is_subagent() => return Err(NoteError::SubagentWrite.into()),
        Scope::User | Scope::Repo if state.context.is_read_only() => {
            return Err(NoteError::ReadOnly { path: path.into() }.into());
        }
        _ => {}
    }
    let result = run_command(workspace, &state.viewed_notes, command)?;
    state.with_prompt(|prompt| prompt.apply_changes(&result.changes));
    Ok(result)
}

fn view_path(
    workspace: &Workspace,
    viewed_notes: &ViewedNotes,
    path: &NotePath,
    range: Option<[i64; 2]>,
) -> Result<CommandResult> {
    let path = &workspace.notes.resolve_normalization(path)?;
    let mut stale_remark = None;
    let output = match workspace.notes.read_item(path)? {
        None => return Err(NoteError::NotFound { path: path.into() }.into()),
        Some(NoteItem::Directory) => CommandOutput::Listing(list_directory(&workspace.notes, path)?),
        Some(NoteItem::File(file)) => {
            let text = file.decode_text(path)?.text;
            let window = select_lines(path, &text, resolve_range(&text, range)?, workspace.config.max_view_bytes);
            viewed_notes.mark_viewed(path, &text, window.get_line_range());
            stale_remark = format_stale_remark(workspace, path, &text);
            CommandOutput::Lines(window)
        }
    };
    Ok(CommandResult { output, stale_remark, changes: Vec::new(), exceeded_budget: None })
}

fn create_note(workspace: &Workspace, viewed_notes: &ViewedNotes, path: &NotePath, text: &str) -> Result<Change> {
    let compose = |current_text: Option<&str>| match current_text {
        Some(current_text) if !viewed_notes.is_fully_viewed(path, current_text) => {
            Err(NoteError::NotViewed { path: path.into() }.into())
        }
        _ => Ok(text.into()),
    };
    write_note(workspace, path, "create", compose)
}

fn edit_note(
    workspace: &Workspace,
    path: &NotePath,
    verb: &'static str,
    edit: impl FnOnce(&str) -> Result<String>,
) -> Result<Change> {
    let compose = |text: Option<&str>| edit(text.ok_or_else(|| NoteError::NotFound { path: path.into() })?);
    write_note(workspace, path, verb, compose)
}

fn write_note(
    workspace: &Workspace,
    path: &NotePath,
    verb: &'static str,
    compose: impl FnOnce(Option<&str>) -> Result<String>,
) -> Result<Change> {
    lock_scope(workspace, path.scope)?.write_note(path, create_write_options(workspace, verb), |current_text| {
        let new_text = compose(current_text)?;
        reject_known_secrets(workspace, current_text.unwrap_or_default(), &new_text)?;
        Ok(new_text)
    })
}

fn select_snippet(workspace: &Workspace, path: &NotePath, text: &str, span: std::ops::Range<usize>) -> LineWindow {
    let first_line = find_line_number(text, span.start).saturating_sub(SNIPPET_CONTEXT_LINES).max(1);
    let last_line = (find_line_number(text, span.end) + SNIPPET_CONTEXT_LINES).min(text.lines().count());
    // Only `view` shows a credential. Masking keeps the line numbers.
    let masked = MaskedText::new(path, text);
    select_lines(path, &masked.text, first_line..=last_line, workspace.config.max_view_bytes - MAX_BUDGET_WARNING_BYTES)
}

//! Supplies the notes in a session's system prompt.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use super::engine::Engine;
use super::session::Session;
use super::session_state::AgentSetup;
use super::workspace::Workspace;
use crate::notes::{NotePath, Scope};
use crate::prompt::notes::format_notes;
use crate::prompt::record::{read_record, remove_all_records, write_record};
use crate::prompt::{AgentProfile, AvailableTools, CompactionTiming, CurrentNotes, MissingFileFinder, PromptState};
use crate::{Error, Result};

/// The part of a system prompt that depends on the agent.
pub struct PromptText {
    pub policies: String,
    pub notes: Arc<str>,
}

/// What a new session's system prompt would say of the notes.
pub fn preview_notes(workspace: &Workspace) -> String {
    if workspace.config.memory { format_prompt_notes(workspace, &scan_notes(workspace)) } else { String::new() }
}

/// Records what the session's agent is offered. Returns `None` if its text is that of the previous call.
pub fn assemble_prompt(session: &Session, profile: &Arc<AgentProfile>, tools: AvailableTools) -> Option<PromptText> {
    let notes = if tools.has_memory { get_prompt_notes(session, profile) } else { Arc::default() };
    let is_changed = session.set_agent(AgentSetup { profile: profile.clone(), tools, notes: notes.clone() });
    is_changed.then(|| PromptText { policies: profile.format_policies(tools), notes })
}

/// The notes for the system prompt: the same text at every step, until it is invalidated.
fn get_prompt_notes(session: &Session, profile: &Arc<AgentProfile>) -> Arc<str> {
    let Session { engine, state } = session;
    let open_workspace = || Workspace::find_session(engine.clone(), profile.config.clone(), state.clone());
    if state.prompt.lock().is_none() {
        state.set_prompt(restore_prompt(session, profile, open_workspace));
    }
    invalidate_if_forgotten(session, open_workspace);
    let cached = state.with_prompt(|prompt| prompt.text.clone().filter(|_| prompt.profile.hash == profile.hash));
    if let Some(text) = cached.flatten() {
        return text;
    }
    let read_at = SystemTime::now();
    let workspace = open_workspace();
    let notes = scan_notes(&workspace);
    let text: Arc<str> = format_prompt_notes(&workspace, &notes).into();
    let previous = state.prompt.lock().take();
    state.set_prompt(Some(PromptState::new(profile.clone(), text.clone(), notes, read_at, previous)));
    text
}

/// Makes the session's next request contain the notes as they are now.
pub fn reload_notes(workspace: &Workspace) -> Result<()> {
    let state = workspace.live_session.as_ref().ok_or(Error::SessionRequired)?;
    state.may_restore_prompt.store(false, Relaxed);
    state.with_prompt(PromptState::invalidate_text);
    Ok(())
}

pub fn record_compaction(Session { state, .. }: &Session, timing: CompactionTiming) {
    state.may_restore_prompt.store(false, Relaxed);
    state.is_compaction_notice_pending.store(true, Relaxed);
    state.with_prompt(|prompt| prompt.apply_compaction(timing));
}

/// Removes the persisted prompts. The caller has touched the forget marker, which each live session checks.
pub(super) fn drop_forgotten_notes(engine: &Engine) -> Result<()> {
    remove_all_records(&engine.data_directory)
}

/// Persists the prompt state in the background, if it has changed.
pub(super) fn persist_prompt(Session { engine, state }: &Session) {
    if state.with_prompt(|prompt| std::mem::take(&mut prompt.is_dirty)) != Some(true) {
        return;
    }
    let state = state.clone();
    engine.workers.spawn_job(move || {
        let context = &state.context;
        // The session may close first, and its record stays valid.
        let Some(initial) = state.with_prompt(|prompt| prompt.clone()) else { return };
        let create_record = || state.with_prompt(|prompt| prompt.clone()).unwrap_or(initial).to_record();
        // After a failure, a restart only rebuilds the prompt.
        let _ = write_record(&context.data_directory, &context.session_key, create_record);
    });
}

pub(super) fn scan_notes(workspace: &Workspace) -> CurrentNotes {
    let project = workspace.project.as_ref().map(|project| project.name.clone());
    CurrentNotes { snapshots: workspace.scan_all_scopes(), project }
}

/// The remark for a recalled repo note that names a file which no longer exists.
pub(super) fn find_stale_remark(workspace: &Workspace, path: &NotePath) -> Option<String> {
    if path.scope != Scope::Repo {
        return None;
    }
    let file = workspace.notes.read_file(path).ok()??;
    format_stale_remark(workspace, path, &file.decode_text(path).ok()?.text)
}

/// Like [`find_stale_remark`], for a note whose `text` was already read.
pub(super) fn format_stale_remark(workspace: &Workspace, path: &NotePath, text: &str) -> Option<String> {
    let directory = workspace.notes.get_notes_path(Scope::Repo).filter(|_| path.scope == Scope::Repo)?;
    create_finder(workspace)?.format_remark(text, || {
        let metadata = fs_err::metadata(directory.to_path_buf().join(path.relative_path())).ok()?;
        metadata.modified().ok()?.try_into().ok()
    })
}

fn create_finder(workspace: &Workspace) -> Option<MissingFileFinder> {
    workspace.project.as_ref()?.work_tree.as_deref().map(MissingFileFinder::new)
}

fn format_prompt_notes(workspace: &Workspace, notes: &CurrentNotes) -> String {
    format_notes(&notes.snapshots, &workspace.config, create_finder(workspace).as_ref())
}

/// Reads the session's own record or, for a new fork, its parent's.
fn restore_prompt(
    Session { engine, state }: &Session,
    profile: &Arc<AgentProfile>,
    open_workspace: impl Fn() -> Workspace,
) -> Option<PromptState> {
    if !state.may_restore_prompt.swap(false, Relaxed) {
        return None;
    }
    let restore = |session| {
        let record = read_record(&engine.data_directory, session)?;
        PromptState::from_record(profile.clone(), record, &scan_notes(&open_workspace()))
    };
    let parent = state.context.header.get_parent_key().filter(|_| state.inherits_prompt());
    match &parent {
        Some(parent) => restore(parent).map(|prompt| prompt.clone_for_fork()),
        None => restore(&state.context.session_key),
    }
}

/// Any process may have forgotten a note. This costs one `stat` per step.
fn invalidate_if_forgotten(Session { engine, state }: &Session, open_workspace: impl Fn() -> Workspace) {
    let Some(verified_at) = state.with_prompt(|prompt| prompt.verified_at) else { return };
    let Some(forget_time) = engine.data_directory.read_last_forget_time().filter(|time| *time >= verified_at) else {
        return;
    };
    // The clock may have been set back since the forget.
    let checked_at = SystemTime::now().max(forget_time + std::time::Duration::from_nanos(1));
    let current = open_workspace().scan_all_scopes();
    state.with_prompt(|prompt| {
        prompt.verified_at = checked_at;
        prompt.is_dirty = true;
        if prompt.contains_deleted_note(&current) {
            prompt.invalidate_text();
        }
    });
}

//! Prepares the notices that precede a request, and tracks their delivery.

use std::sync::atomic::Ordering::Relaxed;

use super::error_hints::{create_hint, has_checked_all_results, record_given_hint};
use super::handoff::{create_handoff, describe_progress};
use super::projects::take_project_message;
use super::prompt::{persist_prompt, scan_notes};
use super::search_projects::open_index;
use super::session::Session;
use super::session_state::{AgentSetup, SessionState};
use super::workspace::Workspace;
use crate::prompt::log_section::format_compaction_notice;
use crate::prompt::project_notice::format_project_notice;
use crate::prompt::{CurrentNotes, Notice, PendingDelivery};
use crate::task::catch_panic;

/// Returns the blocking job that prepares the notices for the next request. The message `message_id` will carry the
/// first of them. `None` if there can be no notice, or if the previous job is still running.
pub fn start_notices(session: &Session, message_id: String) -> Option<impl FnOnce() -> Vec<Notice> + use<>> {
    let state = &session.state;
    let agent = state.agent.lock().clone().filter(|agent| agent.tools.has_memory || agent.tools.has_recall);
    let may_have_notice = state.is_compaction_notice_pending.load(Relaxed)
        || agent.as_ref().is_some_and(|agent| !is_up_to_date(session, agent));
    if !may_have_notice || !state.delivery.lock().start_preparing() {
        persist_prompt(session);
        return None;
    }
    let session = session.clone();
    Some(move || {
        let mut delivery = PendingDelivery { message_id, hint_signature: None };
        let notices = catch_panic(|| prepare_notices(&session, agent, &mut delivery)).unwrap_or_default();
        session.state.delivery.lock().finish_preparing((!notices.is_empty()).then_some(delivery));
        persist_prompt(&session);
        notices
    })
}

/// Records that the message `message_id` is in the session's transcript.
pub fn confirm_message(session: &Session, message_id: &str) {
    let state = &session.state;
    let Some(delivery) = state.delivery.lock().confirm_message(message_id) else { return };
    state.is_handoff_pending.store(false, Relaxed);
    state.is_compaction_notice_pending.store(false, Relaxed);
    state.with_prompt(|prompt| {
        prompt.commit_baseline();
        prompt.is_dirty = true;
    });
    persist_prompt(session);
    if let Some(signature) = delivery.hint_signature {
        record_given_hint(session, signature);
    }
}

/// Whether `agent` is known to need no notice. It runs on the host's event loop, and reads no file.
fn is_up_to_date(Session { engine, state }: &Session, agent: &AgentSetup) -> bool {
    if state.is_handoff_pending.load(Relaxed)
        || !state.delivery.lock().is_settled()
        || !state.has_resolved_project()
        || (receives_hints(state, agent) && !has_checked_all_results(state))
    {
        return false;
    }
    let Some(known_notes) = state.with_prompt(|prompt| prompt.get_known_notes()) else { return true };
    let workspace = Workspace::find_session(engine.clone(), agent.profile.config.clone(), state.clone());
    known_notes.is_some_and(|CurrentNotes { snapshots, project }| {
        project.as_ref() == workspace.project.as_ref().map(|project| &project.name)
            && engine.note_cache.are_current(&workspace.notes, &snapshots)
    })
}

fn receives_hints(state: &SessionState, AgentSetup { profile, tools, .. }: &AgentSetup) -> bool {
    tools.has_recall && profile.config.error_hints && state.get_log().is_some_and(|log| !log.is_disabled())
}

/// A notice that cannot be prepared is omitted. `/prolong status` reports a failing disk.
fn prepare_notices(session: &Session, agent: Option<AgentSetup>, delivery: &mut PendingDelivery) -> Vec<Notice> {
    let state = &session.state;
    let Some(agent @ AgentSetup { profile, tools, .. }) = &agent else {
        return prepare_compaction_notice(state, None).into_iter().collect();
    };
    let workspace = session.open_workspace(profile.config.clone());
    // Text from logs goes only to an agent that may search them.
    let log_workspace = tools.has_recall.then_some(&workspace);
    if let Some(project) = workspace.project.as_ref().filter(|_| tools.has_recall && state.get_log().is_some()) {
        // Keeps the index current in the background while the session is active.
        let _ = open_index(&workspace, project);
    }
    let mut notices = Vec::new();
    if state.is_handoff_pending.load(Relaxed) {
        notices.extend(log_workspace.and_then(|workspace| create_handoff(workspace).ok()?));
        state.is_handoff_pending.store(!notices.is_empty(), Relaxed);
        notices.extend(take_project_message(&workspace).as_ref().map(format_project_notice));
    }
    notices.extend(prepare_compaction_notice(state, log_workspace));
    notices.extend(prepare_notes_notice(state, &workspace));
    if receives_hints(state, agent)
        && let Ok(Some((notice, signature))) = create_hint(&workspace, state)
    {
        delivery.hint_signature = Some(signature);
        notices.push(notice);
    }
    notices
}

fn prepare_compaction_notice(state: &SessionState, workspace: Option<&Workspace>) -> Option<Notice> {
    if !state.is_compaction_notice_pending.load(Relaxed) {
        return None;
    }
    let log = state.get_log().filter(|log| !log.is_disabled() && state.context.register_session().is_ok())?;
    let config = &log.service.config;
    let mut parts = Vec::new();
    parts
        .extend(log.find_path().filter(|_| config.register_prompt).map(|path| format_compaction_notice(config, &path)));
    parts.extend(workspace.and_then(|workspace| describe_progress(workspace).ok()?));
    (!parts.is_empty()).then(|| Notice::new("Conversation compacted", parts.join("\n")))
}

fn prepare_notes_notice(state: &SessionState, workspace: &Workspace) -> Option<Notice> {
    let prompt = state.with_prompt(|prompt| prompt.clone())?;
    let current = scan_notes(workspace);
    let notice = prompt.format_notice(&current);
    state.with_prompt(|prompt| {
        prompt.stage_baseline(current);
        if notice.is_none() {
            prompt.commit_baseline();
        }
    });
    notice
}

//! Lists of notes for the page, with each problem as a sentence in the user's language.

use serde::Serialize;

use crate::project::SessionKey;
use crate::render::Audience;
use crate::render::user::note_error::{format_scope_error, format_skipped_note};
use crate::service::note_overview::{BudgetUsage, NoteOverview, NoteSummary, ScopeOverview};
use crate::service::session_notes::{SessionNotes, SessionNotesPage};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedNote {
    #[serde(flatten)]
    summary: NoteSummary,
    problem: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScopeListing {
    /// `None` if the scope is unavailable.
    directory: Option<String>,
    notes: Vec<ListedNote>,
    problem: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NoteListing {
    user: ScopeListing,
    repo: ScopeListing,
    budget: BudgetUsage,
    /// `None` if the project's notes are only listed.
    repo_budget: Option<BudgetUsage>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedSession {
    session: SessionKey,
    title: Option<String>,
    notes: Vec<ListedNote>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SessionNoteListing {
    sessions: Vec<ListedSession>,
    has_more: bool,
}

/// Notes at the top level come first, since a session loads them.
pub fn localize_notes(mut notes: Vec<NoteSummary>, audience: Audience) -> Vec<ListedNote> {
    notes.sort_by_key(|note| note.path.relative_path().contains('/'));
    let localize_note = |summary: NoteSummary| {
        let problem = summary.skipped.as_ref().map(|problem| format_skipped_note(problem, audience));
        ListedNote { summary, problem }
    };
    notes.into_iter().map(localize_note).collect()
}

pub fn localize_overview(overview: NoteOverview, audience: Audience) -> NoteListing {
    let NoteOverview { user, repo, budget, repo_budget, .. } = overview;
    let [user, repo] = [user, repo].map(|ScopeOverview { directory, notes, error }| ScopeListing {
        directory,
        notes: localize_notes(notes, audience),
        problem: error.map(|cause| format_scope_error(&cause, audience)),
    });
    NoteListing { user, repo, budget, repo_budget }
}

pub fn localize_session_notes(page: SessionNotesPage, audience: Audience) -> SessionNoteListing {
    let localize_session = |SessionNotes { session, title, notes }| ListedSession {
        session,
        title,
        notes: localize_notes(notes, audience),
    };
    SessionNoteListing { sessions: page.sessions.into_iter().map(localize_session).collect(), has_more: page.has_more }
}

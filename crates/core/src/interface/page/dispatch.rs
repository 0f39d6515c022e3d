//! Maps each request of the client to its operation.

use serde::Serialize;

use super::inspect::inspect_path;
use super::notes::{localize_overview, localize_session_notes};
use super::projects::label_projects;
use super::request::{PageCall, SaveArguments, SessionFilter};
use crate::Result;
use crate::erasure::EraseMode;
use crate::import::{Agent, WriteMode};
use crate::notes::NotePath;
use crate::prompt::handoff::MAX_HANDOFF_BYTES;
use crate::render::Audience;
use crate::render::user::agent_import::format_import_report;
use crate::render::user::history::format_author_name;
use crate::render::user::search::format_log_error;
use crate::search::{DigestFilter, DigestPage, JobGrouping, SearchRequest, SearchResults, TimeRange};
use crate::service::Workspace;
use crate::service::agent_import::{HistoryImportRequest, find_agent_histories, import_agent_history};
use crate::service::forget_note::{ForgetMode, forget_note};
use crate::service::forget_session::forget_session;
use crate::service::handoff::preview_handoff;
use crate::service::history::{HistoryRequest, list_changes};
use crate::service::note_conflict::describe_conflict;
use crate::service::note_overview::describe_notes;
use crate::service::notes::{NoteContent, SaveRequest, delete_note, parse_note_name, save_note};
use crate::service::projects::list_projects;
use crate::service::prompt::preview_notes;
use crate::service::redact::redact_text;
use crate::service::search::search_workspace;
use crate::service::search_projects::{ProjectSelection, Requester};
use crate::service::session_lookup::{find_session_paths, register_open_sessions};
use crate::service::session_notes::list_session_notes;
use crate::service::sessions::list_sessions;
use crate::service::transcript::{find_digest, find_output_line, read_section_lines, read_transcript};
use crate::service::undo::restore_version;

const HIT_COUNT: usize = 20;

/// The names of the tools whose rows the client renders. `None` if the tool is off.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToolNames {
    memory: Option<String>,
    recall: Option<String>,
}

/// What the next new session receives.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PromptPreview {
    notes: String,
    handoff: Option<String>,
    max_handoff_bytes: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchResponse {
    #[serde(flatten)]
    results: SearchResults,
    /// `log_errors` in the user's language.
    problems: Vec<String>,
}

/// Returns the result as JSON text.
pub fn dispatch_call(workspace: &Workspace, call: PageCall, audience: Audience) -> Result<String> {
    let Workspace { engine, config, .. } = workspace;
    let select_mode = |is_confirmed| if is_confirmed { EraseMode::Apply } else { EraseMode::Preview };
    match call {
        PageCall::Connect => serialize_value(ToolNames {
            memory: config.memory.then(|| config.tool_name.clone()),
            recall: config.recall.then(|| config.recall_tool_name.clone()),
        }),
        PageCall::Projects => {
            register_open_sessions(engine);
            serialize_value(label_projects(list_projects(engine)?))
        }
        PageCall::Locate { id } => serialize_value(find_session_paths(engine, &id)?.map(|paths| paths.project.name)),
        PageCall::AgentHistories => serialize_value(find_agent_histories(engine)),
        PageCall::ImportHistory { agent } => serialize_value(import_history(workspace, agent, audience)?),

        PageCall::Notes => serialize_value(localize_overview(describe_notes(workspace), audience)),
        PageCall::SessionNotes { limit } => {
            serialize_value(localize_session_notes(list_session_notes(workspace, limit)?, audience))
        }
        PageCall::Prompt => serialize_value(PromptPreview {
            notes: preview_notes(workspace),
            handoff: preview_handoff(workspace)?,
            max_handoff_bytes: MAX_HANDOFF_BYTES,
        }),
        PageCall::Inspect { path } => serialize_value(inspect_path(workspace, NotePath::parse(&path)?, audience)?),
        PageCall::Save(arguments) => serialize_value(save_form(workspace, arguments)?),
        PageCall::Conflict { path, text } => {
            let mut conflict = describe_conflict(workspace, &NotePath::parse(&path)?, &text)?;
            if let Some(change) = &mut conflict.change {
                change.author = format_author_name(&change.author, audience);
            }
            serialize_value(conflict)
        }
        PageCall::Delete { path, revision } => {
            delete_note(workspace, &NotePath::parse(&path)?, revision)?;
            serialize_value(())
        }
        PageCall::History { path, skip } => {
            let path = path.as_deref().map(NotePath::parse).transpose()?;
            let request = HistoryRequest { path, skip, limit: 20, context_lines: 2, max_diff_bytes: 8_000 };
            let mut page = list_changes(workspace, &request)?;
            for entry in &mut page.changes {
                entry.author.author = format_author_name(&entry.author.author, audience);
            }
            serialize_value(page)
        }
        PageCall::Restore { path, id, side } => {
            serialize_value(restore_version(workspace, &NotePath::parse(&path)?, id, side)?)
        }

        PageCall::Search { query, all_projects } => {
            let request = SearchRequest { limit: HIT_COUNT, ..SearchRequest::new(&query) };
            let projects = if all_projects { ProjectSelection::All } else { ProjectSelection::Current };
            let results = search_workspace(workspace, &request, &projects, Requester::User)?;
            let problems = results.log_errors.iter().map(|cause| format_log_error(cause, audience)).collect();
            serialize_value(SearchResponse { results, problems })
        }
        PageCall::Sessions(filter) => serialize_value(list_filtered_sessions(workspace, &filter)?),
        PageCall::Digest { id } => serialize_value(find_digest(workspace, &id)?),
        PageCall::Transcript { id, anchor } => serialize_value(read_transcript(workspace, &id, anchor)?),
        PageCall::FindLine { id, line, text } => {
            serialize_value(find_output_line(workspace, &id, line, &text)?.unwrap_or(line))
        }
        PageCall::Lines { id, first_line, last_line } => {
            serialize_value(read_section_lines(workspace, &id, first_line..=last_line)?)
        }

        PageCall::ForgetNote { path, is_confirmed } => {
            let mode = if is_confirmed { ForgetMode::Confirmed } else { ForgetMode::Preview };
            serialize_value(forget_note(workspace, NotePath::parse(&path)?, mode)?)
        }
        PageCall::ForgetSession { id, is_confirmed } => {
            serialize_value(forget_session(workspace, Some(&id), select_mode(is_confirmed))?)
        }
        PageCall::Redact { text, is_confirmed } => {
            serialize_value(redact_text(workspace, &text, select_mode(is_confirmed))?)
        }
    }
}

/// Writes JSON text directly, because a `Value` of thousands of notes costs more than listing them.
fn serialize_value(value: impl Serialize) -> Result<String> {
    serde_json::to_string(&value).map_err(crate::Error::internal)
}

fn import_history(workspace: &Workspace, agent: Agent, audience: Audience) -> Result<String> {
    let request = HistoryImportRequest { agent, source: None, mode: WriteMode::Write };
    Ok(format_import_report(&import_agent_history(workspace, &request, &|_| {})?, audience))
}

fn save_form(workspace: &Workspace, arguments: SaveArguments) -> Result<NoteContent> {
    let SaveArguments { path, name, text, revision, credential_policy } = arguments;
    let path = NotePath::parse(&path)?;
    let new_name = name.filter(|name| path.is_root() || name != path.relative_path());
    let new_path = new_name.map(|name| parse_note_name(path.scope, &name)).transpose()?;
    let credential_policy = credential_policy.unwrap_or_default();
    save_note(workspace, SaveRequest { path, text, revision, new_path, credential_policy })
}

fn list_filtered_sessions(workspace: &Workspace, filter: &SessionFilter) -> Result<DigestPage> {
    let [since, until, agent] =
        [&filter.since, &filter.until, &filter.agent].map(|text| Some(text.as_str()).filter(|text| !text.is_empty()));
    let filter = DigestFilter {
        time_range: TimeRange::parse(since, until)?,
        agent: agent.map(String::from),
        only_failed: filter.only_failed,
        // Every session must be reachable, so that it can be erased.
        grouping: JobGrouping::Separate,
        limit: filter.limit,
        ..DigestFilter::default()
    };
    list_sessions(workspace, &filter, &ProjectSelection::Current, Requester::User)
}

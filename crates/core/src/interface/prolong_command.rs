//! `/prolong`: the user's commands for the log.

use std::sync::Arc;

use super::reply::Reply;
use crate::config::KitConfig;
use crate::erasure::EraseMode;
use crate::render::Audience;
use crate::render::user::forget::{format_forgotten_session, format_redacted_text};
use crate::render::user::prolong_usage::get_usage;
use crate::render::user::search::format_search_results;
use crate::render::user::sessions::format_digest_page;
use crate::render::user::status::{HostInfo, format_status};
use crate::search::{DigestFilter, SearchRequest};
use crate::service::forget_session::forget_session;
use crate::service::redact::redact_text;
use crate::service::search::search_workspace;
use crate::service::search_projects::{ProjectSelection, Requester};
use crate::service::sessions::list_sessions;
use crate::service::status::{WriteState, get_log_status};
use crate::service::{Session, Workspace};
use crate::text::split_first_word;
use crate::{Error, Result};

pub const HINT: &str = "status | search WORDS | sessions | import | forget [SESSION] | redact TEXT | prepare-uninstall";

pub struct CommandContext {
    pub session: Session,
    /// `None` if the `coding-kit` row is not loaded, in which case notes are not searched.
    pub config: Option<Arc<KitConfig>>,
    pub host: HostInfo,
    pub audience: Audience,
}

/// An import reads dsh's session store, which only the host can access.
pub fn is_import_command(input: &str) -> bool {
    input.trim().eq_ignore_ascii_case("import")
}

/// Preparing an uninstall edits dsh's own configuration, which only the host can access.
pub fn is_prepare_uninstall_command(input: &str) -> bool {
    input.trim().eq_ignore_ascii_case("prepare-uninstall")
}

pub fn run_command(context: &CommandContext, input: &str) -> Reply {
    if input.trim().is_empty() || input.trim().eq_ignore_ascii_case("status") {
        return report_status(context);
    }
    Reply::for_user(dispatch_command(context, input), context.audience)
}

/// A log that can't be written is reported as an error.
fn report_status(CommandContext { session, host, audience, .. }: &CommandContext) -> Reply {
    let status = get_log_status(session);
    let has_failed = status.as_ref().is_ok_and(|status| matches!(status.write_state, WriteState::Failed(_)));
    let mut reply = Reply::for_user(status.map(|status| format_status(&status, host, *audience)), *audience);
    reply.is_error |= has_failed;
    reply
}

fn dispatch_command(context: &CommandContext, input: &str) -> Result<String> {
    let open_workspace = || {
        let without_notes = || Arc::new(KitConfig { memory: false, ..KitConfig::default() });
        context.session.open_workspace(context.config.clone().unwrap_or_else(without_notes))
    };
    let (verb, argument) = split_first_word(input);
    Ok(match (verb.to_lowercase().as_str(), argument) {
        ("search", _) => {
            let (projects, query) = split_project_option(argument);
            let workspace = open_workspace();
            let results = search_workspace(&workspace, &SearchRequest::new(query), &projects, Requester::User)?;
            format_search_results(query, &results, get_project_name(&workspace), context.audience)
        }
        ("sessions", _) if let (projects, "") = split_project_option(argument) => {
            let workspace = open_workspace();
            let page = list_sessions(&workspace, &DigestFilter::default(), &projects, Requester::User)?;
            format_digest_page(&page, get_project_name(&workspace), context.audience)
        }
        ("forget", _) => {
            let id = Some(argument).filter(|id| !id.is_empty());
            format_forgotten_session(&forget_session(&open_workspace(), id, EraseMode::Apply)?, context.audience)
        }
        ("redact", text) if !text.is_empty() => {
            format_redacted_text(&redact_text(&open_workspace(), text, EraseMode::Apply)?, context.audience)
        }
        ("help", _) => get_usage(context.audience).into(),
        _ => return Err(Error::Usage { usage: get_usage(context.audience) }),
    })
}

fn get_project_name(workspace: &Workspace) -> Option<&str> {
    workspace.project.as_ref().map(|project| project.name.as_str())
}

/// Splits a leading `--all-projects` or `--project NAME` from `argument`.
fn split_project_option(argument: &str) -> (ProjectSelection, &str) {
    match split_first_word(argument) {
        ("--all-projects", remainder) => (ProjectSelection::All, remainder),
        ("--project", remainder) => {
            let (name, remainder) = split_first_word(remainder);
            (ProjectSelection::Named(name.into()), remainder)
        }
        _ => (ProjectSelection::Current, argument),
    }
}

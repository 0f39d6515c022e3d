//! `search`, `sessions` and `show`.

use prolong_core::Result;
use prolong_core::render::user::command_line::format_missing_project;
use prolong_core::render::user::search::format_search_results;
use prolong_core::search::{DigestFilter, JobGrouping, SearchRequest, SectionKind, TimeRange};
use prolong_core::service::Workspace;
use prolong_core::service::search::search_workspace;
use prolong_core::service::search_projects::{ProjectSelection, Requester};
use prolong_core::service::sessions::{SessionReference, list_sessions, read_session_lines, read_session_outline};

use crate::arguments::{Filters, SearchArguments, SessionsArguments, ShowArguments};
use crate::context::Context;
use crate::output::Outcome;
use crate::views;

const MAX_EXCERPT_BYTES: usize = 64 << 20;

pub fn run_search(context: &Context, arguments: SearchArguments) -> Result<Outcome> {
    let SearchArguments { words, session, kind, filters, limit } = arguments;
    let request = SearchRequest {
        session,
        kind: kind.as_deref().and_then(SectionKind::parse),
        time_range: parse_time_range(&filters)?,
        file: filters.file,
        only_failed: filters.failed,
        limit,
        ..SearchRequest::new(&words.join(" "))
    };
    let workspace = context.open_workspace()?;
    let results = search_workspace(&workspace, &request, &select_projects(context), Requester::User)?;
    if results.groups.is_empty() {
        context.printer.print_message(&format_search_results(&request.query, &results, None, context.printer.audience));
        report_missing_project(context, &workspace);
    }
    context.printer.print_result(&results, |results, audience| views::format_hits(results, &workspace, audience))?;
    Ok(Outcome::from_match_count(results.count_hits()))
}

pub fn run_sessions(
    context: &Context,
    SessionsArguments { agent, all, filters, limit }: SessionsArguments,
) -> Result<Outcome> {
    let filter = DigestFilter {
        time_range: parse_time_range(&filters)?,
        file: filters.file,
        only_failed: filters.failed,
        agent,
        include_subagents: all,
        grouping: if all { JobGrouping::Separate } else { JobGrouping::Grouped },
        limit,
        ..DigestFilter::default()
    };
    let workspace = context.open_workspace()?;
    let page = list_sessions(&workspace, &filter, &select_projects(context), Requester::User)?;
    if page.digests.is_empty() {
        report_missing_project(context, &workspace);
    }
    context.printer.print_result(&page, |page, audience| views::format_digests(page, &workspace, audience))?;
    Ok(Outcome::from_match_count(page.digests.len()))
}

pub fn run_show(context: &Context, ShowArguments { session, lines }: ShowArguments) -> Result<Outcome> {
    let workspace = context.open_workspace()?;
    // An id is unique across projects, so the working directory does not limit the lookup.
    let projects = if context.options.project.is_some() { ProjectSelection::Current } else { ProjectSelection::All };
    let reference = SessionReference { id: &session, projects: &projects, requester: Requester::User };
    match lines {
        Some(lines) => {
            let excerpt = read_session_lines(&workspace, &reference, lines, MAX_EXCERPT_BYTES)?;
            context.printer.print_result(&excerpt, |excerpt, _| views::format_excerpt(excerpt))
        }
        None => context.printer.print_result(&read_session_outline(&workspace, &reference)?, views::format_outline),
    }
}

fn select_projects(context: &Context) -> ProjectSelection {
    if context.options.all_projects { ProjectSelection::All } else { ProjectSelection::Current }
}

fn parse_time_range(filters: &Filters) -> Result<TimeRange> {
    TimeRange::parse(filters.since.as_deref(), filters.until.as_deref())
}

fn report_missing_project(context: &Context, workspace: &Workspace) {
    if workspace.project.is_none() && !context.options.all_projects {
        context.printer.print_message(&format_missing_project(context.printer.audience));
    }
}

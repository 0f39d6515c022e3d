//! The `recall` tool.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::Argument;
use super::recall_row::RecallRow;
use super::reply::Reply;
use super::tool_definition::ToolDefinition;
use crate::config::KitConfig;
use crate::json::parse_json;
use crate::render::model::recall::{Viewpoint, format_search_results};
use crate::render::model::sessions::{format_digest_page, format_excerpt, format_outline};
use crate::search::{
    DigestFilter, DigestPage, LogExcerpt, SearchRequest, SearchResults, SearchScope, SectionKind, SessionOutline,
    TimeRange,
};
use crate::service::Workspace;
use crate::service::search::search_workspace;
use crate::service::search_projects::{ProjectSelection, Requester};
use crate::service::sessions::{SessionReference, list_sessions, read_session_lines, read_session_outline};
use crate::{Error, Result};

const MAX_EXCERPT_BYTES: usize = 16 << 10;
/// The lines on each side of a `line_range` that names a single line without brackets.
const CONTEXT_LINES: u32 = 20;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct RecallArguments {
    query: Argument<String>,
    /// A session id or unique prefix.
    session: Argument<String>,
    /// With session: [first, last].
    #[schemars(with = "Vec<i64>")]
    line_range: Argument<LineRange>,
    /// Only sessions that read or changed this path.
    file: Argument<String>,
    /// Another project's name, or all.
    project: Argument<String>,
    /// session is this one only.
    #[schemars(with = "String", extend("enum" = ["all", "notes", "session"]))]
    scope: Argument<SearchScope>,
    #[schemars(with = "String", extend("enum" = ["user", "assistant", "call", "result", "summary"]))]
    kind: Argument<SectionKind>,
    /// Only failures.
    failed: Argument<bool>,
    /// today, yesterday, 7d, or an ISO date or time.
    since: Argument<String>,
    until: Argument<String>,
    /// 8 unless given, at most 40.
    limit: Argument<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum LineRange {
    Line(u32),
    Bounds(Vec<Argument<i64>>),
}

/// What a call returns, before it is rendered.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum RecallResult {
    Hits(SearchResults),
    Digests(DigestPage),
    Outline(Box<SessionOutline>),
    Lines(LogExcerpt),
}

struct RecallRequest {
    /// Its query is empty for a call that does not search.
    search: SearchRequest,
    lines: Option<RangeInclusive<u32>>,
    projects: ProjectSelection,
}

pub fn get_definition(config: &KitConfig) -> ToolDefinition {
    let description = include_str!("../../prompts/recall-tool.md");
    let mut definition = ToolDefinition::new::<RecallArguments>(&config.recall_tool_name, description, &[]);
    if !config.cross_project_recall
        && let Some(properties) = definition.parameters["properties"].as_object_mut()
    {
        properties.shift_remove("project");
    }
    definition
}

/// `arguments` is a JSON object.
pub fn run_call(workspace: &Workspace, arguments: &str) -> Reply {
    Reply::with_presentation(parse_request(arguments).and_then(|request| {
        let result = run_request(workspace, &request)?;
        Ok((format_result(workspace, &request, &result), create_row(result)))
    }))
}

fn create_row(result: RecallResult) -> RecallRow {
    match result {
        RecallResult::Hits(results) => RecallRow::Hits(results),
        RecallResult::Digests(page) => page.into(),
        RecallResult::Outline(outline) => (*outline).into(),
        RecallResult::Lines(excerpt) => excerpt.into(),
    }
}

fn run_request(workspace: &Workspace, request: &RecallRequest) -> Result<RecallResult> {
    let RecallRequest { search, lines, projects } = request;
    let requester = Requester::Agent;
    if lines.is_none() && !search.query.is_empty() {
        return search_workspace(workspace, search, projects, requester).map(RecallResult::Hits);
    }
    let own_session = workspace.session.as_ref().filter(|_| search.scope == SearchScope::Session);
    let session_id = search.session.as_deref().or(own_session.map(|paths| paths.session_key.as_str()));
    match (session_id.map(|id| SessionReference { id, projects, requester }), lines) {
        (Some(reference), Some(lines)) => {
            read_session_lines(workspace, &reference, lines.clone(), MAX_EXCERPT_BYTES).map(RecallResult::Lines)
        }
        (Some(reference), None) => Ok(RecallResult::Outline(read_session_outline(workspace, &reference)?.into())),
        (None, Some(_)) => Err(Error::malformed_argument("line_range", "give `session` too")),
        (None, None) => {
            let filter = DigestFilter {
                time_range: search.time_range,
                file: search.file.clone(),
                only_failed: search.only_failed,
                limit: search.get_hit_limit(),
                ..DigestFilter::default()
            };
            list_sessions(workspace, &filter, projects, requester).map(RecallResult::Digests)
        }
    }
}

fn format_result(workspace: &Workspace, request: &RecallRequest, result: &RecallResult) -> String {
    let viewpoint = Viewpoint {
        project: workspace.project.as_ref().map(|project| project.name.as_str()),
        session: workspace.session.as_ref().map(|paths| &paths.session_key),
    };
    match result {
        RecallResult::Hits(results) => format_search_results(results, &viewpoint),
        RecallResult::Digests(page) => format_digest_page(page, request.search.file.as_deref(), &viewpoint),
        RecallResult::Outline(outline) => format_outline(outline, &viewpoint),
        RecallResult::Lines(excerpt) => format_excerpt(excerpt),
    }
}

fn parse_request(json: &str) -> Result<RecallRequest> {
    let mut value = parse_json(json).unwrap_or_default();
    let Some(members) = value.as_object_mut() else {
        return Err(Error::malformed_argument("arguments", r#"give an object such as {"query": "redis timeout"}"#));
    };
    // Models fill unused arguments with empty values, and send an error code as a number.
    members.retain(|_, member| {
        *member != serde_json::json!([]) && member.as_str().is_none_or(|text| !text.trim().is_empty())
    });
    for name in ["query", "session"] {
        if let Some(member) = members.get_mut(name).filter(|member| member.is_number()) {
            *member = member.to_string().into();
        }
    }
    let arguments: RecallArguments =
        serde_json::from_value(value).map_err(|error| Error::malformed_argument("arguments", error))?;
    let since = check_argument(arguments.since, "since", "a text such as yesterday")?;
    let until = check_argument(arguments.until, "until", "a text such as yesterday")?;
    let search = SearchRequest {
        query: check_argument(arguments.query, "query", "a text")?.unwrap_or_default(),
        scope: check_argument(arguments.scope, "scope", "all, notes or session")?.unwrap_or_default(),
        session: check_argument(arguments.session, "session", "a session id")?,
        file: check_argument(arguments.file, "file", "a path")?,
        kind: check_argument(arguments.kind, "kind", "user, assistant, call, result, summary, note or todos")?,
        only_failed: check_argument(arguments.failed, "failed", "true or false")?.unwrap_or(false),
        time_range: TimeRange::parse(since.as_deref(), until.as_deref())?,
        limit: check_argument(arguments.limit, "limit", "a whole number")?.unwrap_or(SearchRequest::DEFAULT_LIMIT),
    };
    let projects = match check_argument(arguments.project, "project", "a project's name, or all")? {
        None => ProjectSelection::Current,
        Some(name) if name.eq_ignore_ascii_case("all") => ProjectSelection::All,
        Some(name) => ProjectSelection::Named(name),
    };
    let lines = match arguments.line_range {
        Argument::Absent => Argument::Absent,
        range => range.into_valid().and_then(convert_line_range).map_or(Argument::Invalid, Argument::Valid),
    };
    Ok(RecallRequest {
        search,
        lines: check_argument(lines, "line_range", "two line numbers such as [40, 80]")?,
        projects,
    })
}

fn check_argument<T>(argument: Argument<T>, name: &str, expected: &str) -> Result<Option<T>> {
    match argument {
        Argument::Invalid => Err(Error::malformed_argument(name, format!("give {expected}"))),
        argument => Ok(argument.into_valid()),
    }
}

/// As in `view_range`, a last line of -1 is the end.
fn convert_line_range(range: LineRange) -> Option<RangeInclusive<u32>> {
    let clamp_line = |line: i64| line.clamp(0, u32::MAX.into()) as u32;
    match range {
        LineRange::Line(line) => Some(line.saturating_sub(CONTEXT_LINES)..=line.saturating_add(CONTEXT_LINES)),
        LineRange::Bounds(bounds) => match *bounds.as_slice() {
            [Argument::Valid(first), Argument::Valid(-1)] => Some(clamp_line(first)..=u32::MAX),
            [Argument::Valid(first), Argument::Valid(last)] => Some(clamp_line(first)..=clamp_line(last)),
            _ => None,
        },
    }
}

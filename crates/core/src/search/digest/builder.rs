//! Folds a log's events into a digest. The state can be stored, and resumed when the log grows.

use serde::{Deserialize, Serialize};
use typed_path::Utf8UnixPath;

use super::description::{apply_description, find_inherited_event_count};
use super::job::{extend_job_hash, format_job_key};
use super::session_digest::{OpenTodo, SessionDigest, UnresolvedFailure};
use crate::project::SessionKey;
use crate::search::error_signature::ErrorSignature;
use crate::search::events::{LogEvent, decode_body};
use crate::search::failure::extract_error_lines;
use crate::search::plain_text::flatten_text;
use crate::search::section_kind::SectionKind;
use crate::search::shell_job::Job;
use crate::search::tool_call::ToolCall;
use crate::text::extract_title;

const MAX_MESSAGE_BYTES: usize = 600;
const MAX_LINE_BYTES: usize = 200;
/// Only the start of a long request is decoded.
const MAX_REQUEST_SCAN_BYTES: usize = 16 << 10;
const MAX_TODO_COUNT: usize = 50;
const MAX_FILE_COUNT: usize = 2_000;
const MAX_FAILURE_COUNT: usize = 16;

#[derive(Clone, Deserialize, Serialize)]
pub struct DigestBuilder {
    pub digest: SessionDigest,
    /// For a fork, the number of its parent's events that it inherited.
    pub inherited_event_count: Option<u32>,
    has_events: bool,
    job_hash: Option<u64>,
    /// The last failure of each job that has not succeeded since, oldest first.
    failures: Vec<JobFailure>,
}

#[derive(Clone, Deserialize, Serialize)]
struct JobFailure {
    job: Job,
    /// The command itself could not run.
    is_unavailable: bool,
    failure: UnresolvedFailure,
}

impl JobFailure {
    fn is_resolved_by(&self, job: &Job) -> bool {
        job.includes_job(&self.job) || job.is_alternative_to(&self.job, self.is_unavailable)
    }
}

impl DigestBuilder {
    pub fn new(session: SessionKey) -> Self {
        Self {
            digest: SessionDigest::new(session),
            inherited_event_count: None,
            has_events: false,
            job_hash: None,
            failures: Vec::new(),
        }
    }

    pub fn add_event(&mut self, event: &LogEvent) {
        let digest = &mut self.digest;
        if !self.has_events {
            self.has_events = event.header.seq.is_some();
            // A log that does not state the count has its first event after the inherited ones.
            self.inherited_event_count = self.inherited_event_count.or(event.header.seq);
            digest.started = event.header.time;
            digest.ended = event.header.time;
        }
        if let SectionKind::User | SectionKind::Assistant | SectionKind::Call | SectionKind::Result = event.kind {
            digest.ended = event.header.time;
            digest.is_turn_open = event.header.turn > 0;
        }
        match event.kind {
            SectionKind::Log => {
                let description = event.decode_text();
                apply_description(digest, &description);
                self.inherited_event_count = find_inherited_event_count(&description);
            }
            SectionKind::Title => digest.title = extract_title(&event.decode_text()).or(digest.title.take()),
            SectionKind::User => self.add_request(event),
            // A scheduler starts a session with a notice instead of a request.
            SectionKind::Notice if digest.is_empty() && self.job_hash.is_none() && event.header.turn > 0 => {
                self.job_hash = extend_job_hash(None, &decode_request(event));
            }
            SectionKind::Assistant => {
                let reply = flatten_text(extract_reply(&event.decode_text()), MAX_MESSAGE_BYTES);
                if !reply.is_empty() {
                    digest.last_reply = Some(reply);
                }
            }
            SectionKind::Todos => {
                let todos: Vec<_> = event.decode_text().lines().filter_map(parse_todo).collect();
                let is_open = |todo: &&OpenTodo| ["pending", "in_progress"].contains(&todo.status.as_str());
                digest.open_todos = todos.iter().filter(is_open).take(MAX_TODO_COUNT).cloned().collect();
                let closed_todos = todos.iter().filter(|todo| !is_open(todo)).take(MAX_TODO_COUNT);
                digest.closed_todos = closed_todos.map(|todo| todo.content.clone()).collect();
                digest.todos_updated = Some(event.header.time);
            }
            SectionKind::Result if let Some(call) = event.call => self.add_result(event, call),
            SectionKind::TurnEnd => digest.is_turn_open = false,
            _ => {}
        }
    }

    /// Sets the fields of the digest that depend on all events so far.
    pub fn update_derived_fields(&mut self) {
        self.digest.unresolved_failure = self.failures.last().map(|last| last.failure.clone());
        self.digest.job_key = self.job_hash.map(|job_hash| format_job_key(job_hash, &self.digest.changed_files));
    }

    fn add_request(&mut self, event: &LogEvent) {
        let text = decode_request(event);
        let request = flatten_text(&text, MAX_MESSAGE_BYTES);
        let digest = &mut self.digest;
        let earlier_hash = self.job_hash.filter(|_| digest.request_count > 0);
        self.job_hash = extend_job_hash(earlier_hash, &text);
        digest.title = digest.title.take().or_else(|| extract_title(&text));
        digest.first_request.get_or_insert_with(|| request.clone());
        digest.last_request = Some(request);
        digest.request_count += 1;
    }

    fn add_result(&mut self, event: &LogEvent, call: &ToolCall) {
        let is_failure = event.is_failure();
        if let Some(command) = &call.command {
            self.add_command_result(event, command, is_failure);
        }
        // A script that fails has usually written its files before, unlike a file tool.
        if event.header.fields.get_value("error").is_some() {
            return;
        }
        for path in &call.changed_files {
            let path = resolve_path(&self.digest, path);
            move_to_front(&mut self.digest.changed_files, path);
        }
        for path in call.read_files.iter().filter(|_| !is_failure) {
            let path = resolve_path(&self.digest, path);
            move_to_front(&mut self.digest.read_files, path);
        }
    }

    fn add_command_result(&mut self, event: &LogEvent, command: &str, is_failure: bool) {
        if (command.contains("git checkout") || command.contains("git switch"))
            && let Some(branch) = event.decode_text().lines().rev().find_map(parse_branch_switch)
        {
            self.digest.branch = Some(flatten_text(branch, MAX_LINE_BYTES));
        }
        if !is_failure && event.is_completed_call() && !self.failures.is_empty() {
            let jobs = Job::parse_all(command);
            self.failures.retain(|earlier| !jobs.iter().any(|job| earlier.is_resolved_by(job)));
        }
        if is_failure && let Some(job) = Job::parse_all(command).pop() {
            self.failures.retain(|earlier| !job.includes_job(&earlier.job));
            let output = event.decode_text();
            let is_unavailable = ErrorSignature::from_output(&output).is_some_and(|signature| signature.is_unavailable);
            let failure = UnresolvedFailure {
                command: flatten_text(command, MAX_LINE_BYTES),
                error: flatten_text(extract_error_lines(&output).first().unwrap_or(&""), MAX_LINE_BYTES),
                line: event.position.line,
                time: event.header.time,
            };
            if self.failures.len() == MAX_FAILURE_COUNT {
                self.failures.remove(0);
            }
            self.failures.push(JobFailure { job, is_unavailable, failure });
        }
    }
}

/// The text of an `assistant` section without its reasoning.
pub fn extract_reply(text: &str) -> &str {
    match text.strip_prefix("[reasoning]\n") {
        Some(remainder) => remainder.rsplit_once("\n[reply]\n").map_or("", |(_, reply)| reply),
        None => text,
    }
}

fn decode_request(event: &LogEvent) -> String {
    decode_body(&event.body[..event.body.len().min(MAX_REQUEST_SCAN_BYTES)])
}

fn parse_todo(line: &str) -> Option<OpenTodo> {
    let (status, content) = line.strip_prefix('[')?.split_once("] ")?;
    Some(OpenTodo { status: status.into(), content: flatten_text(content, MAX_LINE_BYTES) })
}

fn parse_branch_switch(line: &str) -> Option<&str> {
    line.strip_prefix("Switched to ")?.split_once("branch '")?.1.strip_suffix('\'')
}

/// Resolves `path` against the session's directory, and makes it relative to the work tree if it lies inside.
fn resolve_path(digest: &SessionDigest, path: &str) -> String {
    let normalize_separators = |path: Option<&str>| path.unwrap_or_default().replace('\\', "/");
    let path = normalize_separators(Some(path));
    let has_drive_letter = path.get(1..3) == Some(":/");
    let directory = normalize_separators(digest.directory.as_deref().filter(|_| !has_drive_letter));
    let resolved = Utf8UnixPath::new(&directory).join(&path).normalize();
    let relative = resolved.strip_prefix(normalize_separators(digest.work_tree.as_deref())).unwrap_or(&resolved);
    flatten_text(relative.as_str(), 2 * MAX_LINE_BYTES)
}

fn move_to_front(paths: &mut Vec<String>, path: String) {
    paths.retain(|other| *other != path);
    paths.insert(0, path);
    paths.truncate(MAX_FILE_COUNT);
}

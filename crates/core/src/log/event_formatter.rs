//! Decides which events become sections, and formats their fields and text.

use std::collections::{HashMap, VecDeque};

use super::copied_lines::{CopyExtent, format_omission, may_contain_source_path, remove_attributed_lines};
use super::event::{Event, EventKind, EventText, Metadata, ToolOutput};
use super::exclusion::{ExclusionReason, ExclusionRules};
use super::format::Fields;
use super::host::{Host, RestoredOutput};
use super::section::{PendingSection, RedactionHints};
use super::title::get_request_head;
use super::tool_call::{OutputPolicy, format_call};

/// The number of background jobs whose policy is retained.
const MAX_JOB_COUNT: usize = 64;

/// A call whose result has not been formatted yet.
struct OpenCall {
    seq: u32,
    tool: String,
    policy: OutputPolicy,
    is_background: bool,
}

struct SectionContent {
    kind: &'static str,
    fields: Fields<'static>,
    text: String,
    hints: RedactionHints,
}

impl SectionContent {
    fn new(kind: &'static str, text: String) -> Self {
        Self { kind, fields: Fields::default(), text, hints: RedactionHints::default() }
    }

    fn with_field(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.fields = self.fields.with_optional(name, value);
        self
    }
}

pub struct EventFormatter {
    host: &'static dyn Host,
    pub turn: u32,
    pub is_in_turn: bool,
    /// Set if an ancestor session was forgotten, because titles and summaries would repeat its content.
    pub omit_summaries: bool,
    open_calls: HashMap<String, OpenCall>,
    /// The name of each running slash command, by command id.
    open_commands: HashMap<String, String>,
    /// The result that announced each background job, with the policy for the job's output. Newest first.
    background_jobs: VecDeque<(String, OutputPolicy)>,
    first_request: Option<String>,
}

impl EventFormatter {
    pub fn new(host: &'static dyn Host) -> Self {
        Self {
            host,
            turn: 0,
            is_in_turn: false,
            omit_summaries: false,
            open_calls: HashMap::new(),
            open_commands: HashMap::new(),
            background_jobs: VecDeque::new(),
            first_request: None,
        }
    }

    /// Returns `None` for an event that is not logged.
    pub fn format_event(&mut self, event: Event, rules: &ExclusionRules) -> Option<PendingSection> {
        let SectionContent { kind, fields, text, hints } = match event.kind {
            EventKind::UserMessage { text } => {
                let text = text.into_string();
                self.first_request.get_or_insert_with(|| get_request_head(&text).into());
                SectionContent::new("user", text)
            }
            EventKind::Notice { source, text } => {
                SectionContent::new("notice", text.into_string()).with_field("from", Some(source))
            }
            EventKind::AssistantMessage { text, reasoning, is_interrupted } => {
                SectionContent::new("assistant", format_reply(text, reasoning)?)
                    .with_field("error", is_interrupted.then_some("interrupted"))
            }
            EventKind::ToolCall { call_id, tool, parent_call_id, arguments } => {
                let (content, call) = self.open_call(event.seq, tool, parent_call_id, arguments.into_string(), rules);
                self.open_calls.insert(call_id, call);
                content
            }
            EventKind::ToolResult { call_id, text, error_code, output } => {
                let call = self.open_calls.remove(&call_id);
                let text = text.into_string();
                if let Some(call) = call.as_ref().filter(|call| call.is_background) {
                    self.background_jobs.push_front((get_request_head(&text).into(), call.policy.clone()));
                    self.background_jobs.truncate(MAX_JOB_COUNT);
                }
                self.format_result(call.as_ref(), text, error_code, output, rules)
            }
            EventKind::Summary { .. } if self.omit_summaries => return None,
            EventKind::Summary { text } => SectionContent::new("summary", text.into_string()),
            EventKind::Metadata(metadata) => self.format_metadata(metadata, rules)?,
        };
        Some(PendingSection { seq: event.seq, time: event.time, turn: self.turn, kind, fields, text, hints })
    }

    fn open_call(
        &mut self,
        seq: u32,
        tool: String,
        parent_call_id: Option<String>,
        arguments: String,
        rules: &ExclusionRules,
    ) -> (SectionContent, OpenCall) {
        let call = format_call(&tool, arguments, rules);
        let job_policy = call.job_id.and_then(|job_id| self.find_job_policy(&job_id));
        let policy = job_policy.unwrap_or(call.policy);
        let mut parent_seq = None;
        if let Some(parent) = parent_call_id.and_then(|id| self.open_calls.get_mut(&id)) {
            // A program may print what its own calls returned, in any form and among other text.
            let reason = parent.policy.get_reason().or(policy.get_reason());
            parent.policy.exclusion = reason.map(|reason| (reason, CopyExtent::Everything));
            parent.policy.script += &format!("{}\n{}\n", parent.tool, policy.script);
            parent_seq = Some(parent.seq);
        }
        let mut content = SectionContent::new("call", call.text)
            .with_field("tool", Some(&tool))
            .with_field("in", parent_seq)
            .with_field("about", policy.get_reason().map(ExclusionReason::as_str));
        content.hints.note_write = call.note_write;
        content.hints.env_files = call.env_files;
        (content, OpenCall { seq, tool, policy, is_background: call.is_background })
    }

    fn find_job_policy(&self, job_id: &str) -> Option<OutputPolicy> {
        let names_job =
            |result: &str| result.split_whitespace().any(|word| word.trim_matches(['.', ',', '"']) == job_id);
        let (_, policy) = self.background_jobs.iter().find(|(result, _)| names_job(result))?;
        Some(policy.clone())
    }

    fn format_result(
        &self,
        call: Option<&OpenCall>,
        text: String,
        error_code: Option<String>,
        output: Option<Box<ToolOutput>>,
        rules: &ExclusionRules,
    ) -> SectionContent {
        let exit_code = match (output.as_ref().and_then(|output| output.exit_code), call) {
            (None, Some(call)) if error_code.is_none() => self.host.parse_exit_code(&call.tool, &text),
            (exit_code, _) => exit_code,
        };
        let mut hints = RedactionHints::default();
        let mut exclusion = None;
        if let Some(OpenCall { policy, .. }) = call {
            hints.script = policy.script.clone();
            match &policy.exclusion {
                Some((reason, CopyExtent::Everything)) => exclusion = Some(*reason),
                Some((reason, CopyExtent::Lines(sources))) => hints.copy_sources = Some((*reason, sources.clone())),
                Some((_, CopyExtent::Nothing)) | None => {}
            }
        }
        let RestoredOutput { mut text, is_truncated } = match exclusion {
            None => self.host.restore_output(text, output.map(|output| *output).unwrap_or_default()),
            // The error explains why a log could not be read, and contains nothing from it.
            Some(ExclusionReason::Log) if error_code.is_some() => RestoredOutput { text, is_truncated: false },
            Some(_) => RestoredOutput { text: format_omission(text.lines().count()), is_truncated: false },
        };
        if error_code.is_none() && may_contain_source_path(&text) {
            text = remove_attributed_lines(&text, |path| rules.classify_reference(path).is_some());
        }
        SectionContent { hints, ..SectionContent::new("result", text) }
            .with_field("tool", call.map(|call| &call.tool))
            .with_field("call", call.map(|call| call.seq))
            .with_field("exit", exit_code)
            .with_field("error", error_code)
            .with_field("about", exclusion.map(ExclusionReason::as_str))
            .with_field("shortened", is_truncated.then_some("dsh"))
    }

    fn format_metadata(&mut self, metadata: Metadata, rules: &ExclusionRules) -> Option<SectionContent> {
        Some(match metadata {
            Metadata::TurnStart { turn } => {
                self.turn = turn.unwrap_or(self.turn + 1);
                self.is_in_turn = true;
                return None;
            }
            Metadata::TurnEnd { error_code, message } => {
                self.is_in_turn = false;
                self.open_calls.clear();
                SectionContent::new("turn-end", message).with_field("error", error_code)
            }
            Metadata::CommandStart { command_id, name, mut arguments } => {
                if rules.is_own_command(&name) {
                    arguments = rules.filter_command_arguments(&arguments);
                }
                let content = SectionContent::new("command", format!("/{name}{arguments}"));
                self.open_commands.insert(command_id, name);
                content
            }
            Metadata::CommandEnd { command_id, mut reply, is_error } => {
                if self.open_commands.remove(&command_id).is_none_or(|name| rules.is_own_command(&name)) {
                    reply.clear();
                }
                SectionContent::new("command-end", reply).with_field("error", is_error.then_some("failed"))
            }
            Metadata::Todos { todos } => {
                let lines: Vec<_> = todos.iter().map(|todo| format!("[{}] {}", todo.status, todo.content)).collect();
                SectionContent::new("todos", lines.join("\n"))
            }
            Metadata::PlanMode { is_active } => {
                SectionContent::new("plan-mode", if is_active { "on" } else { "off" }.into())
            }
            Metadata::Goal { description } => SectionContent::new("goal", description),
            Metadata::ApprovalRequest { tool, reason } => {
                SectionContent::new("approval", format!("asked: {reason}")).with_field("tool", Some(tool))
            }
            Metadata::ApprovalDecision { outcome } => SectionContent::new("approval", format!("decided: {outcome}")),
            Metadata::Subagent { description } => SectionContent::new("subagent", description),
            Metadata::Title { .. } if self.omit_summaries => return None,
            Metadata::Title { title } => {
                let mut content = SectionContent::new("title", title);
                content.hints.first_request = self.first_request.clone().unwrap_or_default();
                content
            }
        })
    }
}

/// Returns `None` for a reply that consists only of tool calls.
fn format_reply(text: EventText, reasoning: Option<EventText>) -> Option<String> {
    let text = text.into_string();
    match reasoning.map(EventText::into_string) {
        Some(reasoning) if text.is_empty() => Some(format!("[reasoning]\n{reasoning}")),
        Some(reasoning) => Some(format!("[reasoning]\n{reasoning}\n[reply]\n{text}")),
        None => (!text.is_empty()).then_some(text),
    }
}

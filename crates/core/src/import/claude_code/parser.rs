//! Converts the records of a Claude Code transcript to events.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::injected_text::{UserText, classify_user_text, remove_injected_elements};
use super::tasks::{TASK_TOOLS, TaskList};
use super::tools::{
    classify_success, parse_error_result, read_persisted_output, translate_arguments, translate_tool_name,
};
use crate::import::Agent;
use crate::import::content::{Block, Content};
use crate::import::importer::RecordParser;
use crate::import::transcript::Transcript;
use crate::json::parse_json;
use crate::project::{ParentSession, SessionRelation};

const UUID_LENGTH: usize = 36;
const MAX_EARLY_RESULTS: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record<'a> {
    #[serde(rename = "type", borrow)]
    record_type: Cow<'a, str>,
    subtype: Option<String>,
    timestamp: Option<String>,
    uuid: Option<String>,
    session_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<String>,
    git_branch: Option<String>,
    forked_from: Option<ForkOrigin>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    #[serde(borrow)]
    message: Message<'a>,
    #[serde(borrow)]
    attachment: Attachment<'a>,
    custom_title: Option<String>,
    ai_title: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ForkOrigin {
    session_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: Content<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type", borrow)]
    attachment_type: Cow<'a, str>,
    command_mode: Option<String>,
    #[serde(borrow)]
    prompt: Content<'a>,
}

struct OpenCall {
    tool: String,
    /// Set for a call that changes the todo list.
    task_input: Option<Value>,
}

struct ToolResult {
    call_id: String,
    text: String,
    is_error: bool,
}

pub struct ClaudeCodeParser {
    file_stem: String,
    /// Holds the outputs that were too long for the transcript.
    session_directory: PathBuf,
    open_calls: HashMap<String, OpenCall>,
    /// Claude Code sometimes writes a result just before its call, which decides how the result is logged.
    early_results: Vec<ToolResult>,
    tasks: TaskList,
    has_custom_title: bool,
}

impl RecordParser for ClaudeCodeParser {
    fn parse_record(&mut self, json: &str, transcript: &mut Transcript) -> serde_json::Result<()> {
        let record: Record = serde_json::from_str(json)?;
        match &*record.record_type {
            "user" | "assistant" => self.add_message(record, transcript),
            "attachment" if record.attachment.attachment_type == "queued_command" => {
                self.add_message(record, transcript);
            }
            "system" if record.subtype.as_deref() == Some("turn_duration") => transcript.end_turn(None),
            "custom-title" => {
                self.has_custom_title = true;
                transcript.set_title(&record.custom_title.unwrap_or_default());
            }
            "ai-title" if !self.has_custom_title => transcript.set_title(&record.ai_title.unwrap_or_default()),
            _ => {}
        }
        Ok(())
    }

    fn reads_record_type(&self, record_type: &str) -> bool {
        matches!(record_type, "user" | "assistant" | "attachment" | "custom-title" | "ai-title")
    }

    fn flush_events(&mut self, transcript: &mut Transcript) {
        for result in std::mem::take(&mut self.early_results) {
            self.add_result(result, transcript);
        }
    }
}

impl ClaudeCodeParser {
    pub fn new(transcript_path: &Path) -> Self {
        let subagents_directory = transcript_path.ancestors().take(4).find(|path| path.ends_with("subagents"));
        let session_directory = subagents_directory.and_then(Path::parent).map(PathBuf::from);
        Self {
            file_stem: transcript_path.file_stem().unwrap_or_default().to_string_lossy().into(),
            session_directory: session_directory.unwrap_or_else(|| transcript_path.with_extension("")),
            open_calls: HashMap::new(),
            early_results: Vec::new(),
            tasks: TaskList::default(),
            has_custom_title: false,
        }
    }

    fn add_message(&mut self, mut record: Record, transcript: &mut Transcript) {
        transcript.set_time(record.timestamp.as_deref());
        transcript.record_id = record.uuid.take();
        if transcript.session.is_none() {
            self.start_session(&record, transcript);
        }
        let Some(header) = transcript.session.as_ref().map(|session| &session.header) else { return };
        // Early versions wrote a subagent's records into the transcript of its parent.
        let is_foreign_sidechain = record.is_sidechain == Some(true) && !header.is_subagent();
        let has_other_id = record.session_id.as_ref().is_some_and(|id| *id != header.id);
        if transcript.is_copied_line || header.is_fork() && (record.forked_from.is_some() || has_other_id) {
            transcript.start_inherited_records();
        } else {
            transcript.end_inherited_records();
        }

        if record.record_type == "attachment" {
            add_queued_command(record.attachment, transcript);
        } else if record.record_type == "assistant" {
            let is_synthetic = record.message.model.as_deref() == Some("<synthetic>");
            if !is_synthetic && record.is_api_error_message != Some(true) {
                self.add_assistant_blocks(record.message.content, transcript);
            }
        } else if record.is_compact_summary == Some(true) {
            transcript.add_summary(record.message.content.into_text());
        } else {
            let (results, texts): (Vec<_>, Vec<_>) =
                record.message.content.0.into_iter().partition(|block| block.block_type == "tool_result");
            for block in results {
                let (call_id, is_error) = (block.id.into_owned(), block.is_error == Some(true));
                let result =
                    ToolResult { call_id, is_error, text: remove_injected_elements(block.content.into_text()) };
                if self.open_calls.contains_key(&result.call_id) {
                    self.add_result(result, transcript);
                } else {
                    self.early_results.push(result);
                }
            }
            if !texts.is_empty() || self.early_results.len() > MAX_EARLY_RESULTS {
                self.flush_events(transcript);
            }
            if record.is_meta != Some(true) && !is_foreign_sidechain {
                add_user_texts(Content(texts), transcript, Transcript::add_request);
            }
        }
    }

    fn start_session(&self, record: &Record, transcript: &mut Transcript) {
        let recorded_id = record.session_id.clone().unwrap_or_else(|| self.file_stem.clone());
        let (id, parent) = if record.is_sidechain == Some(true) {
            let agent_id = record.agent_id.as_deref().unwrap_or(self.file_stem.trim_start_matches("agent-"));
            (format!("agent-{agent_id}"), ParentSession { id: recorded_id, relation: SessionRelation::Subagent })
        } else {
            // Records that were copied from another session may keep its id, so the file name takes precedence.
            let is_named_by_id = self.file_stem.len() == UUID_LENGTH && self.file_stem.matches('-').count() == 4;
            let id = if is_named_by_id { self.file_stem.clone() } else { recorded_id.clone() };
            let parent_id = record.forked_from.as_ref().map_or(recorded_id, |origin| origin.session_id.clone());
            (id, ParentSession { id: parent_id, relation: SessionRelation::Fork })
        };
        let session = transcript.start_session(id, record.cwd.as_deref(), Some(parent));
        session.branch = record.git_branch.clone().filter(|branch| !branch.is_empty() && branch != "HEAD");
    }

    fn add_assistant_blocks(&mut self, content: Content, transcript: &mut Transcript) {
        for block in content.0 {
            match &*block.block_type {
                "text" => transcript.add_reply(block.text.unwrap_or_default()),
                "thinking" => transcript.add_reasoning(block.text.unwrap_or_default()),
                "tool_use" => self.add_call(block, transcript),
                _ => {}
            }
        }
    }

    fn add_call(&mut self, block: Block, transcript: &mut Transcript) {
        let arguments = translate_arguments(&block.name, block.input.map_or("{}", |input| input.get()));
        let mut task_input = None;
        if TASK_TOOLS.contains(&&*block.name) {
            task_input = Some(parse_json(&arguments).unwrap_or_default());
        } else {
            transcript.add_call(&block.id, translate_tool_name(&block.name), arguments);
        }
        self.open_calls.insert(block.id.to_string(), OpenCall { tool: block.name.into(), task_input });
        if let Some(index) = self.early_results.iter().position(|result| result.call_id == block.id) {
            let result = self.early_results.remove(index);
            self.add_result(result, transcript);
        }
    }

    fn add_result(&mut self, ToolResult { call_id, text, is_error }: ToolResult, transcript: &mut Transcript) {
        let call = self.open_calls.remove(&call_id);
        let tool = call.as_ref().map_or("", |call| &call.tool);
        if let Some(input) = call.as_ref().and_then(|call| call.task_input.as_ref()) {
            if !is_error && let Some(todos) = self.tasks.apply_call(tool, input, &text) {
                transcript.set_todos(todos);
            }
            return;
        }
        let (text, outcome) = if is_error {
            parse_error_result(tool, text)
        } else {
            let outcome = classify_success(tool, &text);
            (text, outcome)
        };
        let text = read_persisted_output(&text, &self.session_directory).unwrap_or(text);
        transcript.add_result(&call_id, text, outcome);
    }
}

/// Adds a prompt that arrived while the agent worked. It continues the turn.
fn add_queued_command(attachment: Attachment, transcript: &mut Transcript) {
    if attachment.command_mode.is_none_or(|mode| mode == "prompt") {
        add_user_texts(attachment.prompt, transcript, Transcript::add_user_message);
    } else {
        transcript.add_notice(Agent::ClaudeCode.as_str(), attachment.prompt.into_text());
    }
}

/// Passes the user's own words in `content` to `add_message`, and adds the other texts as what they are.
fn add_user_texts(content: Content, transcript: &mut Transcript, add_message: fn(&mut Transcript, String)) {
    let mut requests = Vec::new();
    for text in content.into_texts() {
        match classify_user_text(text) {
            UserText::Request(text) => requests.push(text),
            UserText::Command { name, arguments } => transcript.add_command(&name, &arguments),
            UserText::Notice(text) => transcript.add_notice(Agent::ClaudeCode.as_str(), text),
            UserText::Interruption => transcript.end_turn(Some("aborted")),
            UserText::Discarded => {}
        }
    }
    if !requests.is_empty() {
        add_message(transcript, requests.join("\n"));
    }
}

//! Converts the records of a Codex transcript to events.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::catalog::Catalog;
use super::injected_text::{UserText, classify_user_text};
use super::tools::ToolTranslator;
use crate::import::Agent;
use crate::import::content::{Content, extract_element};
use crate::import::importer::RecordParser;
use crate::import::transcript::{CallOutcome, Transcript};
use crate::json::parse_json;
use crate::project::{ParentSession, SessionRelation};
use crate::text::format_count;

/// Codex writes a fork's copy of its parent's records within this time.
const COPY_DURATION: SignedDuration = SignedDuration::from_millis(900);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record<'a> {
    #[serde(rename = "type", borrow)]
    record_type: Cow<'a, str>,
    timestamp: Option<String>,
    /// `None` in a transcript from before September 2025, whose records are bare items.
    #[serde(borrow)]
    payload: Option<Payload<'a>>,
}

/// The fields of every payload type that is read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    #[serde(rename = "type", borrow)]
    payload_type: Cow<'a, str>,
    role: Option<String>,
    #[serde(borrow)]
    content: Content<'a>,
    #[serde(borrow)]
    summary: Content<'a>,
    name: Option<String>,
    namespace: Option<String>,
    call_id: Option<String>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    #[serde(borrow)]
    input: Content<'a>,
    #[serde(borrow)]
    action: Option<&'a RawValue>,
    #[serde(borrow)]
    output: Content<'a>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    turn_id: Option<String>,
    thread_name: Option<String>,
    num_turns: Option<usize>,
}

pub struct CodexParser {
    catalog: Arc<Catalog>,
    tools: ToolTranslator,
    /// The metadata of a transcript of bare items, whose working directory is in a later record.
    pending_metadata: Option<Value>,
    /// When a fork started to copy its parent's records, until its own begin.
    copy_start_time: Option<Timestamp>,
}

impl RecordParser for CodexParser {
    fn parse_record(&mut self, json: &str, transcript: &mut Transcript) -> serde_json::Result<()> {
        let Record { record_type, timestamp, payload } = serde_json::from_str(json)?;
        transcript.set_time(timestamp.as_deref());
        if self.copy_start_time.is_some_and(|time| transcript.time.duration_since(time) > COPY_DURATION) {
            self.end_inherited_records(transcript);
        }
        match (&*record_type, payload) {
            ("session_meta", _) => self.add_metadata(&parse_json(json)?["payload"], transcript),
            ("response_item", Some(item)) => self.add_item(item, transcript)?,
            ("event_msg", Some(event)) => self.add_event(event, transcript),
            ("compacted", Some(Payload { message: Some(message), .. })) => {
                transcript.add_summary(serde_json::from_str::<Content>(message.get())?.into_text());
            }
            ("", None) if transcript.session.is_none() && self.pending_metadata.is_none() => {
                self.pending_metadata = Some(parse_json(json)?).filter(|metadata| metadata["id"].is_string());
            }
            (_, None) if is_item_type(&record_type) => self.add_item(serde_json::from_str(json)?, transcript)?,
            _ => {}
        }
        Ok(())
    }

    fn reads_record_type(&self, record_type: &str) -> bool {
        matches!(record_type, "session_meta" | "response_item" | "compacted") || is_item_type(record_type)
    }

    fn flush_events(&mut self, transcript: &mut Transcript) {
        self.tools.flush_processes(transcript);
    }
}

impl CodexParser {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { catalog, tools: ToolTranslator::default(), pending_metadata: None, copy_start_time: None }
    }

    fn add_metadata(&mut self, metadata: &Value, transcript: &mut Transcript) {
        let Some(id) = metadata["id"].as_str() else { return };
        if let Some(session) = &transcript.session {
            if session.header.id != id {
                self.copy_start_time = Some(transcript.time);
                transcript.start_inherited_records();
            }
            return;
        }
        let original_path = self.catalog.original_paths.get(id);
        let original_id = original_path.and_then(|path| path.file_stem()?.to_str());
        let spawning_id = metadata["source"]["subagent"]["thread_spawn"]["parent_thread_id"].as_str();
        let is_subagent = metadata["source"].get("subagent").is_some();
        let parent_id = spawning_id.or(metadata["parent_thread_id"].as_str()).or(metadata["forked_from_id"].as_str());
        let parent = match parent_id.or(original_id) {
            // A review has no recorded parent, and is a subagent nonetheless.
            id if is_subagent => Some((id.unwrap_or("unknown"), SessionRelation::Subagent)),
            id => id.map(|id| (id, SessionRelation::Fork)),
        };
        let parent = parent.map(|(id, relation)| ParentSession { id: id.into(), relation });
        let session = transcript.start_session(id.into(), metadata["cwd"].as_str(), parent);
        session.branch = metadata["git"]["branch"].as_str().map(String::from);
        session.original_path = original_path.cloned();
        if let Some(title) = self.catalog.titles.get(id) {
            transcript.set_title(title);
        }
        if original_path.is_some() {
            transcript.start_inherited_records();
        }
    }

    fn add_item(&mut self, item: Payload, transcript: &mut Transcript) -> serde_json::Result<()> {
        if let Some(mut metadata) = self.pending_metadata.take() {
            let mut texts = item.content.0.iter().filter_map(|block| block.text.as_deref());
            metadata["cwd"] = texts.find_map(|text| extract_element(text, "cwd")).into();
            self.add_metadata(&metadata, transcript);
        }
        if transcript.session.is_none() {
            return Ok(());
        }
        let call_id = item.call_id.unwrap_or_default();
        let mut tool = item.name.unwrap_or_default();
        if let Some(server) = item.namespace.filter(|namespace| namespace.starts_with("mcp__")) {
            tool = format!("{}__{tool}", server.trim_end_matches('_'));
        }
        let action = item.action.map_or("{}", RawValue::get);
        match (&*item.payload_type, item.role.as_deref()) {
            ("message", Some("user")) => self.add_user_texts(item.content, transcript),
            ("message", Some("assistant")) => transcript.add_reply(item.content.into_text()),
            // A message from another agent of the same team.
            ("agent_message", _) => transcript.add_notice(Agent::Codex.as_str(), item.content.into_text()),
            ("reasoning", _) => transcript.add_reasoning(item.summary.into_text()),
            ("function_call", _) => {
                let json = item.arguments.map_or("{}", RawValue::get);
                let arguments = if json.starts_with('"') { serde_json::from_str(json)? } else { json.into() };
                self.tools.add_call(&call_id, &tool, arguments, transcript);
            }
            ("custom_tool_call", _) => {
                let arguments = json!({ "input": item.input.into_text() }).to_string();
                self.tools.add_call(&call_id, &tool, arguments, transcript);
            }
            ("local_shell_call", _) => self.tools.add_call(&call_id, "shell", action.into(), transcript),
            ("web_search_call", _) => {
                transcript.add_call(&call_id, "web_search", action.into());
                transcript.add_result(&call_id, String::new(), CallOutcome::Returned);
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                self.tools.add_result(&call_id, item.output.into_text(), transcript);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_user_texts(&mut self, content: Content, transcript: &mut Transcript) {
        let mut requests = Vec::new();
        for text in content.into_texts() {
            match classify_user_text(text) {
                UserText::Request(text) => requests.push(text),
                UserText::Notice(text) => transcript.add_notice(Agent::Codex.as_str(), text),
                UserText::Discarded => {}
            }
        }
        if !requests.is_empty() {
            self.tools.flush_processes(transcript);
            transcript.add_request(requests.join("\n"));
        }
    }

    fn add_event(&mut self, event: Payload, transcript: &mut Transcript) {
        let Some(session) = &transcript.session else { return };
        match &*event.payload_type {
            "task_started" if is_later_uuid(&event.turn_id.unwrap_or_default(), &session.header.id) => {
                self.end_inherited_records(transcript);
            }
            payload_type @ ("task_complete" | "turn_aborted") => {
                self.tools.flush_processes(transcript);
                transcript.end_turn((payload_type == "turn_aborted").then_some("aborted"));
            }
            "thread_name_updated" if !self.catalog.titles.contains_key(&session.header.id) => {
                transcript.set_title(&event.thread_name.unwrap_or_default());
            }
            "thread_rolled_back" => {
                let turns = format_count(event.num_turns.unwrap_or(1), "turn");
                transcript.add_notice(Agent::Codex.as_str(), format!("The user undid the last {turns}."));
            }
            _ => {}
        }
    }

    fn end_inherited_records(&mut self, transcript: &mut Transcript) {
        self.tools.flush_processes(transcript);
        self.copy_start_time = None;
        transcript.end_inherited_records();
    }
}

fn is_item_type(record_type: &str) -> bool {
    matches!(record_type, "message" | "reasoning" | "function_call" | "function_call_output" | "local_shell_call")
}

/// Ids are version 7 UUIDs, which sort by creation time. A turn that is older than its session was inherited.
fn is_later_uuid(turn_id: &str, session_id: &str) -> bool {
    turn_id.len() == session_id.len() && turn_id > session_id
}

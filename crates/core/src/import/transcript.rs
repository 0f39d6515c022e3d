//! Collects the events of a transcript, numbers them and groups them into turns.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::log::{Event, EventKind, Metadata, Todo, ToolOutput};
use crate::project::{ParentSession, SessionHeader};

/// The names of dsh's tools. Imported calls use them, so readers of a log need no knowledge of other agents.
pub const SHELL_TOOL: &str = "bash";
pub const READ_TOOL: &str = "read";
pub const EDIT_TOOL: &str = "edit";
pub const WRITE_TOOL: &str = "write";
/// The working directory of a session whose transcript records none.
const UNKNOWN_DIRECTORY: &str = "unknown-directory";
/// No system has a longer path.
const MAX_DIRECTORY_BYTES: usize = 4096;

#[derive(Clone)]
pub struct SessionInfo {
    pub header: SessionHeader,
    pub start_time: Timestamp,
    pub branch: Option<String>,
    /// The transcript that the inherited events were copied from, if it is another agent's.
    pub original_path: Option<PathBuf>,
    /// A copy of the transcript starts with the same id.
    pub first_record_id: Option<String>,
    /// The number of lines that are copies of the parent's, although they do not say so.
    pub copied_line_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallOutcome {
    /// The call succeeded, or its process is still running.
    Returned,
    Exited(i32),
    Failed,
    /// The user or a policy rejected or interrupted the call.
    Denied,
}

pub struct TranscriptEvent {
    pub event: Event,
    /// The event was copied from the parent session's transcript.
    pub is_inherited: bool,
}

pub struct Transcript {
    /// `None` until a record identifies the session.
    pub session: Option<SessionInfo>,
    /// The time of the current record.
    pub time: Timestamp,
    /// The id of the current record, if the agent gives one.
    pub record_id: Option<String>,
    /// Whether the current record is within [`SessionInfo::copied_line_count`].
    pub is_copied_line: bool,
    /// Whether the current record was copied from the parent session's transcript.
    is_inherited: bool,
    events: Vec<TranscriptEvent>,
    next_seq: u32,
    last_event_time: Timestamp,
    is_in_turn: bool,
    /// The last event of the turn is a reply.
    has_replied: bool,
    title: String,
}

impl Transcript {
    /// `default_time` applies until a record has a time.
    pub fn new(default_time: Timestamp) -> Self {
        Self {
            session: None,
            time: default_time,
            record_id: None,
            is_copied_line: false,
            is_inherited: false,
            events: Vec::new(),
            next_seq: 0,
            last_event_time: default_time,
            is_in_turn: false,
            has_replied: false,
            title: String::new(),
        }
    }

    pub fn start_session(&mut self, id: String, cwd: Option<&str>, parent: Option<ParentSession>) -> &mut SessionInfo {
        let cwd = cwd.filter(|cwd| cwd.len() <= MAX_DIRECTORY_BYTES);
        // The path of another operating system is relative here, and must not resolve against this process.
        let cwd = Path::new(std::path::MAIN_SEPARATOR_STR).join(cwd.unwrap_or(UNKNOWN_DIRECTORY));
        let parent = parent.filter(|parent| parent.id != id);
        self.last_event_time = self.time;
        for pending in &mut self.events {
            pending.event.time = self.time;
        }
        let header = SessionHeader { id, cwd, parent, ..SessionHeader::default() };
        self.session.insert(SessionInfo {
            header,
            start_time: self.time,
            branch: None,
            original_path: None,
            first_record_id: self.record_id.clone(),
            copied_line_count: 0,
        })
    }

    /// Sets the time of the current record, at the precision of a log. An invalid `text` keeps the previous time.
    pub fn set_time(&mut self, text: Option<&str>) {
        let time = text.and_then(|text| text.parse::<Timestamp>().ok());
        if let Some(time) = time.and_then(|time| Timestamp::from_millisecond(time.as_millisecond()).ok()) {
            self.time = time;
        }
    }

    /// Marks the following records as copies from the parent session's transcript.
    pub fn start_inherited_records(&mut self) {
        self.is_inherited = true;
    }

    /// Marks the following records as the session's own. A turn does not span the boundary.
    pub fn end_inherited_records(&mut self) {
        if self.is_inherited {
            self.end_turn(None);
            self.is_inherited = false;
        }
    }

    /// Removes and returns the events added since the last call.
    pub fn drain_events(&mut self) -> impl Iterator<Item = TranscriptEvent> {
        self.events.drain(..)
    }

    /// Adds a message of the user that starts a turn.
    pub fn add_request(&mut self, text: String) {
        self.end_turn(None);
        self.add_user_message(text);
    }

    pub fn add_user_message(&mut self, text: String) {
        self.add_to_turn(EventKind::UserMessage { text: text.into() });
    }

    pub fn add_notice(&mut self, source: &str, text: String) {
        self.add_event(EventKind::Notice { source: source.into(), text: text.into() }, self.time);
    }

    pub fn add_reply(&mut self, text: String) {
        if !text.trim().is_empty() {
            self.add_to_turn(EventKind::AssistantMessage { text: text.into(), reasoning: None, is_interrupted: false });
            self.has_replied = true;
        }
    }

    pub fn add_reasoning(&mut self, text: String) {
        if !text.trim().is_empty() {
            let (text, reasoning) = (String::new().into(), Some(text.into()));
            self.add_to_turn(EventKind::AssistantMessage { text, reasoning, is_interrupted: false });
        }
    }

    /// `arguments` is a JSON object.
    pub fn add_call(&mut self, call_id: &str, tool: &str, arguments: String) {
        let (call_id, tool) = (call_id.into(), strip_own_server_prefix(tool).into());
        self.add_to_turn(EventKind::ToolCall { call_id, tool, parent_call_id: None, arguments: arguments.into() });
    }

    pub fn add_result(&mut self, call_id: &str, text: String, outcome: CallOutcome) {
        let (exit_code, error_code) = match outcome {
            CallOutcome::Returned => (None, None),
            CallOutcome::Exited(exit_code) => (Some(exit_code), None),
            CallOutcome::Failed => (None, Some("failed".into())),
            CallOutcome::Denied => (None, Some("denied".into())),
        };
        let output = Some(Box::new(ToolOutput { exit_code, ..ToolOutput::default() }));
        self.add_to_turn(EventKind::ToolResult { call_id: call_id.into(), text: text.into(), error_code, output });
    }

    pub fn add_summary(&mut self, text: String) {
        if !text.trim().is_empty() {
            self.add_event(EventKind::Summary { text: text.into() }, self.time);
        }
    }

    pub fn add_command(&mut self, name: &str, arguments: &str) {
        let arguments = if arguments.is_empty() { String::new() } else { format!(" {arguments}") };
        let command = Metadata::CommandStart { command_id: String::new(), name: name.into(), arguments };
        self.add_event(EventKind::Metadata(command), self.time);
    }

    pub fn set_todos(&mut self, todos: Vec<Todo>) {
        self.add_to_turn(EventKind::Metadata(Metadata::Todos { todos }));
    }

    pub fn set_title(&mut self, title: &str) {
        if !title.is_empty() && title != self.title {
            self.title = title.into();
            self.add_event(EventKind::Metadata(Metadata::Title { title: title.into() }), self.last_event_time);
        }
    }

    /// Ends the current turn, if there is one, at the time of its last event.
    pub fn end_turn(&mut self, error_code: Option<&str>) {
        if std::mem::take(&mut self.is_in_turn) {
            let turn_end = Metadata::TurnEnd { error_code: error_code.map(String::from), message: String::new() };
            self.add_event(EventKind::Metadata(turn_end), self.last_event_time);
        }
    }

    /// Ends a turn that stops at a reply. Not every version of an agent records the end of a turn.
    pub fn end_replied_turn(&mut self) {
        if self.has_replied {
            self.end_turn(None);
        }
    }

    fn add_to_turn(&mut self, kind: EventKind) {
        self.has_replied = false;
        if !self.is_in_turn {
            self.is_in_turn = true;
            self.add_event(EventKind::Metadata(Metadata::TurnStart { turn: None }), self.time);
        }
        self.add_event(kind, self.time);
    }

    fn add_event(&mut self, kind: EventKind, time: Timestamp) {
        let event = Event { seq: self.next_seq, time, kind };
        self.events.push(TranscriptEvent { event, is_inherited: self.is_inherited });
        self.next_seq = self.next_seq.saturating_add(1);
        self.last_event_time = time;
    }
}

/// Gives the tools of `prolong mcp` their names in dsh, so that their results are left out of the log as dsh's are.
fn strip_own_server_prefix(tool: &str) -> &str {
    match tool.rsplit_once("__") {
        Some((server, name @ ("memory" | "recall"))) if server.contains("prolong") => name,
        _ => tool,
    }
}

//! Converts dsh's session events to host-neutral ones.

use serde::Deserialize;
use serde_json::Value;

use crate::json::parse_json;
use crate::log::{EventKind, EventText, Metadata, Todo};

/// The event types whose data [`convert_metadata`] accepts.
pub const METADATA_EVENT_TYPES: [&str; 11] = [
    "turn/start",
    "turn/end",
    "command/run",
    "command/done",
    "todo/write",
    "plan/mode",
    "goal/change",
    "approval/asked",
    "approval/decided",
    "subagent/descriptor",
    "session/title",
];
/// Sources whose messages repeat stored content: this plugin's notices, runtime snapshots, compaction checkpoints.
const UNLOGGED_SOURCES: [&str; 6] = [
    "dsh-prolong-kit",
    "plugin:dsh-prolong-kit",
    "@deepseek-ai/dsh-system-prompt",
    "runtime-context",
    "compact",
    "compact-checkpoint",
];
/// Message forms that function as system prompts.
const UNLOGGED_FORMS: [&str; 3] = ["snapshot", "instructions", "catalog"];

/// Converts a `user/message` event. Returns `None` for a message that is not logged.
pub fn convert_message(source: String, form: Option<&str>, text: EventText) -> Option<EventKind> {
    if source == "user" {
        return Some(EventKind::UserMessage { text });
    }
    let is_unlogged =
        UNLOGGED_SOURCES.contains(&source.as_str()) || form.is_some_and(|form| UNLOGGED_FORMS.contains(&form));
    (!is_unlogged).then_some(EventKind::Notice { source, text })
}

/// Converts the data of an event in [`METADATA_EVENT_TYPES`].
pub fn convert_metadata(event_type: &str, data_json: &str) -> Option<EventKind> {
    let data = parse_json(data_json).unwrap_or_default();
    let get_string = |pointer: &str| data.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
    let join_strings = |pointers: &[&str]| {
        let mut strings: Vec<_> = pointers.iter().map(|pointer| get_string(pointer)).collect();
        strings.retain(|string| !string.is_empty());
        strings.join(": ")
    };
    let metadata = match event_type {
        "turn/start" => Metadata::TurnStart { turn: data["turn"].as_u64().map(|turn| turn as u32) },
        "turn/end" => Metadata::TurnEnd {
            error_code: Some(get_string("/reason/kind")).filter(|kind| kind != "completed"),
            message: join_strings(&["/reason/error/code", "/reason/error/message"]),
        },
        "command/run" => Metadata::CommandStart {
            command_id: get_string("/commandId"),
            name: get_string("/name"),
            arguments: get_string("/args"),
        },
        "command/done" => Metadata::CommandEnd {
            command_id: get_string("/commandId"),
            reply: get_string("/text"),
            is_error: data["kind"] == "error",
        },
        "todo/write" => Metadata::Todos {
            todos: data["todos"].as_array()?.iter().filter_map(|todo| Todo::deserialize(todo).ok()).collect(),
        },
        "plan/mode" => Metadata::PlanMode { is_active: data["active"] == true },
        "goal/change" => Metadata::Goal {
            description: join_strings(&["/operation", "/goal/phase", "/goal/objective", "/goal/blockedReason/message"]),
        },
        "approval/asked" => Metadata::ApprovalRequest { tool: get_string("/toolName"), reason: get_string("/reason") },
        "approval/decided" => Metadata::ApprovalDecision { outcome: get_string("/outcome") },
        "subagent/descriptor" => Metadata::Subagent { description: join_strings(&["/provider", "/mode", "/label"]) },
        "session/title" => Metadata::Title { title: get_string("/title") },
        _ => return None,
    };
    Some(EventKind::Metadata(metadata))
}

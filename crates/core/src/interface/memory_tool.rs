//! The `memory` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::Argument;
use super::memory_row::create_memory_row;
use super::reply::Reply;
use super::tool_definition::ToolDefinition;
use crate::config::KitConfig;
use crate::json::parse_json;
use crate::notes::{Command, NotePath, ViewedNotes};
use crate::render::model::memory::format_reply;
use crate::service::Workspace;
use crate::service::memory_tool::{CommandResult, run_command, run_session_command};
use crate::{NoteError, Result};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct MemoryArguments {
    #[schemars(extend("enum" = Command::NAMES))]
    command: Argument<String>,
    /// A file or directory, such as /memories/repo/build.md.
    path: Argument<String>,
    /// view: the first and last line, from 1; -1 is the end.
    #[schemars(with = "Vec<i64>")]
    view_range: Argument<Vec<Argument<i64>>>,
    /// create: the whole text.
    file_text: Argument<String>,
    /// str_replace: the exact text to replace.
    old_str: Argument<String>,
    /// str_replace: its replacement; omit to delete.
    new_str: Argument<String>,
    /// insert: the line to insert after; 0 is the top.
    insert_line: Argument<i64>,
    /// insert: the lines to add.
    insert_text: Argument<String>,
    /// rename: the present path.
    old_path: Argument<String>,
    /// rename: the new path.
    new_path: Argument<String>,
}

pub fn get_definition(config: &KitConfig) -> ToolDefinition {
    let description = include_str!("../../prompts/memory-tool.md");
    ToolDefinition::new::<MemoryArguments>(&config.tool_name, description, &["command"])
}

/// Runs a call of the agent of the workspace's live session. `arguments` is a JSON object.
pub fn run_session_call(workspace: &Workspace, arguments: &str) -> Reply {
    reply_to_call(workspace, arguments, |command| run_session_command(workspace, command))
}

/// Runs a call of an agent that has no session. `viewed_notes` holds what that agent has seen.
pub fn run_call(workspace: &Workspace, viewed_notes: &ViewedNotes, arguments: &str) -> Reply {
    reply_to_call(workspace, arguments, |command| run_command(workspace, viewed_notes, command))
}

fn reply_to_call(workspace: &Workspace, arguments: &str, run: impl Fn(&Command) -> Result<CommandResult>) -> Reply {
    Reply::with_presentation(parse_command(arguments).and_then(|command| {
        let result = run(&command)?;
        Ok((format_reply(&command, &result, &workspace.config), create_memory_row(workspace, &command, &result)))
    }))
}

fn parse_command(json: &str) -> Result<Command> {
    let value = parse_json(json).ok().filter(|value| value.is_object());
    let arguments: MemoryArguments = value.and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default();
    let name = arguments.command.into_valid().unwrap_or_default();
    let command = Command::NAMES.into_iter().find(|known| *known == name).ok_or(NoteError::InvalidCommand)?;
    let create_error = |name, expected| NoteError::InvalidArgument { command, name, expected };
    let require_text =
        |argument: Argument<String>, name, expected| argument.into_valid().ok_or(create_error(name, expected));
    let require_path =
        |argument, name| NotePath::parse(&require_text(argument, name, "a path such as /memories/repo/build.md")?);

    Ok(match command {
        "view" => Command::View {
            path: require_path(arguments.path.or(Argument::Valid(NotePath::ROOT.into())), "path")?,
            range: parse_range(arguments.view_range)
                .ok_or(create_error("view_range", "if given, to be two line numbers such as [1, 40]"))?,
        },
        "create" => Command::Create {
            path: require_path(arguments.path, "path")?,
            text: require_text(arguments.file_text, "file_text", "the note's text as a string")?,
        },
        "str_replace" => Command::Replace {
            path: require_path(arguments.path, "path")?,
            old_text: (arguments.old_str.into_valid().filter(|text| !text.is_empty()))
                .ok_or(create_error("old_str", "the exact text to replace, which can't be empty"))?,
            new_text: require_text(
                arguments.new_str.or(Argument::Valid(String::new())),
                "new_str",
                "the new text as a string",
            )?,
        },
        // Models that know other editing tools send `new_str` for `insert_text`, and `path` for `old_path`.
        "insert" => Command::Insert {
            path: require_path(arguments.path, "path")?,
            line: (arguments.insert_line.into_valid())
                .ok_or(create_error("insert_line", "the number of the line to insert after, or 0 for the top"))?,
            text: require_text(
                arguments.insert_text.or(arguments.new_str),
                "insert_text",
                "the text to insert as a string",
            )?,
        },
        "delete" => Command::Delete { path: require_path(arguments.path, "path")? },
        _ => Command::Rename {
            from: require_path(arguments.old_path.or(arguments.path), "old_path")?,
            to: require_path(arguments.new_path, "new_path")?,
        },
    })
}

/// Returns `None` if `range` is invalid, and `Some(None)` if it is absent or empty.
fn parse_range(range: Argument<Vec<Argument<i64>>>) -> Option<Option<[i64; 2]>> {
    match range.or(Argument::Valid(Vec::new())).into_valid()?[..] {
        [] => Some(None),
        [Argument::Valid(start), Argument::Valid(end)] => Some(Some([start, end])),
        _ => None,
    }
}

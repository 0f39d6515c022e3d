//! Decides which calls and commands are logged without their content.

use regex::Regex;
use serde_json::{Map, Value};

use crate::config::KitConfig;
use crate::secrets;
use crate::text::split_first_word;

/// The arguments that hold a file path.
pub const PATH_ARGUMENTS: [&str; 3] = ["path", "file_path", "old_path"];
pub const SCRIPT_ARGUMENTS: [&str; 2] = ["command", "cmd"];
/// The arguments, besides a shell script, that can refer to a log or a note.
const LOCATION_ARGUMENTS: [&str; 4] = ["code", "path", "file_path", "workdir"];

/// What a call accesses that keeps its result out of the log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExclusionReason {
    /// Logging text that was read from a log would make each search match all earlier searches.
    Log,
    /// A note is stored once, so that forgetting it erases every copy.
    Notes,
    SecretFile,
}

impl ExclusionReason {
    /// The value of the `about` field.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Notes => "notes",
            Self::SecretFile => "secret-file",
        }
    }
}

/// The names of the plugin's tools, commands and directories, which the log module does not know itself.
#[derive(Clone)]
pub struct ExclusionRules {
    /// `None` if the session has no memory tool.
    pub memory_tool: Option<String>,
    pub recall_tool: String,
    /// The host's own tools that return the text of other sessions.
    pub history_tools: &'static [&'static str],
    /// The host's tool that runs a program, which can call other tools.
    pub program_tool: &'static str,
    /// The values of the memory tool's `command` argument.
    pub note_commands: &'static [&'static str],
    /// The prefix of every virtual note path.
    pub notes_root: &'static str,
    /// Matches a use of a log variable, or a path into a log root.
    pub log_reference: &'static std::sync::LazyLock<Regex>,
    /// Matches a real path into a directory of notes or their history.
    pub note_reference: Regex,
    /// Matches a shell command whose arguments are a note or a text to redact. Only its first group is logged.
    pub private_arguments: &'static std::sync::LazyLock<Regex>,
    pub slash_commands: SlashCommandRules,
}

#[derive(Clone, Copy)]
pub struct SlashCommandRules {
    pub names: &'static [&'static str],
    /// The subcommands that are logged. An unknown one may be the first word of a note.
    pub verbs: &'static [&'static str],
    /// The subcommands whose whole argument is a path.
    pub path_verbs: &'static [&'static str],
}

impl ExclusionRules {
    pub fn set_tool_names(&mut self, config: &KitConfig) {
        self.memory_tool = Some(config.tool_name.clone());
        self.recall_tool.clone_from(&config.recall_tool_name);
    }

    pub fn is_memory_tool(&self, tool: &str) -> bool {
        self.memory_tool.as_deref() == Some(tool)
    }

    /// Whether `text` refers to the real path of a log or a note.
    pub fn classify_reference(&self, text: &str) -> Option<ExclusionReason> {
        if self.note_reference.is_match(text) {
            return Some(ExclusionReason::Notes);
        }
        self.log_reference.is_match(text).then_some(ExclusionReason::Log)
    }

    /// Classifies a call by all but the references of its shell script, which may exclude only some lines.
    pub fn classify_call(&self, tool: &str, arguments: &Map<String, Value>) -> Option<ExclusionReason> {
        let get_string = |name: &str| arguments.get(name).and_then(Value::as_str).unwrap_or_default();
        // A program's own calls are logged individually, so its source can be omitted.
        let program = if tool == self.program_tool { get_string("code") } else { "" };

        // A call under an earlier name of the memory tool is recognised by its arguments.
        let is_note_command = self.note_commands.contains(&get_string("command"))
            && PATH_ARGUMENTS.iter().any(|name| get_string(name).starts_with(self.notes_root));
        let program_names_note =
            program.match_indices(self.notes_root).any(|(index, _)| program[..index].ends_with(['\'', '"', '`']));
        if self.is_memory_tool(tool) || is_note_command || program_names_note {
            return Some(ExclusionReason::Notes);
        }

        let is_called = |name: &str| tool == name || !program.is_empty() && program.contains(&format!("tools.{name}("));
        if is_called(&self.recall_tool) || self.history_tools.iter().copied().any(is_called) {
            return Some(ExclusionReason::Log);
        }
        if let Some(reason) = LOCATION_ARGUMENTS.iter().find_map(|name| self.classify_reference(get_string(name))) {
            return Some(reason);
        }

        let reads_secret_file =
            names_secret_file(arguments) || secrets::prints_only_secret_files(get_script(arguments));
        reads_secret_file.then_some(ExclusionReason::SecretFile)
    }

    pub fn is_own_command(&self, name: &str) -> bool {
        self.slash_commands.names.contains(&name)
    }

    /// Reduces the `arguments` of one of the plugin's slash commands to its subcommand and path.
    pub fn filter_command_arguments(&self, arguments: &str) -> String {
        let (verb, remainder) = split_first_word(arguments);
        if self.slash_commands.path_verbs.contains(&verb) && remainder.starts_with(self.notes_root) {
            format!(" {verb} {remainder}")
        } else if self.slash_commands.verbs.contains(&verb) {
            format!(" {verb}")
        } else {
            String::new()
        }
    }
}

/// The shell script of a call, or an empty string.
pub fn get_script(arguments: &Map<String, Value>) -> &str {
    SCRIPT_ARGUMENTS.iter().find_map(|name| arguments.get(*name)?.as_str()).unwrap_or_default()
}

pub fn names_secret_file(arguments: &Map<String, Value>) -> bool {
    PATH_ARGUMENTS.iter().filter_map(|name| arguments.get(*name)?.as_str()).any(secrets::is_secret_file)
}

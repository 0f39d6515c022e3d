//! What a logged tool call did, read back from its `name: value` lines.

use super::shell::collect_file_accesses;
use crate::shell::SHELL_TOOLS;

/// The arguments of dsh's shell tools that may follow `command`.
const SHELL_ARGUMENTS: [&str; 7] =
    ["description", "workdir", "timeoutMs", "timeout", "run_in_background", "sandbox_permissions", "justification"];
const PATH_ARGUMENTS: [&str; 2] = ["file_path", "path"];

#[derive(Clone, Debug, Default)]
pub struct ToolCall {
    pub tool: String,
    /// The script of a shell call.
    pub command: Option<String>,
    /// As the call spells them. They count only if the call succeeds.
    pub changed_files: Vec<String>,
    pub read_files: Vec<String>,
}

impl ToolCall {
    /// `arguments` is the text of a `call` section.
    pub fn parse(tool: &str, arguments: &str) -> Self {
        let mut call = Self { tool: tool.into(), ..Self::default() };
        let find_path = || PATH_ARGUMENTS.iter().find_map(|name| find_line_argument(arguments, name)).map(String::from);
        match tool {
            "write" | "edit" => call.changed_files.extend(find_path()),
            "read" | "read_image" => call.read_files.extend(find_path()),
            "str_replace_editor" if find_line_argument(arguments, "command") == Some("view") => {
                call.read_files.extend(find_path());
            }
            "str_replace_editor" => call.changed_files.extend(find_path()),
            _ if SHELL_TOOLS.contains(&tool) => call.command = find_command(arguments).map(String::from),
            _ => {}
        }
        if let Some(command) = &call.command {
            collect_file_accesses(command, &mut call.read_files, &mut call.changed_files);
        }
        call
    }

    /// The command, or else the tool's name and its file.
    pub fn format_summary(&self) -> String {
        match (&self.command, self.changed_files.first().or(self.read_files.first())) {
            (Some(command), _) => command.clone(),
            (None, Some(path)) => format!("{} {path}", self.tool),
            (None, None) => self.tool.clone(),
        }
    }
}

/// A shell's script, a file tool's path, or else all of `arguments`.
pub(super) fn summarize_arguments(arguments: &str) -> &str {
    find_command(arguments).or_else(|| find_line_argument(arguments, "file_path")).unwrap_or(arguments)
}

fn find_line_argument<'a>(arguments: &'a str, name: &str) -> Option<&'a str> {
    arguments.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

fn find_command(arguments: &str) -> Option<&str> {
    let value = arguments.strip_prefix("command:").or_else(|| Some(arguments.split_once("\ncommand:")?.1))?;
    let Some(mut script) = value.strip_prefix('\n') else { return value.trim_start().lines().next() };
    while let Some((head, last_line)) = script.rsplit_once('\n')
        && last_line.split_once(": ").is_some_and(|(name, _)| SHELL_ARGUMENTS.contains(&name))
    {
        script = head;
    }
    Some(script)
}

#[test]
fn a_command_is_separated_from_the_other_arguments() {
    let parse_command = |arguments| ToolCall::parse("bash", arguments).command.unwrap();
    assert_eq!(parse_command("description: List\ncommand: ls -l\nworkdir: /a"), "ls -l");
    assert_eq!(parse_command("command:\ncd a\nmake\ndescription: Build\ntimeoutMs: 5"), "cd a\nmake");
}

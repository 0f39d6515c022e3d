//! Decides from a parsed script what its commands print, read and write.

use super::parser::SimpleCommand;
use crate::word_set::WordSet;

/// Programs that print the files they are given.
static READERS: WordSet = WordSet::new(
    "cat tac nl head tail less more bat base64 xxd od hexdump strings cut sort uniq tr rev tee diff paste column type gc
     get-content",
);
/// Programs that print from their files, after a first argument that is a pattern or a script.
static FILTERS: WordSet = WordSet::new("grep egrep fgrep rg sed awk jq yq select-string findstr");
static PRINTERS: WordSet = WordSet::new("echo printf print write-output write-host");
static SILENT_PROGRAMS: WordSet = WordSet::new("cd pushd popd export set source . true test [ [[ for done fi");
/// Options of grep and rg whose argument is neither a pattern nor a file to print.
const VALUED_OPTIONS: [&str; 10] = ["-A", "-B", "-C", "-m", "-t", "-g", "--type", "--glob", "--include", "--exclude"];

pub fn is_printer(program: &str) -> bool {
    PRINTERS.contains(program)
}

/// Whether `command` has output that is neither redirected to a file nor captured.
pub fn is_shown(command: &SimpleCommand) -> bool {
    command.output_path.is_none() && !command.is_captured && !SILENT_PROGRAMS.contains(command.program)
}

pub fn is_reader(program: &str) -> bool {
    READERS.contains(program) || FILTERS.contains(program)
}

/// Returns the commands whose output is shown, directly or through readers and filters.
pub fn list_printing_commands<'a, 'b>(
    commands: &'a [SimpleCommand<'b>],
) -> impl Iterator<Item = &'a SimpleCommand<'b>> {
    let mut is_next_forwarding = false;
    commands.iter().rev().filter(move |command| {
        let is_printing = is_shown(command) && !has_quiet_option(command) && (!command.is_piped || is_next_forwarding);
        is_next_forwarding = is_printing && is_reader(command.program);
        is_printing
    })
}

/// Whether `command` edits in place, or prints only a count, a status or file names.
pub fn has_quiet_option(command: &SimpleCommand) -> bool {
    let mut short_options = command.arguments.iter().filter(|word| word.starts_with('-') && !word.starts_with("--"));
    match command.program {
        "sed" => short_options.any(|word| word.starts_with("-i")) || command.arguments.contains(&"--in-place"),
        "grep" | "egrep" | "rg" => short_options.any(|word| !word.starts_with("-e") && word.contains(['q', 'c', 'l'])),
        _ => false,
    }
}

/// Returns the files that `command` prints from.
pub fn list_file_arguments<'a>(command: &SimpleCommand<'a>) -> Vec<&'a str> {
    let mut paths = Vec::new();
    if !is_reader(command.program) || ["tee", "tr"].contains(&command.program) {
        return paths;
    }
    let mut expects_pattern = FILTERS.contains(command.program);
    let mut words = command.arguments.iter();
    while let Some(&word) = words.next() {
        match (command.program, word) {
            ("jq", "--arg" | "--argjson") => drop(words.nth(1)),
            ("grep" | "egrep" | "rg" | "sed", "-e") => expects_pattern = words.next().is_none(),
            ("grep" | "egrep" | "rg", _) if VALUED_OPTIONS.contains(&word) => drop(words.next()),
            _ if word.starts_with('-') => expects_pattern &= !(word.starts_with("-e") && word.len() > 3),
            _ if expects_pattern => expects_pattern = false,
            _ if word.parse::<u32>().is_ok() => {}
            _ => paths.push(word),
        }
    }
    paths
}

/// Returns the heredocs and printed arguments that `commands` write to a path for which `is_target` holds.
pub fn list_written_content<'a>(commands: &[SimpleCommand<'a>], is_target: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let writes_target = |command: &SimpleCommand| {
        command.output_path.is_some_and(&is_target)
            || command.program == "tee" && command.arguments.iter().any(|path| is_target(path))
    };
    let mut contents = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        if writes_target(command) || command.is_piped && commands.get(index + 1).is_some_and(writes_target) {
            contents.extend(command.heredoc);
            if PRINTERS.contains(command.program) {
                contents.extend(&command.arguments);
            }
        }
    }
    contents
}

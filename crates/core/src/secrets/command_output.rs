//! Redaction that depends on a shell command: the secret files and secret variables that it prints or writes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::entropy::{has_letter, is_generated};
use super::files::is_secret_file;
use super::known::is_env_file_secret;
use super::names::classify_name;
use super::slices::push_secret;
use super::values::{is_complex, is_placeholder, is_possible_secret};
use super::{Secret, env_file, scan};
use crate::shell::{
    SimpleCommand, is_printer, is_reader, list_file_arguments, list_printing_commands, list_written_content,
    parse_script,
};

const FILE_KIND: &str = "secret file";
const VARIABLE_KIND: &str = "secret variable";
/// Each printed variable costs one pass over the output. Further variables are treated as having no label.
const MAX_LABEL_COUNT: usize = 32;

/// A variable expansion that yields the value: `$NAME`, `${NAME}`, `${NAME:-default}`, `$env:NAME` or `%NAME%`.
static EXPANSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\$\{?(?i:env):(\w+)\}?|\$(\w+)|\$\{(\w+)(?::?[-?=0-9][\w :]*)?\}|%(\w\w+)%")
        .expect("the pattern is valid")
});
/// A `name=value` or `name: value` line, after an optional `path:line:` prefix, line number or diff marker.
static SETTING_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = r"^(?:[!-9;<>-~]+[:-])??(?:[ \t]*[0-9]+[:\t-])?[-+<># \t]*(?:export )?";
    let setting = r#""?([A-Za-z_/][A-Za-z0-9_./:@-]*)"?( ?= ?|: )(.*)$"#;
    Regex::new(&format!("{prefix}{setting}")).expect("the pattern is valid")
});

/// Whether all output of `command` comes from files for which `is_secret_file` is true.
pub fn prints_only_secret_files(command: &str) -> bool {
    let commands = parse_script(command);
    let mut sources = list_printing_commands(&commands).filter(|command| !is_pipe_filter(command)).peekable();
    sources.peek().is_some() && sources.all(reads_secret_file)
}

/// Redacts the values that `command` writes to a secret file with a heredoc, `echo` or `printf`.
pub fn redact_command(command: &str) -> Cow<'_, str> {
    scan::redact_matches(command, |script, secrets| {
        for content in list_written_content(&parse_script(script), is_secret_file) {
            for line in content.split("\\n").flat_map(str::lines) {
                push_secret(secrets, FILE_KIND, script, find_file_value(line).unwrap_or_default());
            }
        }
    })
}

/// Redacts from `output` the content of secret files and the values of secret variables that `command` prints, and
/// keeps the other output. The result still needs `redact`.
pub fn redact_command_output<'a>(command: &str, output: &'a str) -> Cow<'a, str> {
    let Some(filter) = OutputFilter::new(command, output) else { return output.into() };
    scan::redact_matches(output, |output, secrets| filter.find_secrets(output, secrets))
}

/// Finds the secrets in `text`, the content of a secret file.
pub fn find_file_secrets(text: &str, secrets: &mut Vec<Secret>) {
    for line in text.lines() {
        push_secret(secrets, FILE_KIND, text, find_file_value(line).unwrap_or_default());
    }
}

pub struct OutputFilter {
    prints_file: bool,
    /// A secret variable is printed at the start of a line.
    prints_unlabelled: bool,
    /// Some command prints text that is neither a secret file nor a secret variable.
    has_other_output: bool,
    /// The literal text that is printed directly before each other secret variable.
    labels: Vec<String>,
}

impl OutputFilter {
    /// Returns `None` if `output` needs no filter.
    pub fn new(command: &str, output: &str) -> Option<Self> {
        let commands = parse_script(command);
        let printing_commands: Vec<_> = list_printing_commands(&commands).collect();
        let is_tee = |command: &&SimpleCommand| command.program == "tee";
        let prints_file = printing_commands.iter().copied().any(reads_secret_file)
            || !list_written_content(&commands, is_secret_file).is_empty() && printing_commands.iter().any(is_tee);
        let mut labels: Vec<_> = printing_commands.iter().flat_map(|command| find_variable_labels(command)).collect();
        let has_other_output = printing_commands.iter().any(|command| {
            !is_pipe_filter(command) && !reads_secret_file(command) && find_variable_labels(command).is_empty()
        });
        let prints_unlabelled = labels.len() > MAX_LABEL_COUNT || labels.iter().any(String::is_empty);
        labels.retain(|label| !label.is_empty());
        labels.truncate(MAX_LABEL_COUNT);
        if !prints_file && !prints_unlabelled && labels.is_empty() && !output.contains(".env") {
            return None;
        }
        Some(Self { prints_file, prints_unlabelled, has_other_output, labels })
    }

    pub fn find_secrets(&self, output: &str, secrets: &mut Vec<Secret>) {
        for line in output.lines().map(str::trim_end) {
            if self.prints_file || has_secret_file_prefix(line) {
                push_secret(secrets, FILE_KIND, output, find_file_value(line).unwrap_or_default());
            }
            for label in &self.labels {
                if let Some((_, value)) = line.split_once(label.as_str()) {
                    let value = value.trim_start();
                    let word = value.split(' ').next().unwrap_or(value);
                    if word.len() >= 4 && !is_placeholder(word) {
                        push_secret(secrets, VARIABLE_KIND, output, word);
                    }
                }
            }
            if self.prints_unlabelled {
                self.find_unlabelled_values(output, line, secrets);
            }
        }
    }

    fn find_unlabelled_values(&self, output: &str, line: &str, secrets: &mut Vec<Secret>) {
        if is_status_line(line) || line.contains("[***") {
            return;
        }
        let is_word = line.len() >= 8 && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        // `printf` prints no newline, so the next command's output can follow on the same line.
        let first_word = line.split(' ').next().unwrap_or(line);
        if !self.has_other_output || is_word {
            push_secret(secrets, VARIABLE_KIND, output, line);
        } else if is_possible_secret(first_word) {
            push_secret(secrets, VARIABLE_KIND, output, first_word);
        }
    }
}

/// Whether `line` is a bracketed note such as `[exit code: 1]`, a section heading or an existing marker.
fn is_status_line(line: &str) -> bool {
    line.starts_with(['[', '(']) && line.ends_with([']', ')'])
}

/// Whether `line` is a grep match that names a secret file as its source.
fn has_secret_file_prefix(line: &str) -> bool {
    line.split_once(':').is_some_and(|(path, _)| !path.contains(' ') && is_secret_file(path))
}

/// Returns the part of `line` to redact, if it looks like a line of a secret file that holds a secret.
fn find_file_value(line: &str) -> Option<&str> {
    let word = line.trim();
    let Some(captures) = SETTING_LINE.captures(line).filter(|captures| !matches!(&captures[3], "" | "=")) else {
        let is_pgpass_entry = word.split(':').count() == 5 && !word.contains(' ') && has_letter(word);
        // Another command's output can be a word such as `shop@1.0.0` or `test_login2`.
        let is_bare_secret =
            is_possible_secret(word) && (is_generated(word) || is_complex(word) && !word.contains('.'));
        return (is_pgpass_entry || is_bare_secret).then_some(word);
    };
    let name = captures.get(1)?;
    let raw_value = captures.get(3)?.as_str();
    let parsed = env_file::parse_assignments(&line[name.start()..]).next().map(|(_, value)| value);
    let value = parsed.unwrap_or_else(|| raw_value.trim_matches([' ', '"', '\'', ',']));
    // A word that is too short to redact by value is still a secret next to a secret's name.
    let is_named_secret = classify_name(name.as_str()).is_some() && !value.contains(' ') && has_letter(value);
    let is_secret = is_env_file_secret(name.as_str(), value) || is_named_secret && captures[2].contains('=');
    (is_secret && !is_placeholder(value)).then_some(value)
}

fn is_pipe_filter(command: &SimpleCommand) -> bool {
    is_reader(command.program) && command.input_path.is_none() && list_file_arguments(command).is_empty()
}

fn reads_secret_file(command: &SimpleCommand) -> bool {
    let is_secret_path = |path: &&str| is_secret_file(path.trim_end_matches('*'));
    // A redirection with no program belongs to a loop: `while read …; done < .env`.
    let reads_input = is_reader(command.program) || command.program.is_empty();
    reads_input && command.input_path.as_ref().is_some_and(is_secret_path)
        || list_file_arguments(command).iter().any(is_secret_path)
}

/// Returns, for each secret variable that `command` prints, the literal text before it on its line.
fn find_variable_labels(command: &SimpleCommand) -> Vec<String> {
    let is_secret_name = |name: &str| name != "PWD" && name != "key" && classify_name(name).is_some();
    if command.program == "printenv" {
        return command.arguments.iter().filter(|name| is_secret_name(name)).map(|_| String::new()).collect();
    }
    let arguments = command.arguments.iter().copied().skip_while(|word| word.starts_with('-') && word.len() == 2);
    let mut arguments: Vec<_> = arguments.collect();
    let template = if command.program == "printf" && !arguments.is_empty() {
        let mut format_parts = arguments.remove(0).split("%s");
        let head = format_parts.next().unwrap_or_default().to_owned();
        format_parts.zip(arguments).fold(head, |template, (part, argument)| template + argument + "\0" + part)
    } else if is_printer(command.program) {
        arguments.join(" ")
    } else if command.program.starts_with('$') && arguments.is_empty() {
        command.program.to_owned()
    } else {
        return Vec::new();
    };
    let mut labels = Vec::new();
    let mut literal_start = 0;
    for captures in EXPANSION.captures_iter(&template) {
        let expansion = captures.get_match();
        if captures.iter().skip(1).flatten().any(|name| is_secret_name(name.as_str())) {
            let literal = template[literal_start..expansion.start()].rsplit("\\n").next().unwrap_or_default();
            labels.push(literal.replace(['"', '\0'], "").trim().to_owned());
        }
        literal_start = expansion.end();
    }
    labels
}

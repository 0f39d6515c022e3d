//! Splits a shell script into simple commands, accurately enough to tell what each one prints and writes.

use crate::word_set::WordSet;

const MAX_NESTING_DEPTH: usize = 4;
const OPERATORS: [char; 8] = [';', '|', '&', '(', ')', '<', '>', '\n'];

/// Keywords and wrappers that precede the program's name.
static COMMAND_PREFIXES: WordSet = WordSet::new("sudo then do else if while until time command exec nohup xargs ! { }");
static SHELLS: WordSet = WordSet::new("sh bash zsh dash pwsh powershell");

/// All strings are subslices of the script.
#[derive(Default)]
pub struct SimpleCommand<'a> {
    /// The file name of the program. Empty for a bare assignment.
    pub program: &'a str,
    /// The program is given by a relative path, so it is not the standard one of that name.
    pub is_local_program: bool,
    pub arguments: Vec<&'a str>,
    pub input_path: Option<&'a str>,
    pub output_path: Option<&'a str>,
    pub heredoc: Option<&'a str>,
    /// Standard output goes to the next command.
    pub is_piped: bool,
    /// The command is in a `$(…)` whose result is assigned or exported, so its output is not shown.
    pub is_captured: bool,
}

pub fn parse_script(script: &str) -> Vec<SimpleCommand<'_>> {
    let mut commands = Vec::new();
    parse_nested_script(script, 0, &mut commands);
    commands
}

fn parse_nested_script<'a>(script: &'a str, depth: usize, commands: &mut Vec<SimpleCommand<'a>>) {
    let mut parser = Parser {
        rest: script,
        commands: Vec::new(),
        current: SimpleCommand::default(),
        heredocs: Vec::new(),
        captures: Vec::new(),
    };
    parser.parse_commands();
    for command in parser.commands {
        let nested_scripts = if depth < MAX_NESTING_DEPTH { find_nested_scripts(&command) } else { Vec::new() };
        let is_wrapper = !nested_scripts.is_empty() && SHELLS.contains(command.program);
        for nested_script in nested_scripts {
            parse_nested_script(nested_script, depth + 1, commands);
        }
        if !is_wrapper {
            commands.push(command);
        }
    }
}

/// Returns the scripts that `command` runs: through `sh -c`, `ssh`, a shell's heredoc, or a quoted `$(…)` it prints.
fn find_nested_scripts<'a>(command: &SimpleCommand<'a>) -> Vec<&'a str> {
    let runs_shell = SHELLS.contains(command.program) || command.arguments.iter().any(|word| SHELLS.contains(word));
    let mut scripts = Vec::new();
    if runs_shell || command.program == "ssh" {
        scripts.extend(command.arguments.iter().filter(|word| word.contains([' ', '$'])));
        scripts.extend(command.heredoc);
    } else if command.program == "echo" && command.output_path.is_none() {
        scripts.extend(command.arguments.iter().filter_map(|word| Some(word.split_once("$(")?.1)));
    }
    scripts
}

struct Parser<'a> {
    rest: &'a str,
    commands: Vec<SimpleCommand<'a>>,
    current: SimpleCommand<'a>,
    /// The command index and delimiter of each heredoc whose body starts on the next line.
    heredocs: Vec<(usize, &'a str)>,
    /// For each open parenthesis, whether it captures output.
    captures: Vec<bool>,
}

impl<'a> Parser<'a> {
    fn parse_commands(&mut self) {
        loop {
            self.skip_blanks();
            let Some(first) = self.rest.chars().next() else {
                return self.finish_command();
            };
            if first == '#' {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if OPERATORS.contains(&first) {
                self.rest = &self.rest[1..];
                self.parse_operator(first);
            } else {
                self.parse_word();
            }
        }
    }

    fn parse_word(&mut self) {
        let word = self.read_word();
        if word == "2" && self.consume(">") {
            self.consume(">");
            self.consume("&");
            self.read_word();
        } else if !self.current.program.is_empty() {
            self.current.arguments.push(word);
        } else if word.ends_with("=$") {
            self.current.program = "export";
        } else if !word.contains('=') && !word.starts_with('-') && !COMMAND_PREFIXES.contains(word) {
            self.current.program = get_file_name(word);
            self.current.is_local_program = word.contains('/') && !word.starts_with('/');
        }
    }

    fn parse_operator(&mut self, operator: char) {
        match operator {
            '<' if self.consume("<<") => self.parse_word(),
            '<' if self.consume("<") => {
                self.consume("-");
                let delimiter = self.read_word();
                self.heredocs.push((self.commands.len(), delimiter));
            }
            '<' => self.current.input_path = Some(self.read_word()),
            '>' if self.consume("&") => drop(self.read_word()),
            '>' => {
                self.consume(">");
                self.current.output_path = Some(self.read_word());
            }
            _ => {
                self.current.is_piped = operator == '|' && !self.consume("|");
                let is_capturing = ["export", "eval", "env", "source", "."].contains(&self.current.program);
                self.finish_command();
                match operator {
                    '(' => self.captures.push(is_capturing || self.captures.last() == Some(&true)),
                    ')' => drop(self.captures.pop()),
                    '\n' => self.read_heredocs(),
                    _ => {}
                }
            }
        }
    }

    fn finish_command(&mut self) {
        let mut command = std::mem::take(&mut self.current);
        command.is_captured = self.captures.last() == Some(&true);
        if !command.program.is_empty() || command.input_path.is_some() {
            self.commands.push(command);
        }
    }

    fn read_heredocs(&mut self) {
        for (command_index, delimiter) in std::mem::take(&mut self.heredocs) {
            let body_lines = self.rest.split_inclusive('\n').take_while(|line| line.trim() != delimiter);
            let (body, rest) = self.rest.split_at(body_lines.map(str::len).sum());
            self.rest = rest.split_once('\n').map_or(&rest[rest.len()..], |(_, rest)| rest);
            if let Some(command) = self.commands.get_mut(command_index) {
                command.heredoc = Some(body);
            }
        }
    }

    fn consume(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn skip_blanks(&mut self) {
        while self.consume(" ") || self.consume("\t") || self.consume("\r") || self.consume("\\\n") {}
    }

    /// Reads a word, and removes the quotes that enclose it.
    fn read_word(&mut self) -> &'a str {
        self.skip_blanks();
        let mut open_quote = None;
        let mut is_escaped = false;
        let end = self.rest.find(|character: char| {
            match (std::mem::take(&mut is_escaped), open_quote, character) {
                (true, ..) => {}
                (_, None | Some('"'), '\\') => is_escaped = true,
                (_, None, '"' | '\'') => open_quote = Some(character),
                (_, Some(quote), _) => open_quote = (character != quote).then_some(quote),
                (_, None, _) => return [' ', '\t', '\r'].contains(&character) || OPERATORS.contains(&character),
            }
            false
        });
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        let unquote = |quote: char| word.strip_prefix(quote)?.strip_suffix(quote);
        unquote('"').or_else(|| unquote('\'')).unwrap_or(word)
    }
}

pub fn get_file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

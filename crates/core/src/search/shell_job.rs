//! What a shell script runs, and whether two commands do the same job.

use serde::{Deserialize, Serialize};

use super::plain_text::flatten_text;
use super::shell::runs_job;
use crate::shell::{SimpleCommand, get_file_name, parse_script};
use crate::word_set::WordSet;

const MAX_TEXT_BYTES: usize = 200;
// Each job copies its setup commands, and jobs are compared pairwise. These limits keep both linear in the script.
const MAX_JOB_COUNT: usize = 256;
const MAX_SETUP_COUNT: usize = 8;
const MAX_ARGUMENT_COUNT: usize = 256;
const MAX_SOURCE_BYTES: usize = 1024;

/// Programs whose first operand names what really runs.
static LAUNCHERS: WordSet = WordSet::new("python python2 python3 py node ruby perl php bash sh npx bunx timeout");
/// Programs whose `run` or `exec` subcommand is a launcher.
static ENVIRONMENT_MANAGERS: WordSet = WordSet::new("uv poetry pipenv pdm bundle conda");
/// Commands that set up the environment of later commands in the script.
static SETUP_COMMANDS: WordSet = WordSet::new("cd pushd export unset source .");
static TEST_WORDS: WordSet =
    WordSet::new("test tests pytest unittest runtests nosetests tox jest vitest mocha rspec phpunit ctest nextest");
static BUILD_WORDS: WordSet = WordSet::new("build compile make tsc ninja");
static INSTALL_WORDS: WordSet = WordSet::new("install ci add sync");
static LINT_WORDS: WordSet = WordSet::new("lint eslint ruff flake8 clippy");
/// Arguments with which a program only describes itself or its environment.
static QUERY_WORDS: WordSet = WordSet::new("--version --help -h help list show freeze info ls ps");
static VERBOSITY_FLAGS: WordSet = WordSet::new("-v -vv -q -s -x -m -u --verbose --quiet --silent");

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum JobKind {
    Install,
    Test,
    Lint,
    Build,
    /// A query or an inline script. It resolves nothing for a later session.
    Probe,
    Other,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Job {
    /// The program, module or script, without its directory.
    pub runner: String,
    /// The program as written, which may be a launcher of `runner`.
    pub program: String,
    pub kind: JobKind,
    /// The command as written, after the commands that set up its environment.
    pub text: String,
    operands: Vec<String>,
    /// Flags, variables and setup commands.
    options: Vec<String>,
}

impl Job {
    /// The last `MAX_JOB_COUNT` jobs of `script`, in order.
    pub fn parse_all(script: &str) -> Vec<Self> {
        let commands = parse_script(script);
        let mut setup = Vec::new();
        let mut job_commands = Vec::new();
        for command in &commands {
            if SETUP_COMMANDS.contains(command.program) {
                setup.push(find_source(script, command));
            } else if runs_job(command) {
                job_commands.push((command, setup.len()));
            }
        }
        let mut jobs = Vec::new();
        for &(command, setup_count) in &job_commands[job_commands.len().saturating_sub(MAX_JOB_COUNT)..] {
            let recent_setup = &setup[setup_count.saturating_sub(MAX_SETUP_COUNT)..setup_count];
            jobs.push(Self::new(command, find_source(script, command), recent_setup));
        }
        jobs
    }

    fn new(command: &SimpleCommand, source: &str, setup: &[&str]) -> Self {
        let mut options: Vec<String> = setup.iter().map(|&text| text.into()).collect();
        options.extend(source.split(' ').take_while(|word| word.contains('=') || *word == "sudo").map(String::from));
        let mut operands = vec![command.program];
        let mut follows_long_flag = false;
        for &word in command.arguments.iter().take(MAX_ARGUMENT_COUNT) {
            let is_value = word.parse::<f64>().is_ok() || (follows_long_flag && !word.contains(['/', '.']));
            if !word.starts_with('-') && !is_value {
                operands.push(word);
            } else if !VERBOSITY_FLAGS.contains(word) {
                options.push(word.into());
            }
            follows_long_flag = word.starts_with("--") && !word.contains('=');
        }
        let is_inline = command.heredoc.is_some() || options.iter().any(|flag| flag == "-c" || flag == "-e");
        let is_probe = (LAUNCHERS.contains(command.program) && is_inline)
            || command.arguments.iter().take(3).any(|word| QUERY_WORDS.contains(word));
        let mut words = &operands[..];
        loop {
            words = match words {
                [manager, "run" | "exec", _, ..] if ENVIRONMENT_MANAGERS.contains(manager) => &words[2..],
                [launcher, _, ..] if LAUNCHERS.contains(launcher) && !is_inline => &words[1..],
                _ => break,
            };
        }
        let runner = get_file_name(words[0]).to_owned();
        let operands: Vec<_> = words[1..].iter().filter(|word| **word != "run").map(normalize_operand).collect();
        let kind = if is_probe { JobKind::Probe } else { classify_job(&runner, operands.first()) };
        let text = flatten_text(&[setup, &[source]].concat().join(" && "), MAX_TEXT_BYTES);
        let program = source.split(' ').find(|word| word.ends_with(command.program)).unwrap_or_default().into();
        Self { runner, program, kind, text, operands, options }
    }

    /// Equal for commands that differ at most in their later operands.
    pub fn get_key(&self) -> String {
        let operand_count = match self.kind {
            JobKind::Test => usize::from(classify_job(&self.runner, None) != JobKind::Test),
            _ => 2,
        };
        [std::slice::from_ref(&self.runner), &self.operands[..operand_count.min(self.operands.len())]]
            .concat()
            .join(" ")
    }

    /// Whether running `self` does all that `other` does. A narrower test run does not.
    pub fn includes_job(&self, other: &Self) -> bool {
        self.runner == other.runner
            && (self.kind == JobKind::Probe) == (other.kind == JobKind::Probe)
            && self.has_same_subcommand(other)
            && self.operands.iter().all(|operand| other.operands.contains(operand))
    }

    /// Whether `self` does the work of `failed` by other means. `is_unavailable` says that `failed` could not run.
    pub fn is_alternative_to(&self, failed: &Self, is_unavailable: bool) -> bool {
        self.has_same_purpose(failed)
            && (is_unavailable || self.runner != failed.runner && self.has_same_operands(failed))
    }

    /// Whether `self` has the purpose of `other`, as `bin/test` has that of `pytest`.
    fn has_same_purpose(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.kind != JobKind::Probe
            && (self.kind != JobKind::Other || self.has_same_operands(other))
    }

    /// The operands of a test runner such as `pytest` are tests, not subcommands.
    pub fn has_same_subcommand(&self, other: &Self) -> bool {
        self.operands.first() == other.operands.first() || classify_job(&self.runner, None) == JobKind::Test
    }

    fn has_same_operands(&self, other: &Self) -> bool {
        !self.operands.is_empty() && self.operands == other.operands
    }

    /// The flags, variables and setup commands that `other` lacks.
    pub fn list_added_options<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(|option| !other.options.contains(option)).map(String::as_str)
    }
}

fn classify_job(runner: &str, subcommand: Option<&String>) -> JobKind {
    let subcommand = subcommand.filter(|word| !word.contains(['/', '.'])).map_or("", String::as_str);
    let kinds = [
        (JobKind::Install, &INSTALL_WORDS),
        (JobKind::Test, &TEST_WORDS),
        (JobKind::Lint, &LINT_WORDS),
        (JobKind::Build, &BUILD_WORDS),
    ];
    // A file utility's operand, as in `mkdir build`, is not a subcommand.
    let is_file_utility = ["mkdir", "touch", "rm", "cp", "mv", "ln", "chmod"].contains(&runner);
    let words = runner.split(['.', '_', '-']).chain(subcommand.split([':', '-']).filter(|_| !is_file_utility));
    let find_kind = |(kind, known): (JobKind, &WordSet)| words.clone().any(|word| known.contains(word)).then_some(kind);
    kinds.into_iter().find_map(find_kind).unwrap_or(JobKind::Other)
}

/// Drops a leading `./`, a test's name and a package's version.
fn normalize_operand(operand: &&str) -> String {
    let operand = operand.trim_start_matches("./").trim_end_matches('/');
    let end = ["::", "=="].iter().filter_map(|separator| operand.find(separator)).min();
    flatten_text(&operand[..end.unwrap_or(operand.len())], MAX_TEXT_BYTES)
}

/// The text of `command` in `script`, from its variable assignments to its last argument.
fn find_source<'a>(script: &'a str, command: &SimpleCommand<'a>) -> &'a str {
    let find_range = |word| script.substr_range(word).unwrap_or_default();
    let program_start = find_range(command.program).start;
    let window_start = script.ceil_char_boundary(program_start.saturating_sub(MAX_SOURCE_BYTES));
    let separator_offset = script[window_start..program_start].rfind(['\n', ';', '&', '|', '(']);
    let start = window_start + separator_offset.map_or(0, |offset| offset + 1);
    let end = find_range(command.arguments.last().unwrap_or(&command.program)).end.max(program_start);
    let end = script.floor_char_boundary(end.min(program_start + MAX_SOURCE_BYTES));
    script[start..end + usize::from(script[end..].starts_with(['\'', '"']))].trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_job(script: &str) -> Job {
        Job::parse_all(script).pop().unwrap()
    }

    #[test]
    fn a_job_is_independent_of_its_launcher_and_filters() {
        for (first, second) in [
            ("python3 -m pytest tests/a.py::test_b -v", "uv run pytest ./tests/a.py 2>&1 | tail"),
            ("npm run build", "cd web && CI=1 npm run build --verbose"),
            ("cargo test parser", "cargo test"),
        ] {
            assert!(parse_job(second).includes_job(&parse_job(first)), "{second}");
        }
        for (first, second) in
            [("cargo test", "cargo test parser"), ("make test", "make"), ("pytest a.py", "pytest b.py")]
        {
            assert!(!parse_job(second).includes_job(&parse_job(first)), "{second}");
        }
    }

    #[test]
    fn the_jobs_of_a_long_script_are_bounded() {
        let script = format!("{}make {}{}", "cd a; ./b;".repeat(2_000), "c ".repeat(2_000), "| tail".repeat(2_000));
        let jobs = Job::parse_all(&script);
        assert_eq!(jobs.len(), MAX_JOB_COUNT);
        let job = jobs.last().unwrap();
        assert_eq!(
            (job.kind, job.options.len(), job.operands.len()),
            (JobKind::Build, MAX_SETUP_COUNT, MAX_ARGUMENT_COUNT)
        );
    }

    #[test]
    fn the_text_of_a_job_has_its_setup_and_no_heredoc() {
        let job = parse_job("cat > a.py <<EOF\nx\nEOF\ncd app; LANG=C ./bin/test 'a b' | tail");
        assert_eq!((job.text.as_str(), job.kind), ("cd app && LANG=C ./bin/test 'a b'", JobKind::Test));
    }
}

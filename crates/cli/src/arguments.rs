//! The command line. The doc comments are its help text.

use std::num::ParseIntError;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use prolong_core::import::Agent;
use prolong_core::search::{DigestFilter, SearchRequest};

const EXAMPLES: &str = "\
Examples:
  prolong import claude-code            Import Claude Code's sessions and project notes
  prolong search ECONNRESET redis       Search this project's logs and notes
  prolong sessions --since yesterday    List recent sessions
  prolong export memory.tar.gz          Write everything to one archive

The data is in $DSH_HOME, by default ~/.dsh.
Exit status: 0 on success, 1 if nothing matches, 2 on an error.";

const SEARCH_EXAMPLES: &str = "\
Examples:
  prolong search ECONNRESET --failed --since 7d
  prolong search '\"connection pool\" timeout'
  prolong search --all-projects -- --frozen-lockfile";

const NOTES_EXAMPLES: &str = "\
Examples:
  prolong notes add Answer briefly.
  prolong notes add repo/build.md Use pnpm, not npm.
  prolong notes show repo/build.md

A PATH may omit /memories/. Those under repo/ are the project's, and the others are yours.";

/// Search and manage the notes and session logs of dsh-prolong-kit.
#[derive(Parser)]
#[command(name = "prolong", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    pub options: GlobalOptions,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalOptions {
    /// A project's directory or name [default: the working directory]
    #[arg(long, global = true, value_hint = ValueHint::DirPath)]
    pub project: Option<PathBuf>,
    /// Use every project
    #[arg(long, global = true, conflicts_with = "project")]
    pub all_projects: bool,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use color; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Search the project's logs and notes, best match first
    #[command(after_help = SEARCH_EXAMPLES)]
    Search(SearchArguments),
    /// List sessions, newest first
    #[command(after_help = "Examples:\n  prolong sessions --since 7d\n  prolong sessions --file src/tax.js")]
    Sessions(SessionsArguments),
    /// Print a session's outline, or lines of its log
    #[command(after_help = "Examples:\n  prolong show 4f8f5e9b\n  prolong show 4f8f5e9b --lines 120-180")]
    Show(ShowArguments),
    /// Read and change notes; with no subcommand, list them
    #[command(after_help = NOTES_EXAMPLES)]
    Notes {
        #[command(subcommand)]
        command: Option<NotesCommand>,
    },
    /// Erase the logs of a session and its subagents, for good
    #[command(after_help = "Example:\n  prolong forget 4f8f5e9b --dry-run")]
    Forget {
        /// A session id or unique prefix
        session: String,
        /// Print what would be erased, and erase nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Erase a literal text from every log and history record, for good
    #[command(after_help = "Examples:\n  prolong redact 'Ms Quillfeather'\n  prolong redact - < leaked-token.txt")]
    Redact {
        /// The text, or - to read it from stdin
        #[arg(required = true)]
        text: Vec<String>,
        /// Print what would be erased, and erase nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Show what is stored where, its size, and any problem
    #[command(after_help = "Example:\n  prolong status --all-projects")]
    Status,
    /// Import the sessions of another coding agent; repeat it to add what is new
    #[command(
        after_help = "Examples:\n  prolong import claude-code --dry-run\n  prolong import codex /mnt/backup/.codex"
    )]
    Import(ImportArguments),
    /// Write notes, history and logs to one .tar.gz archive
    #[command(after_help = "Examples:\n  prolong export memory.tar.gz\n  prolong export shop.tar.gz --project .")]
    Export {
        file: PathBuf,
        /// Replace FILE if it exists
        #[arg(long)]
        force: bool,
    },
    /// Merge an archive into this home; nothing is overwritten or deleted
    #[command(after_help = "Example:\n  prolong restore memory.tar.gz")]
    Restore { file: PathBuf },
    /// Serve the memory and recall tools to an MCP client, over stdio
    #[command(
        after_help = "Examples:\n  claude mcp add --scope user prolong -- prolong mcp\n  codex mcp add prolong -- prolong mcp"
    )]
    Mcp,
    /// Print a shell completion script
    #[command(after_help = "Example:\n  source <(prolong completions bash)")]
    Completions { shell: Shell },
}

#[derive(Subcommand)]
pub enum NotesCommand {
    /// List the notes, and what a new session loads
    List,
    /// Print a note, or list a directory
    Show { path: Option<String> },
    /// Add a line to a note, by default to notes.md
    Add {
        /// Save text that looks like a credential
        #[arg(long)]
        force: bool,
        #[arg(required = true, value_name = "[PATH] TEXT")]
        words: Vec<String>,
    },
    /// Print recent changes, with diffs
    History { path: Option<String> },
    /// Revert the last change to PATH or, without one, the last change of this command
    Undo { path: Option<String> },
    /// Revert the last undo
    Redo,
    /// Erase a note with its history and its copies in logs, for good
    Forget {
        path: String,
        /// Confirm erasing a directory
        #[arg(long)]
        yes: bool,
    },
    /// Copy Markdown files into the project's notes
    Import {
        source: PathBuf,
        /// Copy them into your own notes instead
        #[arg(long)]
        user: bool,
    },
    /// Give this directory an empty project of its own
    Detach,
    /// Join this directory to a project; without one, list the projects
    Attach {
        #[arg(value_name = "PROJECT")]
        target: Option<String>,
    },
}

#[derive(Args)]
pub struct SearchArguments {
    /// Words to match; double quotes within them make a phrase
    #[arg(required = true)]
    pub words: Vec<String>,
    /// Only this session, by id or unique prefix
    #[arg(long)]
    pub session: Option<String>,
    /// Only this kind of text
    #[arg(long, value_parser = ["user", "assistant", "call", "result", "summary", "todos", "note"])]
    pub kind: Option<String>,
    #[command(flatten)]
    pub filters: Filters,
    /// The number of hits, at most 40
    #[arg(long, short = 'n', default_value_t = SearchRequest::DEFAULT_LIMIT)]
    pub limit: usize,
}

#[derive(Args)]
pub struct SessionsArguments {
    /// Only sessions of this agent
    #[arg(long, value_parser = ["dsh", "claude-code", "codex"])]
    pub agent: Option<String>,
    /// Also list subagents, and each run of a repeated job
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub filters: Filters,
    /// The number of sessions
    #[arg(long, short = 'n', default_value_t = DigestFilter::default().limit)]
    pub limit: usize,
}

#[derive(Args)]
pub struct Filters {
    /// From this time: today, yesterday, an age such as 7d, or an ISO date or time
    #[arg(long, value_name = "TIME")]
    pub since: Option<String>,
    /// Up to this time, in the same forms
    #[arg(long, value_name = "TIME")]
    pub until: Option<String>,
    /// Only sessions that read or changed this path
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub file: Option<String>,
    /// Only failures
    #[arg(long)]
    pub failed: bool,
}

#[derive(Args)]
pub struct ShowArguments {
    /// A session id or unique prefix
    pub session: String,
    /// Print these lines of the log; omit LAST to read to the end
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_line_range)]
    pub lines: Option<RangeInclusive<u32>>,
}

#[derive(Args)]
pub struct ImportArguments {
    pub agent: AgentName,
    /// A directory or one transcript [default: $CLAUDE_CONFIG_DIR or ~/.claude; $CODEX_HOME or ~/.codex]
    pub path: Option<PathBuf>,
    /// Print the counts, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AgentName {
    ClaudeCode,
    Codex,
}

impl From<AgentName> for Agent {
    fn from(name: AgentName) -> Self {
        match name {
            AgentName::ClaudeCode => Self::ClaudeCode,
            AgentName::Codex => Self::Codex,
        }
    }
}

fn parse_line_range(text: &str) -> Result<RangeInclusive<u32>, ParseIntError> {
    let (first, last) = text.split_once(['-', ':', ',']).unwrap_or((text, text));
    Ok(first.parse()?..=if last.is_empty() { u32::MAX } else { last.parse()? })
}

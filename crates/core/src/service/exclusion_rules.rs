//! The names by which a call reaches notes or logs, whose content is not logged again.

use std::sync::LazyLock;

use regex::Regex;

use crate::config::SLASH_COMMANDS;
use crate::log::{ExclusionRules, SlashCommandRules};
use crate::notes::{Command, NotePath};
use crate::project::DataDirectory;

/// The shell variable that holds the path of the session's log.
pub const LOG_VARIABLE: &str = "DSH_PROLONG_LOG";
/// The shell variable that holds the project's log root.
pub const LOG_DIRECTORY_VARIABLE: &str = "DSH_PROLONG_DIR";

static LOG_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let expansion = r#"(?:\$\{?|%|[eE]nv[:.]|env\w*[.get]*[\[(]["'])"#;
    let log_root = r"prolong[/\\]+projects[/\\]+[^/\\\s]+[/\\]+sessions|\.dsh[/\\]+logs[/\\]";
    let query = r"(?:^|[ \n;&|(]|bin/)prolong(?:\.exe)? +(?:--\S+ +)*(?:search|sessions|show|notes)(?-u:\b)";
    Regex::new(&format!("{expansion}(?:{LOG_VARIABLE}|{LOG_DIRECTORY_VARIABLE})|{log_root}|{query}"))
        .expect("a valid pattern")
});

/// Matches a real path into a directory of notes or their history.
fn build_note_reference(data_directory: &DataDirectory) -> Regex {
    let user_notes = regex::escape(&data_directory.get_user_notes_path().to_path_buf().to_string_lossy());
    let (separator, segment) = (r"[/\\]+", r"[^/\\\s]+[/\\]+");
    let home = format!(r#"(?:\.dsh|DSH_HOME[}}%]?"?){separator}memories"#);
    let in_project = format!("projects{separator}{segment}(?:history|(?:sessions{separator}{segment})?memories)");
    Regex::new(&format!(r"(?:{user_notes}|{home}|prolong{separator}(?:history|{in_project}))(?-u:\b)"))
        .expect("a valid pattern")
}

static PRIVATE_ARGUMENTS: LazyLock<Regex> = LazyLock::new(|| {
    let words = r#"(?:"[^"]*"|'[^']*'|[^"';&|\n])+"#;
    Regex::new(&format!(
        r"((?:^|[ \n;&|(]|bin/)prolong(?:\.exe)? +(?:-\S+ +(?:[^-\s]\S* +)??)*(?:redact|notes +add) +){words}"
    ))
    .expect("a valid pattern")
});

pub fn create_exclusion_rules(data_directory: &DataDirectory, program_tool: &'static str) -> ExclusionRules {
    ExclusionRules {
        memory_tool: None,
        recall_tool: "recall".into(),
        history_tools: &[
            "session_search",
            "session_trace",
            "session_event_search",
            "session_event_trace",
            "session_event_read",
        ],
        program_tool,
        note_commands: &Command::NAMES,
        notes_root: NotePath::ROOT,
        log_reference: &LOG_REFERENCE,
        private_arguments: &PRIVATE_ARGUMENTS,
        note_reference: build_note_reference(data_directory),
        slash_commands: SlashCommandRules {
            names: &SLASH_COMMANDS,
            verbs: &[
                "show",
                "history",
                "undo",
                "forget",
                "add",
                "reload",
                "import",
                "status",
                "search",
                "sessions",
                "redo",
                "detach",
                "attach",
                "redact",
                "prepare-uninstall",
            ],
            path_verbs: &["show", "history", "undo", "forget"],
        },
    }
}

#[test]
fn expanding_a_log_variable_refers_to_the_log_and_naming_one_does_not() {
    for command in [
        "grep x \"$DSH_PROLONG_LOG\"",
        "prolong --json search timeout",
        "ls ${DSH_PROLONG_DIR}",
        "Get-Content $env:DSH_PROLONG_LOG",
        "python3 -c 'open(os.environ[\"DSH_PROLONG_LOG\"])'",
        "tail /h/.dsh/prolong/projects/shop-1/sessions/s/log.txt",
    ] {
        assert!(LOG_REFERENCE.is_match(command), "{command}");
    }
    assert!(!LOG_REFERENCE.is_match("grep -r DSH_PROLONG_LOG src"));
    assert!(!LOG_REFERENCE.is_match("tail build/log.txt"));
}

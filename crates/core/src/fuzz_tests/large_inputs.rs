//! Inputs of 1 MB that repeat one part of a sample. A linear parser takes a moment, and a quadratic one never ends.

use serde_json::json;

use super::fixture::{Fixture, run_recall};
use crate::erasure::{LineSource, NoteContent};
use crate::interface::{memory_command, memory_tool};
use crate::log::format::parse_sections;
use crate::notes::{NotePath, ViewedNotes};
use crate::render::Audience;
use crate::search::error_signature::ErrorSignature;
use crate::search::shell_job::Job;
use crate::secrets;
use crate::shell::parse_script;

const INPUT_BYTES: usize = 1 << 20;

fn repeat_unit(prefix: &str, unit: &str) -> String {
    prefix.to_owned() + &unit.repeat(INPUT_BYTES / unit.len())
}

#[test]
fn a_credential_after_a_repeated_candidate_is_redacted() {
    for unit in ["a", "://a:", "\x1b[sa", "[REDACTED "] {
        // The rules take seconds for each MB in an unoptimized build.
        let text = unit.repeat(INPUT_BYTES / 8 / unit.len()) + "\n\nDB_PASSWORD=Kq7xw2!pz";
        assert!(!secrets::redact(&text).contains("Kq7xw2"), "{unit:?}");
    }
}

#[test]
fn a_long_script_or_output_gives_short_results() {
    for unit in ["$(", "\"", "a | ", "cd a && ", "<<a ", "\\\n", "Error: a/"] {
        let text = repeat_unit("make ", unit);
        assert!(!parse_script(&text).is_empty(), "{unit:?}");
        assert!(Job::parse_all(&text).iter().all(|job| job.text.len() < 256), "{unit:?}");
        assert!(ErrorSignature::from_output(&text).is_none_or(|error| error.line.len() < 512), "{unit:?}");
    }
}

#[test]
fn a_log_of_repeated_delimiters_has_no_section() {
    for unit in ["=== #", "=== #end\n", "=== #1 2026-03-02T09:30:00.000Z turn=1 user\n"] {
        assert_eq!(parse_sections(repeat_unit("", unit).as_bytes()).count(), 0, "{unit:?}");
    }
}

#[test]
fn a_repetitive_note_is_matched_against_its_own_lines() {
    let text = repeat_unit("", "Deploy on Tuesdays, never on Fridays.\n");
    let content = NoteContent::new([&text]);
    assert!(text.lines().take(1000).all(|line| content.is_stated_by(line, LineSource::Tool)));
}

#[test]
fn a_long_argument_gets_a_short_error() {
    let fixture = Fixture::create_with_home();
    let workspace = fixture.open_project();
    for unit in ["a/", "\"税 "] {
        let text = repeat_unit("", unit);
        assert!(NotePath::parse(&format!("/memories/{text}")).is_err());
        for name in ["query", "session", "file", "since", "kind", "project", "scope", &text] {
            run_recall(&workspace, &json!({ name: text }));
        }
        let mut replies = Vec::new();
        for verb in ["", "add", "show", "history", "undo", "forget", "import", "attach"] {
            replies.push(memory_command::run_command(
                &workspace,
                &format!("{verb} {text}"),
                Audience::from_locale("en"),
            ));
        }
        for verb in ["", "search", "search --project", "forget", "redact"] {
            replies.push(fixture.run_prolong_command(&format!("{verb} {text}")));
        }
        for arguments in [
            json!({ "command": text }),
            json!({ "command": "view", "path": text }),
            json!({ "command": "view", "path": "/memories/style.md", "view_range": text }),
            json!({ "command": "create", "path": "/memories/a.md", "file_text": text }),
            json!({ "command": "str_replace", "path": "/memories/style.md", "old_str": text, "new_str": "" }),
        ] {
            replies.push(memory_tool::run_call(&workspace, &ViewedNotes::default(), &arguments.to_string()));
        }
        for (index, reply) in replies.iter().enumerate() {
            assert!(reply.is_error && reply.text.len() < 4096, "{unit:?}, reply {index}: {:.300}", reply.text);
        }
    }
}

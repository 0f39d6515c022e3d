//! Tool arguments, queries and slash-command input.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use super::fixture::{Fixture, list_files, run_recall};
use super::mutation::{generate_mutations, generate_text, mutate_bytes, mutate_json};
use crate::interface::{memory_command, memory_tool};
use crate::notes::{DecodedNote, ViewedNotes};
use crate::render::Audience;

const QUERIES: &[&str] = &["\"npm test\" ECONNRESET -redis 127.0.0.1:6390", "checkout_tests 结账测试 src/a.rs OR fix*"];
const MEMORY_INPUTS: &[&str] = &[
    "add --force \"/memories/repo/a b.md\" Use tabs",
    "add /memories/a b.md 用制表符",
    "show 'repo/testing/redis.md'",
    "history style.md",
    "undo /memories/style.md",
    "forget repo/testing --yes",
    "attach \"shop\"",
];
const PROLONG_INPUTS: &[&str] = &[
    "status",
    "search --project shop \"npm test\" 结账",
    "sessions --all-projects",
    "forget session-fork",
    "redact redis-server",
];
const IMPORTED_NOTE: &str = "\u{feff}---\r\nname: a\r\ndescription: >\r\n  Use tabs\r\n---\r\n# 制表符\r\n- b\r\n";

fn list_words(bytes: &[u8]) -> Vec<String> {
    DecodedNote::decode(bytes).unwrap().text.split_whitespace().map(String::from).collect()
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(12))]

    #[test]
    fn recall_answers_any_arguments(
        queries in prop::collection::vec(generate_text(QUERIES), 8),
        edits in prop::collection::vec((any::<Index>(), generate_mutations()), 8),
    ) {
        let fixture = Fixture::create_with_home();
        let workspace = fixture.open_project();
        for (query, (index, mutations)) in queries.iter().zip(edits) {
            run_recall(&workspace, &json!({ "query": query }));
            for mut arguments in [
                json!({ "session": "session-main", "line_range": [3, 20] }),
                json!({ "query": "tests", "since": "2026-01-01", "kind": "user", "limit": 3 }),
                json!({ "file": "src/a.rs", "until": "1d", "project": "shop" }),
            ] {
                mutate_json(&mut arguments, index, &mutations);
                run_recall(&workspace, &arguments);
            }
        }
    }

    #[test]
    fn log_commands_answer_any_input_and_change_no_note(inputs in prop::collection::vec(generate_text(PROLONG_INPUTS), 4)) {
        let fixture = Fixture::create_with_home();
        let read_notes = || Vec::from_iter(list_files(&fixture.get_path("home/memories")).iter().map(|path| std::fs::read(path).unwrap()));
        let expected = read_notes();
        for input in inputs {
            let reply = fixture.run_prolong_command(&input);
            prop_assert!(!reply.text.is_empty() && !reply.text.contains('\x1b'), "{:?}", reply.text);
        }
        prop_assert_eq!(read_notes(), expected);
    }

    #[test]
    fn an_import_copies_a_text_whole_or_not_at_all(
        name in generate_text(&["docs/a b.md"]),
        suffix in generate_text(&["/docs\""]),
        mutations in generate_mutations(),
    ) {
        // Both paths must stay in the fixture.
        prop_assume!(!suffix.contains("..") && !name.contains("..") && !name.starts_with('/'));
        let fixture = Fixture::create_with_home();
        let bytes = mutate_bytes(IMPORTED_NOTE.as_bytes(), &mutations);
        let source = fixture.write_file("source/docs/b.md", &bytes).parent().unwrap().with_file_name("");
        // The file system may reject the name.
        let _ = std::fs::write(source.join(name), &bytes);
        let existing_files = list_files(&fixture.get_path("home/memories"));
        for suffix in [&suffix, "\""] {
            let input = format!("import --user \"{}{suffix}", source.display());
            let reply = memory_command::run_command(&fixture.open_project(), &input, Audience::from_locale("en"));
            prop_assert!(!reply.text.is_empty() && !reply.text.contains('\x1b'), "{:?}", reply.text);
        }
        for path in list_files(&fixture.get_path("home/memories")) {
            if !existing_files.contains(&path) {
                prop_assert_eq!(list_words(&std::fs::read(path).unwrap()), list_words(&bytes));
            }
        }
    }

    #[test]
    fn note_commands_write_only_in_the_home(
        inputs in prop::collection::vec(generate_text(MEMORY_INPUTS), 8),
        edits in prop::collection::vec((any::<Index>(), generate_mutations()), 8),
    ) {
        let fixture = Fixture::create_with_home();
        let workspace = fixture.open_project();
        for (input, (index, mutations)) in inputs.iter().zip(edits) {
            let reply = memory_command::run_command(&workspace, input, Audience::from_locale("zh"));
            prop_assert!(!reply.text.is_empty() && !reply.text.contains('\x1b'), "{:?}", reply.text);
            for mut arguments in [
                json!({ "command": "create", "path": "/memories/a.md", "file_text": "---\ndescription: >\n  a\n---\n# b\nc" }),
                json!({ "command": "insert", "path": "/memories/a.md", "insert_line": 1, "insert_text": "d" }),
                json!({ "command": "view", "path": "/memories/a.md", "view_range": [1, 2] }),
            ] {
                mutate_json(&mut arguments, index, &mutations);
                let reply = memory_tool::run_call(&workspace, &ViewedNotes::default(), &arguments.to_string());
                prop_assert!(!reply.text.is_empty());
            }
        }
        prop_assert_eq!(list_files(&fixture.get_path("")), list_files(&fixture.get_path("home")));
    }
}

#[test]
fn an_error_quotes_no_escape_sequence() {
    let fixture = Fixture::create_with_home();
    for input in ["import /absent/\x1b[2J", "attach \x1b[2J"] {
        let reply = memory_command::run_command(&fixture.open_project(), input, Audience::from_locale("en"));
        assert!(reply.is_error && reply.text.contains("\u{fffd}[2J"), "{:?}", reply.text);
    }
}

use proptest::prelude::*;

use super::*;
use crate::log::tombstone::write_tombstone;

fn create_conversation() -> Vec<Value> {
    vec![
        create_request("fix the 税"),
        create_reply("Looking."),
        create_tool_use("Bash", json!({ "command": "make" })),
        create_tool_result("Exit code 2\nundefined: rate", true),
        create_reply("Done."),
        create_request("thanks"),
    ]
}

fn import_bytes(bytes: impl AsRef<[u8]>) -> (HistoryImportReport, Vec<String>) {
    let fixture = Fixture::new();
    fixture.write_file("main.jsonl", bytes);
    (fixture.import_history(Agent::ClaudeCode), fixture.list_events("main"))
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(24))]

    #[test]
    fn a_growing_transcript_adds_each_event_once(cuts: [prop::sample::Index; 3]) {
        let text = encode_records(&create_conversation());
        let fixture = Fixture::new();
        let mut lengths = cuts.map(|cut| cut.index(text.len()));
        lengths.sort_unstable();
        for length in lengths.into_iter().chain([text.len()]) {
            fixture.write_file("main.jsonl", &text.as_bytes()[..length]);
            prop_assert!(fixture.import_history(Agent::ClaudeCode).damaged.is_empty());
        }
        // An import that stops at a reply ends the turn there.
        let [actual, expected] = [fixture.list_events("main"), import_bytes(&text).1]
            .map(|events| events.into_iter().filter(|event| event != "turn-end|").collect::<Vec<_>>());
        prop_assert_eq!(actual, expected);
    }

    #[test]
    fn a_damaged_line_costs_only_itself(line_index in 1..5usize, cut: prop::sample::Index, noise: Vec<u8>) {
        let text = encode_records(&create_conversation());
        let mut lines: Vec<_> = text.lines().map(|line| line.as_bytes().to_vec()).collect();
        let mut damaged_line = lines[line_index][..1 + cut.index(20)].to_vec();
        damaged_line.extend(noise.into_iter().filter(|&byte| byte != b'\n'));
        lines.insert(line_index, damaged_line);
        let (report, events) = import_bytes(lines.join(&b'\n'));
        prop_assert_eq!((report.damaged[0].line_count, report.damaged[0].first_line_number), (1, line_index + 1));
        prop_assert_eq!(events, import_bytes(&text).1);
    }
}

#[test]
fn encodings_line_endings_and_unknown_records_change_nothing() {
    let text = encode_records(&create_conversation());
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let unknown_record = json!({ "type": "future", "message": 7, "cwd": [] });
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n\r\n"),
        text.trim_end().into(),
        format!("{unknown_record}\n{text}"),
    ];
    let expected = import_bytes(&text).1;
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        let (report, events) = import_bytes(bytes);
        assert_eq!((report.damaged.len(), &events), (0, &expected));
    }
    assert_eq!(import_bytes(text.replace('税', r"\ud83e")).1[0], "user| fix the \u{fffd}");
}

#[test]
fn a_dry_run_has_the_counts_of_the_import_and_writes_nothing() {
    let fixture = Fixture::new();
    fixture.write_transcript("a/main.jsonl", &create_conversation());
    fixture.write_transcript("b/main.jsonl", &create_conversation()[..2]);
    let command = merge_fields(create_request("<command-name>/clear</command-name>"), json!({ "sessionId": "idle" }));
    fixture.write_transcript("idle.jsonl", &[command]);
    let mut preview = fixture.run_import(Agent::ClaudeCode, WriteMode::DryRun).report;
    assert!(!fixture.source.with_file_name("home").exists());
    preview.is_dry_run = false;
    let report = fixture.import_history(Agent::ClaudeCode);
    assert_eq!(json!(preview), json!(report));
    assert_eq!((report.transcript_count, report.imported_count, report.event_count), (3, 1, 7));

    let repeated = fixture.import_history(Agent::ClaudeCode);
    assert_eq!((repeated.imported_count, repeated.unchanged_count, repeated.event_count), (0, 1, 0));
    assert_eq!(list_skip_reasons(&repeated), [SkipReason::Empty, SkipReason::Duplicate]);
}

#[test]
fn a_partially_appended_section_is_completed_and_an_edit_is_kept() {
    let fixture = Fixture::new();
    fixture.write_transcript("main.jsonl", &create_conversation()[..4]);
    fixture.import_history(Agent::ClaudeCode);
    let log = fixture.read_log("main").replace("Looking.", "[masked]");
    std::fs::write(fixture.find_log_path("main").unwrap(), &log[..log.len() - 12]).unwrap();
    fixture.write_transcript("main.jsonl", &create_conversation());
    assert_eq!(fixture.import_history(Agent::ClaudeCode).updated_count, 1);
    let mut expected = import_bytes(encode_records(&create_conversation())).1;
    expected[1] = "assistant| [masked]".into();
    assert_eq!(fixture.list_events("main"), expected);
}

#[test]
fn a_forgotten_session_stays_forgotten_with_its_subagents() {
    let fixture = Fixture::new();
    write_tombstone(&fixture.data_directory, &SessionKey::from_id("main")).unwrap();
    fixture.write_transcript("main.jsonl", &create_conversation());
    let subagent = merge_fields(create_request("task"), json!({ "isSidechain": true, "agentId": "a1" }));
    fixture.write_transcript("main/subagents/agent-a1.jsonl", &[subagent]);
    assert_eq!(list_skip_reasons(&fixture.import_history(Agent::ClaudeCode)), [SkipReason::Forgotten; 2]);
    assert!(fixture.data_directory.list_projects().unwrap().is_empty());
}

#[test]
fn a_log_whose_directory_was_deleted_is_not_written_again() {
    let fixture = Fixture::new();
    fixture.write_transcript("main.jsonl", &create_conversation());
    fixture.import_history(Agent::ClaudeCode);
    std::fs::remove_dir_all(fixture.find_log_path("main").unwrap().parent().unwrap()).unwrap();
    assert_eq!(list_skip_reasons(&fixture.import_history(Agent::ClaudeCode)), [SkipReason::Forgotten]);
}

#[test]
fn retention_and_the_log_window_apply() {
    let mut fixture = Fixture::new();
    fixture.write_transcript("main.jsonl", &create_conversation());
    fixture.config = LogConfig::parse(r#"{"retainDays": 90}"#).unwrap();
    for _ in 0..2 {
        assert_eq!(list_skip_reasons(&fixture.import_history(Agent::ClaudeCode)), [SkipReason::Expired]);
    }
    assert_eq!(fixture.find_log_path("main"), None);
    fixture.config = LogConfig::parse(r#"{"logWindow": 2}"#).unwrap();
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(fixture.list_events("main"), ["turn-end|", "user| thanks"]);
}

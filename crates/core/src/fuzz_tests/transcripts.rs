//! Transcripts of Claude Code and Codex.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::fixture::{Fixture, list_files};
use super::mutation::{generate_mutations, mutate_bytes, mutate_json};
use crate::import::{Agent, WriteMode};
use crate::log::format::{END_LINE, parse_sections};
use crate::service::agent_import::{HistoryImportRequest, import_agent_history};

const TIME: &str = "2026-03-02T09:30:00.000Z";

fn create_claude_records() -> Value {
    let create_record = |role: &str, content: Value| {
        let message = json!({ "role": role, "content": content });
        json!({ "type": role, "timestamp": TIME, "sessionId": "main", "cwd": "/deleted/shop", "message": message })
    };
    let create_call = |name: &str, input: Value| {
        create_record("assistant", json!([{ "type": "tool_use", "id": "t", "name": name, "input": input }]))
    };
    let result =
        json!({ "type": "tool_result", "tool_use_id": "t", "content": "Exit code 2\nno rate", "is_error": true });
    json!([
        create_record("user", json!("<system-reminder>a</system-reminder>fix the 税")),
        create_record("user", json!("<command-name>/review</command-name><command-args>a</command-args>")),
        create_call("Bash", json!({ "command": "cat .env && make" })),
        create_record("user", json!([result])),
        create_call("Edit", json!({ "file_path": "a.rs", "old_string": "a", "new_string": "b" })),
        create_call("TodoWrite", json!({ "todos": [{ "content": "test", "status": "pending" }] })),
        create_record("assistant", json!([{ "type": "text", "text": "Done." }])),
    ])
}

fn create_codex_records() -> Value {
    let create_record = |kind: &str, payload: Value| json!({ "type": kind, "timestamp": TIME, "payload": payload });
    let create_item = |payload: Value| create_record("response_item", payload);
    let request = "# Context from my IDE setup:\n\n## My request for Codex:\nfix the 税";
    let output = "Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nno rate";
    let patch = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n@@\n-a\n+b\n*** End Patch";
    json!([
        create_record("session_meta", json!({ "id": "019d0002-0000-7000-8000-000000000001", "cwd": "/deleted/shop" })),
        create_record(
            "event_msg",
            json!({ "type": "task_started", "turn_id": "019d0003-0000-7000-8000-000000000001" })
        ),
        create_item(
            json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": request }] })
        ),
        create_item(
            json!({ "type": "function_call", "call_id": "a", "name": "exec_command", "arguments": r#"{"cmd":"make"}"# })
        ),
        create_item(json!({ "type": "function_call_output", "call_id": "a", "output": output })),
        create_item(json!({ "type": "custom_tool_call", "call_id": "b", "name": "apply_patch", "input": patch })),
        create_record("event_msg", json!({ "type": "task_complete" })),
    ])
}

fn encode_records(records: &Value) -> Vec<u8> {
    records.as_array().unwrap().iter().flat_map(|record| format!("{record}\n").into_bytes()).collect()
}

/// Imports `transcript` twice, and returns the number of imported events.
fn check_import(agent: Agent, transcript: &[u8]) -> usize {
    let fixture = Fixture::create_empty();
    let source = Some(fixture.write_file("source/rollout-main.jsonl", transcript));
    let request = HistoryImportRequest { agent, source, mode: WriteMode::Write };
    let run_import = || import_agent_history(&fixture.open_workspace(), &request, &|_| {}).unwrap();
    let report = run_import();
    assert_eq!(run_import().event_count, 0);
    for path in list_files(&fixture.get_path("home")).iter().filter(|path| path.ends_with("log.txt")) {
        let log = std::fs::read_to_string(path).unwrap();
        assert_eq!(parse_sections(log.as_bytes()).count(), log.matches(&format!("\n{END_LINE}")).count(), "{log}");
    }
    report.event_count
}

#[test]
fn the_samples_are_valid() {
    assert!(check_import(Agent::ClaudeCode, &encode_records(&create_claude_records())) >= 6);
    assert!(check_import(Agent::Codex, &encode_records(&create_codex_records())) >= 4);
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(12))]

    #[test]
    fn a_damaged_transcript_is_imported_once_as_a_valid_log(field: Index, mutations in generate_mutations()) {
        for (agent, mut records) in [(Agent::ClaudeCode, create_claude_records()), (Agent::Codex, create_codex_records())] {
            check_import(agent, &mutate_bytes(&encode_records(&records), &mutations));
            mutate_json(&mut records, field, &mutations);
            check_import(agent, &encode_records(&records));
        }
    }
}

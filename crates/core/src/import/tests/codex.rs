use super::*;

const PARENT_ID: &str = "019d0000-0000-7000-8000-000000000001";
const SESSION_ID: &str = "019d0002-0000-7000-8000-000000000001";
const TRANSCRIPT_PATH: &str = "sessions/2023/11/14/rollout-session.jsonl";

fn create_metadata(id: &str, fields: Value) -> Value {
    let payload = json!({ "id": id, "cwd": "/deleted/shop", "source": "cli", "git": { "branch": "tax" } });
    json!({ "type": "session_meta", "payload": merge_fields(payload, fields) })
}

fn create_item(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

fn create_event(payload: Value) -> Value {
    json!({ "type": "event_msg", "payload": payload })
}

fn create_message(role: &str, texts: &[&str]) -> Value {
    let content: Vec<_> = texts.iter().map(|text| json!({ "type": "input_text", "text": text })).collect();
    create_item(json!({ "type": "message", "role": role, "content": content }))
}

fn create_call(call_id: &str, name: &str, arguments: Value) -> Value {
    create_item(
        json!({ "type": "function_call", "call_id": call_id, "name": name, "arguments": arguments.to_string() }),
    )
}

fn create_output(call_id: &str, output: &str) -> Value {
    create_item(json!({ "type": "function_call_output", "call_id": call_id, "output": output }))
}

fn create_process_output(call_id: &str, state: &str, output: &str) -> Value {
    let header = format!("Chunk ID: 1\nWall time: 1 seconds\nProcess {state}\nOriginal token count: 3\nOutput:\n");
    create_output(call_id, &(header + output))
}

fn create_turn_start(turn_id: &str) -> Value {
    create_event(json!({ "type": "task_started", "turn_id": turn_id }))
}

fn convert_records(records: &[Value]) -> Vec<String> {
    let fixture = Fixture::new();
    fixture.write_transcript(TRANSCRIPT_PATH, &[&[create_metadata(SESSION_ID, json!({}))], records].concat());
    assert!(fixture.import_history(Agent::Codex).damaged.is_empty());
    fixture.list_events(SESSION_ID)
}

#[test]
fn each_message_is_logged_once_without_injected_text() {
    let events = convert_records(&[
        create_message("developer", &["<permissions instructions>"]),
        create_message("user", &["# AGENTS.md instructions for /shop", "<environment_context></environment_context>"]),
        create_message("user", &["# Context from my IDE setup:\n\n## My request for Codex:\nfix the tax"]),
        create_event(json!({ "type": "user_message", "message": "fix the tax" })),
        json!({ "type": "turn_context", "payload": { "summary": "auto" } }),
        create_item(json!({ "type": "agent_message", "content": { "type": "input_text", "text": "Reviewed." } })),
        create_message("assistant", &["Done."]),
        create_event(json!({ "type": "task_complete" })),
        json!({ "type": "compacted", "payload": { "message": "", "replacement_history": [] } }),
    ]);
    assert_eq!(events, ["user| fix the tax", "notice| Reviewed.", "assistant| Done.", "turn-end|"]);
}

#[test]
fn exit_codes_come_from_the_header_alone() {
    let events = convert_records(&[
        create_call("a", "exec_command", json!({ "cmd": "cat out", "workdir": "/deleted/shop" })),
        create_process_output("a", "exited with code 0", "Process exited with code 3\nOutput:\n"),
        create_call("b", "shell", json!({ "command": ["bash", "-lc", "make"] })),
        create_output("b", r#"{"output":"no rule","metadata":{"exit_code":2}}"#),
        create_call("c", "shell_command", json!({ "command": "false" })),
        create_output("c", "Exit code: 1\nWall time: 0 seconds\nOutput:\n"),
    ]);
    let expected = [
        "call tool=bash| command: cat out",
        "result tool=bash exit=0| Process exited with code 3\nOutput:",
        "call tool=bash| command: make",
        "result tool=bash exit=2| no rule",
        "call tool=bash| command: false",
        "result tool=bash exit=1|",
    ];
    assert_eq!(events, expected);
}

#[test]
fn the_polls_of_a_long_command_become_one_result() {
    let events = convert_records(&[
        create_call("a", "exec_command", json!({ "cmd": "go test" })),
        create_process_output("a", "running with session ID 7", "FAIL TestTax\n"),
        create_call("b", "exec_command", json!({ "cmd": "serve" })),
        create_process_output("b", "running with session ID 8", "listening"),
        create_call("c", "write_stdin", json!({ "session_id": 7 })),
        create_process_output("c", "exited with code 1", "1 failed"),
    ]);
    assert_eq!(events[2..], ["result tool=bash exit=1| FAIL TestTax\n1 failed", "result tool=bash| listening"]);
}

#[test]
fn patches_and_plans_become_file_changes_and_todos() {
    let apply_patch = |call_id: &str, body: &str| {
        let input = format!("*** Begin Patch\n{body}\n*** End Patch");
        create_item(json!({ "type": "custom_tool_call", "call_id": call_id, "name": "apply_patch", "input": input }))
    };
    let events = convert_records(&[
        apply_patch("a", "*** Add File: a.go\n+package a\n*** Update File: .env\n+DB=opensesame"),
        create_output("a", r#"{"output":"Success.","metadata":{"exit_code":0}}"#),
        apply_patch("b", "*** Update File: b.go\n-old"),
        create_output("b", "apply_patch verification failed: no such lines"),
        create_call("c", "update_plan", json!({ "plan": [{ "step": "Test", "status": "pending" }] })),
        create_output("c", "Plan updated"),
    ]);
    assert_eq!(events[0], "call tool=write| file_path: a.go\ncontent: package a");
    assert_eq!(events[1], "call tool=edit about=secret-file| file_path: .env");
    let expected = [
        "call tool=edit| file_path: b.go\npatch: -old",
        "result tool=edit error=failed| apply_patch verification failed: no such lines",
        "todos| [pending] Test",
    ];
    assert_eq!(events[4..], expected);
}

#[test]
fn a_forked_subagent_logs_only_its_own_turns() {
    let fixture = Fixture::new();
    let parent = [
        create_metadata(PARENT_ID, json!({})),
        create_turn_start("019d0001-0000-7000-8000-000000000001"),
        create_message("user", &["parent request"]),
    ];
    let source = json!({ "source": { "subagent": { "thread_spawn": { "parent_thread_id": PARENT_ID } } } });
    let own_turn = [create_turn_start("019d0003-0000-7000-8000-000000000001"), create_message("user", &["own task"])];
    let mut fork = [&[create_metadata(SESSION_ID, source)], &parent[..], &own_turn].concat();
    for record in &mut fork {
        record["timestamp"] = "2023-11-15T00:00:00Z".into();
    }
    fixture.write_transcript("archived_sessions/rollout-parent.jsonl", &parent);
    fixture.write_transcript(TRANSCRIPT_PATH, &fork);
    fixture.write_file("session_index.jsonl", json!({ "id": PARENT_ID, "thread_name": "Tax" }).to_string());
    assert_eq!(fixture.import_history(Agent::Codex).imported_subagent_count, 1);
    assert_eq!(fixture.list_events(PARENT_ID), ["title| Tax", "user| parent request"]);
    assert_eq!(fixture.list_events(SESSION_ID), ["user| own task"]);
}

#[test]
fn a_copy_of_a_claude_code_session_is_imported_once() {
    let fixture = Fixture::new();
    let original_path = fixture.write_transcript("projects/-shop/main.jsonl", &[create_request("fix the tax")]);
    let imports = json!({ "records": [{ "imported_thread_id": SESSION_ID, "source_path": original_path }] });
    fixture.write_file("external_agent_session_imports.json", imports.to_string());
    let mut copy = vec![create_metadata(SESSION_ID, json!({})), create_message("user", &["fix the tax"])];
    fixture.write_transcript(TRANSCRIPT_PATH, &copy);
    assert_eq!(list_skip_reasons(&fixture.import_history(Agent::Codex)), [SkipReason::CopyOfClaudeCode]);
    assert_eq!(fixture.import_history(Agent::ClaudeCode).imported_count, 1);

    std::fs::remove_file(original_path).unwrap();
    copy.extend([create_turn_start("019d0003-0000-7000-8000-000000000001"), create_message("user", &["continue"])]);
    fixture.write_transcript(TRANSCRIPT_PATH, &copy);
    fixture.import_history(Agent::Codex);
    assert_eq!(fixture.list_events(SESSION_ID), ["user| continue"]);
}

#[test]
fn bare_items_in_a_compressed_file_are_read() {
    let environment = "<environment_context><cwd>/deleted/old</cwd></environment_context>";
    let [environment, request] = [environment, "hello"].map(|text| create_message("user", &[text])["payload"].take());
    let text = encode_records(&[json!({ "id": SESSION_ID }), json!({ "record_type": "state" }), environment, request]);
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    let fixture = Fixture::new();
    fixture.write_file("sessions/rollout-old.jsonl.zst", ruzstd::encoding::compress_to_vec(text.as_bytes(), level));
    fixture.import_history(Agent::Codex);
    assert_eq!(fixture.list_events(SESSION_ID), ["user| hello"]);
    assert!(fixture.read_log(SESSION_ID).contains("\nDirectory /deleted/old\n"));
}

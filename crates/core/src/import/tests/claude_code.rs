use super::*;

fn convert_records(records: &[Value]) -> Vec<String> {
    let fixture = Fixture::new();
    fixture.write_transcript("projects/-shop/main.jsonl", records);
    assert!(fixture.import_history(Agent::ClaudeCode).damaged.is_empty());
    fixture.list_events("main")
}

#[test]
fn a_session_keeps_its_times_title_branch_and_agent() {
    let fixture = Fixture::new();
    let records = [
        json!({ "type": "custom-title", "customTitle": "Tax rounding" }),
        create_request("fix the tax"),
        json!({ "type": "ai-title", "aiTitle": "Generated" }),
        create_reply("Done."),
    ];
    fixture.write_transcript("projects/-shop/main.jsonl", &records);
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(
        fixture.list_events("main"),
        ["title| Tax rounding", "user| fix the tax", "assistant| Done.", "turn-end|"]
    );
    let log = fixture.read_log("main");
    for expected in ["\nAgent claude-code\n", "\nBranch tax\n", " 2023-11-14T22:13:21.000Z turn=1 user\n"] {
        assert!(log.contains(expected), "{log}");
    }
}

#[test]
fn results_have_their_outcome() {
    let run_shell = |command: &str| create_tool_use("Bash", json!({ "command": command }));
    let events = convert_records(&[
        run_shell("make"),
        create_tool_result("Exit code 2\nundefined: rate", true),
        run_shell("cat build.log"),
        create_tool_result("Exit code 3\n[exit code: 3]", false),
        run_shell("rm -r dist"),
        create_tool_result("The user doesn't want to proceed with this tool use.", true),
        create_tool_use("Edit", json!({ "file_path": "tax.go" })),
        create_tool_result("<tool_use_error>String not found</tool_use_error>", true),
    ]);
    let expected = [
        "call tool=bash| command: make",
        "result tool=bash exit=2| undefined: rate",
        "call tool=bash| command: cat build.log",
        "result tool=bash exit=0| Exit code 3\n[exit code: 3]",
        "call tool=bash| command: rm -r dist",
        "result tool=bash error=denied| The user doesn't want to proceed with this tool use.",
        "call tool=edit| file_path: tax.go",
        "result tool=edit error=failed| String not found",
    ];
    assert_eq!(events, expected);
}

#[test]
fn a_result_that_precedes_its_call_is_paired_with_it() {
    let events = convert_records(&[
        create_tool_result("1\tDB=opensesame", false),
        create_tool_use("Read", json!({ "file_path": ".env" })),
        create_tool_result("its call is lost", false),
    ]);
    assert!(events[1].starts_with("result tool=read about=secret-file|") && !events[1].contains("opensesame"));
    assert_eq!(events[2], "result| its call is lost");
}

#[test]
fn injected_text_is_not_the_users() {
    let queue_command = |mode: &str, prompt: &str| json!({ "type": "attachment", "attachment": { "type": "queued_command", "commandMode": mode, "prompt": prompt } });
    let events = convert_records(&[
        merge_fields(create_request("A skill's body"), json!({ "isMeta": true })),
        create_request(
            "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>tax</command-args>",
        ),
        create_request("<local-command-stdout>ok</local-command-stdout>"),
        create_request("<ide_opened_file>a.go</ide_opened_file>\nwhy?<system-reminder>\nhidden\n</system-reminder>"),
        json!({ "type": "attachment", "attachment": { "type": "hook_additional_context", "content": ["recalled"] } }),
        queue_command("prompt", "and add a test"),
        queue_command("task-notification", "<task-notification>done</task-notification>"),
        merge_fields(create_reply("API Error: 500"), json!({ "isApiErrorMessage": true })),
        create_request("[Request interrupted by user]"),
        merge_fields(create_request("Earlier work"), json!({ "isCompactSummary": true })),
        create_request("Implement the following plan: round"),
    ]);
    let expected = [
        "command| /review tax",
        "user| why?",
        "user| and add a test",
        "notice| <task-notification>done</task-notification>",
        "turn-end error=aborted|",
        "summary| Earlier work",
        "notice| Implement the following plan: round",
    ];
    assert_eq!(events, expected);
}

#[test]
fn task_calls_become_todo_lists() {
    let events = convert_records(&[
        create_request("plan"),
        create_tool_use("TodoWrite", json!({ "todos": [{ "content": "Round", "status": "pending" }] })),
        create_tool_result("ok", false),
        create_tool_use("TaskCreate", json!({ "subject": "Test" })),
        create_tool_result("Task #7 created successfully: Test", false),
        create_tool_use("TaskUpdate", json!({ "taskId": "7", "status": "completed" })),
        create_tool_result("Updated task #7 status", false),
    ]);
    assert_eq!(events[1..], ["todos| [pending] Round", "todos| [pending] Test", "todos| [completed] Test"]);
}

#[test]
fn credentials_secret_files_and_recall_results_stay_out_of_the_log() {
    let key = format!("sk-{}", "0a1b2c3d4e5f6789".repeat(2));
    let log = convert_records(&[
        create_request(&format!("use {key}")),
        create_tool_use("Read", json!({ "file_path": "/deleted/shop/.env" })),
        create_tool_result("1\tDB=opensesame", false),
        create_tool_use("mcp__prolong__recall", json!({ "query": "port" })),
        create_tool_result("an earlier hit", false),
    ])
    .join("\n");
    assert!(log.contains("use [REDACTED "), "{log}");
    for text in [&key, "opensesame", "an earlier hit"] {
        assert!(!log.contains(text), "{log}");
    }
}

#[test]
fn a_persisted_output_is_read_only_from_the_session_directory() {
    let fixture = Fixture::new();
    fixture.write_file("projects/-shop/main/tool-results/b1.txt", "the whole output");
    let other_path = fixture.write_file("other.txt", "unrelated");
    let mut records = Vec::new();
    for path in ["/moved/main/tool-results/b1.txt", other_path.to_str().unwrap()] {
        records.push(create_tool_use("Bash", json!({ "command": "make" })));
        records.push(create_tool_result(&format!("<persisted-output>\nFull output saved to: {path}\n"), false));
    }
    fixture.write_transcript("projects/-shop/main.jsonl", &records);
    fixture.import_history(Agent::ClaudeCode);
    let events = fixture.list_events("main");
    assert_eq!(events[1], "result tool=bash exit=0| the whole output");
    assert!(events[3].starts_with("result tool=bash exit=0| <persisted-output>"));
}

#[test]
fn subagents_are_imported_at_any_depth_into_the_project_of_their_parent() {
    let fixture = Fixture::new();
    fixture.write_transcript("projects/-shop/main.jsonl", &[create_request("delegate")]);
    for (id, directory) in [("a1", ""), ("a2", "main/subagents/"), ("a3", "main/subagents/workflows/run-1/")] {
        let fields = json!({ "isSidechain": true, "agentId": id, "cwd": "/elsewhere" });
        let path = format!("projects/-shop/{directory}agent-{id}.jsonl");
        fixture.write_transcript(&path, &[merge_fields(create_request(id), fields)]);
    }
    let BatchResult { report, projects, .. } = fixture.run_import(Agent::ClaudeCode, WriteMode::Write);
    assert_eq!((report.imported_count, report.imported_subagent_count, projects.len()), (4, 3, 1));
    assert!(fixture.read_log("agent-a3").contains("\nSubagent of main,"));
    assert_eq!(fixture.list_events("agent-a3"), ["user| a3"]);
}

#[test]
fn a_branch_repeats_its_parent_only_if_the_parent_is_gone() {
    let copied = json!({ "sessionId": "branch", "forkedFrom": { "sessionId": "main" } });
    let branch = [
        merge_fields(create_request("first"), copied),
        merge_fields(create_request("second"), json!({ "sessionId": "branch" })),
    ];
    let fixture = Fixture::new();
    fixture.write_transcript("branch.jsonl", &branch);
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(fixture.list_events("branch"), ["user| first", "turn-end|", "user| second"]);

    let fixture = Fixture::new();
    fixture.write_transcript("branch.jsonl", &branch);
    fixture.write_transcript("main.jsonl", &[create_request("first")]);
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(fixture.list_events("branch"), ["user| second"]);
}

#[test]
fn a_copy_that_does_not_name_its_original_logs_only_its_own_records() {
    let fixture = Fixture::new();
    let write_session = |id: &str, requests: &[&str]| {
        let create_record = |text: &&str| merge_fields(create_request(text), json!({ "sessionId": id, "uuid": text }));
        fixture.write_transcript(&format!("{id}.jsonl"), &Vec::from_iter(requests.iter().map(create_record)));
    };
    let list_requests = |id| {
        let events = fixture.list_events(id);
        Vec::from_iter(events.iter().filter_map(|event| event.strip_prefix("user| ").map(String::from)))
    };
    write_session("a", &["one", "two"]);
    write_session("b", &["one", "two", "three"]);
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(fixture.list_events("b"), ["user| three"]);

    write_session("c", &["one", "two", "three", "four"]);
    fixture.import_history(Agent::ClaudeCode);
    assert!(fixture.read_log("c").contains("Fork of b"), "{}", fixture.read_log("c"));
    write_session("a", &["one", "two", "five"]);
    write_session("b", &["one", "two", "three", "six"]);
    fixture.import_history(Agent::ClaudeCode);
    assert_eq!(["a", "b", "c"].map(list_requests), [vec!["one", "two", "five"], vec!["three", "six"], vec!["four"]]);
}

#[test]
fn notes_find_their_project_with_and_without_transcripts() {
    let fixture = Fixture::new();
    let existing = fixture.write_file("work/my-app.v2/README", "").parent().unwrap().to_owned();
    fixture.write_transcript("projects/-deleted-shop/main.jsonl", &[create_request("hello")]);
    for slug in ["-deleted-shop", "-no-such-directory", &encode_slug(&existing)] {
        fixture.write_file(&format!("projects/{slug}/memory/MEMORY.md"), "A note.");
    }
    let note_directories = fixture.run_import(Agent::ClaudeCode, WriteMode::Write).note_directories;
    let mut actual: Vec<_> = note_directories.into_iter().map(|directory| directory.working_directory).collect();
    let mut expected = [None, Some("/deleted/shop".into()), Some(existing)];
    actual.sort();
    expected.sort();
    assert_eq!(actual, expected);
}

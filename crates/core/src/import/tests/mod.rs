mod claude_code;
mod codex;
mod incremental;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::config::LogConfig;
use crate::log::format::{parse_sections, unescape_text};
use crate::project::{DataDirectory, SessionKey, find_session_project};
use crate::task::CancellationToken;

struct Fixture {
    _directory: TempDir,
    source: PathBuf,
    data_directory: DataDirectory,
    config: LogConfig,
}

impl Fixture {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let data_directory = DataDirectory::new(directory.path().join("home"), None);
        let source = directory.path().join("source");
        Self { _directory: directory, source, data_directory, config: LogConfig::default() }
    }

    fn write_file(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.source.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn write_transcript(&self, path: &str, records: &[Value]) -> PathBuf {
        self.write_file(path, encode_records(records))
    }

    fn run_import(&self, agent: Agent, mode: WriteMode) -> BatchResult {
        let context = ImportContext {
            agent,
            data_directory: &self.data_directory,
            config: &self.config,
            rules: &crate::service::agent_import::create_import_rules(&self.data_directory),
            mode,
            accepts_directory: &|_| true,
            cancellation: &CancellationToken::default(),
        };
        let mut manifest = Manifest::read(&self.data_directory, agent).unwrap();
        let result = import_transcripts(&context, &self.source, &mut manifest, &|_| {}).unwrap();
        if mode == WriteMode::Write {
            manifest.write(&self.data_directory, agent).unwrap();
        }
        result
    }

    fn import_history(&self, agent: Agent) -> HistoryImportReport {
        self.run_import(agent, WriteMode::Write).report
    }

    fn find_log_path(&self, session_id: &str) -> Option<PathBuf> {
        let session = SessionKey::from_id(session_id);
        let project = find_session_project(&self.data_directory, &session).unwrap()?;
        Some(project.get_sessions_path().join(session).to_path_buf().join("log.txt"))
    }

    fn read_log(&self, session_id: &str) -> String {
        std::fs::read_to_string(self.find_log_path(session_id).unwrap()).unwrap()
    }

    /// Each event as `kind fields| text`, without the numbers.
    fn list_events(&self, session_id: &str) -> Vec<String> {
        let log = self.read_log(session_id);
        let mut events = Vec::new();
        for section in parse_sections(log.as_bytes()).skip(1) {
            let mut event = section.header.kind.to_owned();
            for name in ["tool", "exit", "error", "about"] {
                if let Some(value) = section.header.fields.get_value(name) {
                    event += &format!(" {name}={value}");
                }
            }
            events.push(format!("{event}| {}", unescape_text(&log.as_bytes()[section.body])).trim_end().to_owned());
        }
        events
    }
}

/// Gives each record without a time one that is a second later than the previous record's.
fn encode_records(records: &[Value]) -> String {
    let mut text = String::new();
    for (index, record) in records.iter().enumerate() {
        let time = jiff::Timestamp::from_second(1_700_000_000 + index as i64).unwrap();
        text += &format!("{}\n", merge_fields(json!({ "timestamp": time }), record.clone()));
    }
    text
}

fn merge_fields(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn list_skip_reasons(report: &HistoryImportReport) -> Vec<SkipReason> {
    report.skipped.iter().map(|skipped| skipped.reason).collect()
}

fn create_claude_record(role: &str, content: Value) -> Value {
    let message = json!({ "role": role, "content": content });
    json!({ "type": role, "sessionId": "main", "cwd": "/deleted/shop", "gitBranch": "tax", "message": message })
}

fn create_request(text: &str) -> Value {
    create_claude_record("user", text.into())
}

fn create_reply(text: &str) -> Value {
    create_claude_record("assistant", json!([{ "type": "text", "text": text }]))
}

fn create_tool_use(name: &str, input: Value) -> Value {
    create_claude_record("assistant", json!([{ "type": "tool_use", "id": "t", "name": name, "input": input }]))
}

fn create_tool_result(content: &str, is_error: bool) -> Value {
    let block = json!({ "type": "tool_result", "tool_use_id": "t", "content": content, "is_error": is_error });
    create_claude_record("user", json!([block]))
}

fn encode_slug(path: &Path) -> String {
    path.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

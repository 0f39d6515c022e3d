//! Translates Codex's tool calls and results to dsh's.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Value, json};

use super::output::{ProcessOutput, parse_process_output};
use super::patch::split_patch;
use crate::import::transcript::{CallOutcome, SHELL_TOOL, Transcript, WRITE_TOOL};
use crate::json::parse_json;
use crate::log::Todo;

/// A running process's output is logged when it reaches this size.
const MAX_BUFFERED_OUTPUT_BYTES: usize = 8 << 20;

enum OpenCall {
    Shell,
    /// A read of further output from a running process.
    Poll {
        process_id: u64,
    },
    Patch {
        file_count: usize,
    },
    Plan,
}

struct RunningProcess {
    call_id: String,
    output: String,
}

/// Merges the polls of a long command into the result of its call, so that the exit code follows the whole output.
#[derive(Default)]
pub struct ToolTranslator {
    open_calls: HashMap<String, OpenCall>,
    running_processes: BTreeMap<u64, RunningProcess>,
}

impl ToolTranslator {
    /// `arguments` is a JSON object.
    pub fn add_call(&mut self, call_id: &str, tool: &str, arguments: String, transcript: &mut Transcript) {
        let parse_arguments = || parse_json(&arguments).unwrap_or_default();
        let call = match tool {
            "exec_command" | "shell" | "shell_command" | "container.exec" => {
                add_shell_call(call_id, &parse_arguments(), transcript)
            }
            "apply_patch" => add_patch_calls(call_id, parse_arguments()["input"].as_str().unwrap_or(""), transcript),
            "update_plan" => add_plan(&parse_arguments(), transcript),
            "write_stdin" => {
                let process_id = parse_arguments()["session_id"].as_u64();
                process_id
                    .filter(|id| self.running_processes.contains_key(id))
                    .map(|id| OpenCall::Poll { process_id: id })
            }
            _ => None,
        };
        match call {
            Some(call) => _ = self.open_calls.insert(call_id.into(), call),
            None => transcript.add_call(call_id, tool, arguments),
        }
    }

    pub fn add_result(&mut self, call_id: &str, text: String, transcript: &mut Transcript) {
        match self.open_calls.remove(call_id) {
            None => transcript.add_result(call_id, text, CallOutcome::Returned),
            Some(OpenCall::Plan) => {}
            Some(OpenCall::Patch { file_count }) => add_patch_results(call_id, file_count, text, transcript),
            Some(OpenCall::Shell) => {
                let process = RunningProcess { call_id: call_id.into(), output: String::new() };
                self.add_process_output(process, text, transcript);
            }
            Some(OpenCall::Poll { process_id }) => match self.running_processes.remove(&process_id) {
                // A failed write leaves the process running.
                Some(process) if text.starts_with("write_stdin failed") => {
                    self.running_processes.insert(process_id, process);
                }
                Some(process) => self.add_process_output(process, text, transcript),
                None => transcript.add_result(call_id, text, CallOutcome::Returned),
            },
        }
    }

    /// Logs the output of each process that has not exited.
    pub fn flush_processes(&mut self, transcript: &mut Transcript) {
        for process in std::mem::take(&mut self.running_processes).into_values() {
            transcript.add_result(&process.call_id, process.output, CallOutcome::Returned);
        }
    }

    fn add_process_output(&mut self, mut process: RunningProcess, text: String, transcript: &mut Transcript) {
        match parse_process_output(text) {
            ProcessOutput::Finished { text, outcome } => {
                transcript.add_result(&process.call_id, process.output + &text, outcome);
            }
            ProcessOutput::Running { text, process_id } => {
                process.output += &text;
                let finished = if process.output.len() < MAX_BUFFERED_OUTPUT_BYTES {
                    self.running_processes.insert(process_id, process)
                } else {
                    Some(process)
                };
                if let Some(process) = finished {
                    transcript.add_result(&process.call_id, process.output, CallOutcome::Returned);
                }
            }
        }
    }
}

fn add_shell_call(call_id: &str, arguments: &Value, transcript: &mut Transcript) -> Option<OpenCall> {
    let command = match arguments.get("cmd").or(arguments.get("command"))? {
        Value::String(command) => command.clone(),
        words => match words.as_array()?.iter().filter_map(Value::as_str).collect::<Vec<_>>()[..] {
            ["apply_patch", patch] => return add_patch_calls(call_id, patch, transcript),
            [_, "-lc" | "-c" | "-Command", script] => script.into(),
            ref words => words.join(" "),
        },
    };
    let mut translated = json!({ "command": command });
    let session_directory = transcript.session.as_ref().map(|session| session.header.cwd.as_path());
    if let Some(workdir) = arguments["workdir"].as_str().filter(|path| Some(Path::new(path)) != session_directory) {
        translated["workdir"] = workdir.into();
    }
    transcript.add_call(call_id, SHELL_TOOL, translated.to_string());
    Some(OpenCall::Shell)
}

fn add_patch_calls(call_id: &str, patch: &str, transcript: &mut Transcript) -> Option<OpenCall> {
    let changes = split_patch(patch);
    for (index, change) in changes.iter().enumerate() {
        let text_argument = if change.tool == WRITE_TOOL { "content" } else { "patch" };
        let arguments = json!({ "file_path": change.path, text_argument: change.patch });
        transcript.add_call(&format!("{call_id}/{index}"), change.tool, arguments.to_string());
    }
    (!changes.is_empty()).then_some(OpenCall::Patch { file_count: changes.len() })
}

/// Each file's call gets the outcome, and only the first gets the text.
fn add_patch_results(call_id: &str, file_count: usize, text: String, transcript: &mut Transcript) {
    let (mut text, outcome) = match parse_process_output(text) {
        ProcessOutput::Finished { text, outcome: CallOutcome::Exited(0) } | ProcessOutput::Running { text, .. } => {
            (text, CallOutcome::Returned)
        }
        ProcessOutput::Finished { text, outcome: CallOutcome::Exited(_) } => (text, CallOutcome::Failed),
        ProcessOutput::Finished { text, outcome } => (text, outcome),
    };
    for index in 0..file_count {
        transcript.add_result(&format!("{call_id}/{index}"), std::mem::take(&mut text), outcome);
    }
}

fn add_plan(arguments: &Value, transcript: &mut Transcript) -> Option<OpenCall> {
    let mut todos = Vec::new();
    for step in arguments["plan"].as_array()? {
        todos.push(Todo { status: step["status"].as_str()?.into(), content: step["step"].as_str()?.into() });
    }
    transcript.set_todos(todos);
    Some(OpenCall::Plan)
}

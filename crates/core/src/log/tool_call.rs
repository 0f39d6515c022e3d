//! Formats a tool call's JSON arguments as searchable text.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::copied_lines::{CopyExtent, analyze_script};
use super::exclusion::{
    ExclusionReason, ExclusionRules, PATH_ARGUMENTS, SCRIPT_ARGUMENTS, get_script, names_secret_file,
};
use super::known_secrets::list_env_file_words;
use crate::json::parse_json;
use crate::secrets;
use crate::shell::{list_written_content, parse_script};
use crate::text::truncate_text;

/// The memory tool's arguments that hold a note's text.
const NOTE_TEXT_ARGUMENTS: [&str; 4] = ["file_text", "new_str", "old_str", "insert_text"];
/// The name of an array or an object is repeated for each of its values.
const MAX_NAME_BYTES: usize = 200;

#[derive(Default)]
pub struct FormattedCall {
    pub text: String,
    pub policy: OutputPolicy,
    pub note_write: Option<NoteWrite>,
    pub env_files: Vec<String>,
    pub is_background: bool,
    /// The background job whose output the call returns.
    pub job_id: Option<String>,
}

/// What a call implies for the logging of its output.
#[derive(Clone, Default)]
pub struct OutputPolicy {
    /// What the call accesses, and how much of its output comes from there.
    pub exclusion: Option<(ExclusionReason, CopyExtent)>,
    pub script: String,
}

impl OutputPolicy {
    pub fn get_reason(&self) -> Option<ExclusionReason> {
        self.exclusion.as_ref().map(|(reason, _)| *reason)
    }
}

pub struct NoteWrite {
    pub path: String,
    pub text: String,
}

pub fn format_call(tool: &str, arguments_json: String, rules: &ExclusionRules) -> FormattedCall {
    let mut call = FormattedCall::default();
    let Ok(Value::Object(mut arguments)) = parse_json(&arguments_json) else {
        if rules.is_memory_tool(tool) {
            call.policy.exclusion = Some((ExclusionReason::Notes, CopyExtent::Everything));
        } else {
            call.text = arguments_json;
        }
        return call;
    };
    let reason = rules.classify_call(tool, &arguments);
    let script = get_script(&arguments).to_owned();
    let paths = PATH_ARGUMENTS.iter().filter_map(|name| arguments.get(*name)?.as_str());
    call.env_files =
        paths.filter(|path| secrets::is_env_file(path)).chain(list_env_file_words(&script)).map(String::from).collect();
    call.is_background = arguments.get("run_in_background") == Some(&Value::Bool(true));
    call.job_id = arguments.get("job_id").and_then(Value::as_str).map(String::from);
    if reason == Some(ExclusionReason::Notes) {
        call.note_write = extract_note_write(&arguments);
    }
    if reason == Some(ExclusionReason::Notes) || names_secret_file(&arguments) {
        arguments.retain(|name, _| name == "command" || name.ends_with("path"));
    }
    call.policy.exclusion = match reason {
        Some(reason) => Some((reason, CopyExtent::Everything)),
        None => rules
            .classify_reference(&script)
            .map(|reason| (reason, analyze_script(&script, |text| rules.classify_reference(text).is_some()))),
    };
    for (name, value) in &mut arguments {
        if SCRIPT_ARGUMENTS.contains(&name.as_str()) && value.as_str() == Some(&script) {
            *value = redact_script(&script, rules).into();
        }
        write_argument(name, value, &mut call.text);
    }
    call.text.pop();
    call.policy.script = script;
    call
}

fn extract_note_write(arguments: &Map<String, Value>) -> Option<NoteWrite> {
    let texts: Vec<_> = NOTE_TEXT_ARGUMENTS.iter().filter_map(|name| arguments.get(*name)?.as_str()).collect();
    let path = arguments.get("path")?.as_str()?;
    (!texts.is_empty()).then(|| NoteWrite { path: path.into(), text: texts.join("\n") })
}

/// Removes what `script` writes to a note or a secret file, or asks to redact.
fn redact_script(script: &str, rules: &ExclusionRules) -> String {
    let mut redacted = script.to_owned();
    if rules.note_reference.is_match(script) {
        let mut contents = list_written_content(&parse_script(script), |path| rules.note_reference.is_match(path));
        contents.sort_by_key(|content| std::cmp::Reverse(content.as_ptr()));
        for range in contents.into_iter().filter_map(|content| script.substr_range(content.trim_end())) {
            if redacted.get(range) == script.get(range) {
                redacted.replace_range(range, "[REDACTED note]");
            }
        }
    }
    secrets::redact_command(&rules.private_arguments.replace_all(&redacted, "${1}[REDACTED text]")).into()
}

/// Writes one `name: value` line per string, at any depth. A multi-line value starts on a line of its own.
fn write_argument(name: &str, value: &Value, text: &mut String) {
    match value {
        Value::String(string) => {
            let separator = if string.contains('\n') { ":\n" } else { ": " };
            text.extend([name, separator, string, "\n"]);
        }
        Value::Object(members) if !members.is_empty() => {
            for (key, member) in members {
                write_argument(&format!("{}.{key}", truncate_text(name, MAX_NAME_BYTES)), member, text);
            }
        }
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            for (index, item) in items.iter().enumerate() {
                write_argument(&format!("{}[{index}]", truncate_text(name, MAX_NAME_BYTES)), item, text);
            }
        }
        scalar => _ = writeln!(text, "{name}: {scalar}"),
    }
}

#[test]
fn arguments_are_decoded_at_any_depth() {
    let mut text = String::new();
    let arguments = serde_json::json!({
        "command": "echo \"a\"\nls", "edits": [{ "old": "x\ty" }], "range": [1, 2], "all": true,
    });
    for (name, value) in arguments.as_object().unwrap() {
        write_argument(name, value, &mut text);
    }
    assert_eq!(text, "command:\necho \"a\"\nls\nedits[0].old: x\ty\nrange: [1,2]\nall: true\n");
}

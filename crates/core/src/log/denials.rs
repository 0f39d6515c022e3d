//! `denials.json`: denied attempts to read a log. The session event log does not distinguish them from failures.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::exclusion::{ExclusionReason, ExclusionRules};
use super::host::DeniedCall;
use super::redactor::Redactor;
use super::tool_call::format_call;
use crate::Result;
use crate::fs::{read_json, remove_file, write_json};
use crate::project::{DataDirectory, SessionContext, SessionKey};
use crate::text::truncate_text;

const RECORD_FILE: &str = "denials.json";
const MAX_FIELD_BYTES: usize = 200;

#[derive(Deserialize, Serialize)]
pub struct Denial {
    pub time: Timestamp,
    pub tool: String,
    pub call: String,
    pub cause: String,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Denials {
    pub count: usize,
    pub latest: Vec<Denial>,
}

pub fn read_denials(data_directory: &DataDirectory, session: &SessionKey) -> Result<Denials> {
    Ok(read_json(&data_directory.get_session_state_path(session), RECORD_FILE)?.unwrap_or_default())
}

pub(super) fn remove_denials(data_directory: &DataDirectory, session: &SessionKey) -> Result<()> {
    remove_file(&data_directory.get_session_state_path(session).open_or_create()?, RECORD_FILE)
}

/// Records `call` if it refers to a log, retaining the last `max_count` denials.
pub(super) fn record_denial(
    context: &SessionContext,
    call: DeniedCall,
    rules: &ExclusionRules,
    redactor: &Redactor,
    max_count: usize,
) -> Result<()> {
    let formatted = format_call(&call.tool, call.arguments, rules);
    if formatted.policy.get_reason() != Some(ExclusionReason::Log) {
        return Ok(());
    }
    let sanitize_text = |text: &str| truncate_text(&redactor.redact_text(text), MAX_FIELD_BYTES).into_owned();
    let denial = Denial {
        time: Timestamp::now(),
        tool: call.tool,
        call: sanitize_text(&formatted.text),
        cause: sanitize_text(&call.cause),
    };
    let _lock = context.data_directory.lock_records()?;
    let mut denials = read_denials(&context.data_directory, &context.session_key)?;
    denials.count += 1;
    denials.latest.push(denial);
    denials.latest.drain(..denials.latest.len().saturating_sub(max_count));
    write_json(&context.data_directory.get_session_state_path(&context.session_key), RECORD_FILE, &denials)
}

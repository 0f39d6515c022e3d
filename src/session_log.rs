use std::sync::Arc;

use napi::Env;
use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;
use prolong_core::dsh;
use prolong_core::log::{self, Event, EventKind, EventText, Timeline};

use crate::task::{AsyncResult, spawn_promise};
use crate::to_timestamp;

/// The types of the events that `SessionLog.appendMetadata` accepts.
#[napi]
pub fn list_metadata_event_types() -> Vec<&'static str> {
    dsh::METADATA_EVENT_TYPES.into()
}

#[napi]
pub const PERSISTENT_SHELL_NOTE: &str = dsh::PERSISTENT_SHELL_NOTE;

/// The runtime context that sets the log's `variables` in a persistent shell.
#[napi(catch_unwind)]
pub fn format_variable_setup(shell: String, variables: Vec<(String, String)>) -> String {
    dsh::format_variable_setup(&shell, &variables)
}

#[napi(object)]
pub struct SpilledStream {
    pub tail: String,
    pub path: String,
    /// For a background job, the start and end of the file's bytes that no earlier result has restored.
    pub range: Option<(u32, u32)>,
}

impl From<SpilledStream> for log::SpilledStream {
    fn from(SpilledStream { tail, path, range }: SpilledStream) -> Self {
        Self { tail, path, range: range.map(|(start, end)| start as usize..end as usize) }
    }
}

impl From<log::SpilledStream> for SpilledStream {
    fn from(log::SpilledStream { tail, path, range }: log::SpilledStream) -> Self {
        Self { tail, path, range: range.map(|range| (range.start as u32, range.end as u32)) }
    }
}

/// A call's output before dsh truncated it.
#[napi(object, object_to_js = false)]
pub struct ToolOutput {
    pub exit_code: Option<i32>,
    pub untruncated: Option<Utf16String>,
    pub spilled_streams: Vec<SpilledStream>,
}

/// A call that ended in an error, or that the sandbox blocked.
#[napi(object)]
pub struct FailedCall {
    pub tool: String,
    /// As JSON.
    pub arguments: String,
    pub is_dispatched: bool,
    pub is_sandbox_denied: bool,
    pub error_code: Option<String>,
    pub message: String,
}

/// The events from `start` up to `end`. An empty range asks for a flush.
#[napi(object)]
pub struct EventRange {
    pub start: u32,
    pub end: u32,
}

/// One session's log. Each `append` method only copies its event, and returns whether to start or advance a replay.
#[napi]
pub struct SessionLog(pub(crate) Arc<log::SessionLog>);

#[napi]
impl SessionLog {
    #[napi(catch_unwind)]
    pub fn append_message(&self, seq: u32, time: f64, text: Utf16String, source: String, form: Option<String>) -> bool {
        self.append_optional(seq, time, dsh::convert_message(source, form.as_deref(), wrap_text(text)))
    }

    #[napi(catch_unwind)]
    pub fn append_assistant_message(
        &self,
        seq: u32,
        time: f64,
        text: Utf16String,
        reasoning: Option<Utf16String>,
        is_interrupted: bool,
    ) -> bool {
        let (text, reasoning) = (wrap_text(text), reasoning.map(wrap_text));
        self.append_event(seq, time, EventKind::AssistantMessage { text, reasoning, is_interrupted })
    }

    #[napi(catch_unwind)]
    pub fn append_call(
        &self,
        seq: u32,
        time: f64,
        json: Utf16String,
        call_id: String,
        tool: String,
        parent_call_id: Option<String>,
    ) -> bool {
        self.append_event(seq, time, EventKind::ToolCall { call_id, tool, parent_call_id, arguments: wrap_text(json) })
    }

    #[napi(catch_unwind)]
    pub fn append_result(
        &self,
        seq: u32,
        time: f64,
        text: Utf16String,
        call_id: String,
        error_code: Option<String>,
    ) -> bool {
        self.append_event(seq, time, EventKind::ToolResult { call_id, text: wrap_text(text), error_code, output: None })
    }

    #[napi(catch_unwind)]
    pub fn append_summary(&self, seq: u32, time: f64, text: Utf16String) -> bool {
        self.append_event(seq, time, EventKind::Summary { text: wrap_text(text) })
    }

    #[napi(catch_unwind)]
    pub fn append_metadata(&self, seq: u32, time: f64, json: String, event_type: String) -> bool {
        self.append_optional(seq, time, dsh::convert_metadata(&event_type, &json))
    }

    /// Retains `output` until the result of `call_id` is appended.
    #[napi(catch_unwind)]
    pub fn set_tool_output(&self, call_id: String, output: ToolOutput) {
        let output = log::ToolOutput {
            exit_code: output.exit_code,
            untruncated: output.untruncated.map(wrap_text),
            spilled_streams: output.spilled_streams.into_iter().map(Into::into).collect(),
        };
        self.0.set_tool_output(call_id, output);
    }

    #[napi(catch_unwind)]
    pub fn record_failed_call(&self, call: FailedCall) {
        let FailedCall { tool, arguments, is_dispatched, is_sandbox_denied, error_code, message } = call;
        let call = dsh::FailedCall { tool, arguments, is_dispatched, is_sandbox_denied, error_code, message };
        if let Some(call) = call.into_denied_call() {
            self.0.record_denied_call(call);
        }
    }

    #[napi(getter)]
    pub fn is_missing_events(&self) -> bool {
        self.0.is_missing_events()
    }

    /// Whether a flush has nothing to wait for.
    #[napi(getter)]
    pub fn is_idle(&self) -> bool {
        self.0.is_idle()
    }

    /// Takes the time of each of dsh's events, and the `seq` of each event that starts a step.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn start_replay<'env>(&self, env: &'env Env, times: &[f64], step_starts: Vec<u32>) -> AsyncResult<'env> {
        let (log, timeline) = (self.0.clone(), Timeline { times: times.into(), step_starts });
        spawn_promise(env, move || {
            log.start_replay(timeline);
            Ok(())
        })
    }

    /// The events to append next. `null` ends the replay.
    #[napi(catch_unwind)]
    pub fn advance_replay(&self, event_count: u32) -> Option<EventRange> {
        match self.0.advance_replay(event_count) {
            log::ReplayStep::Forward(range) => Some(EventRange { start: range.start, end: range.end }),
            log::ReplayStep::Flush => Some(EventRange { start: 0, end: 0 }),
            log::ReplayStep::Done => None,
        }
    }

    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close_file();
    }

    fn append_event(&self, seq: u32, time: f64, kind: EventKind) -> bool {
        self.0.append_event(Event { seq, time: to_timestamp(time), kind })
    }

    fn append_optional(&self, seq: u32, time: f64, kind: Option<EventKind>) -> bool {
        kind.is_some_and(|kind| self.append_event(seq, time, kind))
    }
}

fn wrap_text(text: Utf16String) -> EventText {
    EventText::Utf16(Box::new(text))
}

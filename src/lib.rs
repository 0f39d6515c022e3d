//! The Node.js addon: it converts arguments, calls `prolong-core`, and converts the result.
//!
//! A panic becomes a JavaScript error, never an abort. Whatever accesses the disk returns a promise, except what dsh
//! calls synchronously: the first snapshot of the prompt, the shell's variables, and the size of a job's spill file.

pub mod engine;
pub mod log_import;
pub mod log_service;
pub mod preset;
pub mod profile;
pub mod reply;
pub mod session;
pub mod session_log;
pub mod task;

fn to_napi_error(error: impl ToString) -> napi::Error {
    napi::Error::from_reason(error.to_string())
}

fn to_timestamp(milliseconds: f64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default()
}

//! `forget` and `redact`.

use std::io::Read;

use prolong_core::erasure::EraseMode;
use prolong_core::notes::DecodedNote;
use prolong_core::render::Audience;
use prolong_core::render::user::command_line::format_dry_run_heading;
use prolong_core::render::user::forget::{format_forgotten_session, format_redacted_text};
use prolong_core::secrets::TextDigest;
use prolong_core::service::forget_session::forget_session;
use prolong_core::service::redact::redact_text;
use prolong_core::{Error, Result};

use crate::context::Context;
use crate::output::Outcome;

/// More than any text that can be redacted.
const MAX_INPUT_BYTES: usize = 1 << 20;

pub fn run_forget(context: &Context, session: &str, mode: EraseMode) -> Result<Outcome> {
    let forgotten = forget_session(&context.open_workspace()?, Some(session), mode)?;
    context.printer.print_result(&forgotten, |forgotten, audience| {
        add_heading(format_forgotten_session(forgotten, audience), mode, audience)
    })
}

pub fn run_redact(context: &Context, mut text: String, mode: EraseMode) -> Result<Outcome> {
    if text == "-" {
        text = read_stdin_text()?;
    }
    let redacted = redact_text(&context.open_workspace()?, &text, mode)?;
    context.printer.print_result(&redacted, |redacted, audience| {
        add_heading(format_redacted_text(redacted, audience), mode, audience)
    })
}

fn read_stdin_text() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_INPUT_BYTES as u64).read_to_end(&mut bytes)?;
    if bytes.len() == MAX_INPUT_BYTES {
        return Err(Error::RequestTooLarge { request_bytes: bytes.len(), max_bytes: TextDigest::MAX_TEXT_BYTES });
    }
    let decoded = DecodedNote::decode(&bytes);
    Ok(decoded
        .ok_or_else(|| Error::malformed_argument("TEXT", "stdin is not UTF-8, or UTF-16 with a BOM"))?
        .text
        .into())
}

fn add_heading(text: String, mode: EraseMode, audience: Audience) -> String {
    match mode {
        EraseMode::Preview => format!("{}\n{text}", format_dry_run_heading(audience)),
        EraseMode::Apply => text,
    }
}

//! The JSON API of the client. Requests name projects, sessions and virtual paths, never real paths.

mod dispatch;
mod inspect;
mod notes;
mod projects;
mod request;
#[cfg(test)]
mod typescript;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use self::dispatch::dispatch_call;
use self::request::PageRequest;
use crate::config::{KitConfig, MAX_NOTE_BYTES};
use crate::json::parse_json;
use crate::render::Audience;
use crate::render::user::error::format_page_error;
use crate::service::history::PAGE_AUTHOR;
use crate::service::session_lookup::select_session_notes;
use crate::service::{Engine, Workspace};
use crate::{Error, ErrorKind, NoteError, Result};

/// JSON encodes a control character in six bytes.
const MAX_REQUEST_BYTES: usize = 6 * MAX_NOTE_BYTES + 4096;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PageError {
    kind: ErrorKind,
    /// Lets the page offer a way out, such as saving anyway.
    note: Option<NoteError>,
    /// In the language of the request's `locale`.
    message: String,
}

/// Answers the JSON `request` with `{ value }` or `{ error }`.
pub fn handle_request(engine: Arc<Engine>, config: Arc<KitConfig>, request: &str) -> String {
    let request = parse_request(request);
    let locale = request.as_ref().ok().and_then(|request| request["locale"].as_str());
    let audience = Audience::from_locale(locale.unwrap_or_default());
    let workspace = Workspace::new(engine, config, PAGE_AUTHOR);
    match request.and_then(|request| run_request(workspace, request, audience)) {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(error) => {
            let note = if let Error::Note(note) = &error { Some(note.clone()) } else { None };
            json!({ "error": PageError { kind: error.kind(), note, message: format_page_error(&error, audience) } })
                .to_string()
        }
    }
}

fn parse_request(request: &str) -> Result<Value> {
    if request.len() > MAX_REQUEST_BYTES {
        return Err(Error::RequestTooLarge { request_bytes: request.len(), max_bytes: MAX_REQUEST_BYTES });
    }
    parse_json(request).map_err(|error| Error::malformed_argument("request", error))
}

fn run_request(mut workspace: Workspace, request: Value, audience: Audience) -> Result<String> {
    let PageRequest { project, session, call } =
        serde_json::from_value(request).map_err(|error| Error::malformed_argument("request", error))?;
    if let Some(name) = project {
        workspace = workspace.select_project(&name)?;
    }
    if let Some(id) = session {
        workspace = select_session_notes(workspace, &id)?;
    }
    dispatch_call(&workspace, call, audience)
}

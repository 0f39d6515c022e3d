//! What a tool or a slash command returns.

use serde::Serialize;

use crate::Result;
use crate::render::{Audience, model, user};
use crate::text::split_around_middle;

const MAX_ERROR_BYTES: usize = 4_000;

#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    /// JSON for the call's row in the chat. The model does not receive it.
    pub presentation: Option<String>,
}

impl Reply {
    pub fn for_model(result: Result<String>) -> Self {
        let is_error = result.is_err();
        let text = result.unwrap_or_else(|error| shorten_error(model::error::format_error(&error)));
        Self { text, is_error, presentation: None }
    }

    pub fn for_user(result: Result<String>, audience: Audience) -> Self {
        let is_error = result.is_err();
        let text = result.unwrap_or_else(|error| shorten_error(user::error::format_error(&error, audience)));
        // Notes, file names and arguments can hold terminal escape sequences.
        let text = text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}");
        Self { text, is_error, presentation: None }
    }

    /// The reply of a tool whose `result` is the model's text and the data of the row.
    pub fn with_presentation(result: Result<(String, impl Serialize)>) -> Self {
        match result {
            Ok((text, data)) => Self { text, is_error: false, presentation: serde_json::to_string(&data).ok() },
            Err(error) => Self::for_model(Err(error)),
        }
    }
}

/// An error can quote an argument of any length. Its cause is at the start or at the end.
fn shorten_error(text: String) -> String {
    if text.len() <= MAX_ERROR_BYTES {
        return text;
    }
    let (head, tail) = split_around_middle(&text, MAX_ERROR_BYTES);
    format!("{head}…{tail}")
}

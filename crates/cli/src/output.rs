//! Writes results to stdout and messages to stderr. No stored text reaches a terminal as a control sequence.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};

use anstream::AutoStream;
use clap::ColorChoice;
use clap::builder::styling::Style;
use prolong_core::render::Audience;
use prolong_core::render::user::error::format_error;
use prolong_core::{Error, Result};
use serde::Serialize;
use serde_json::json;

use crate::arguments::GlobalOptions;

pub enum Outcome {
    Success,
    NoMatch,
    Failure,
}

impl Outcome {
    pub fn from_match_count(match_count: usize) -> Self {
        if match_count == 0 { Self::NoMatch } else { Self::Success }
    }
}

/// Text whose only escape sequences are its own styles.
#[derive(Default)]
pub struct StyledText(String);

impl StyledText {
    /// Adds a blank line, unless the text is empty.
    pub fn start_paragraph(&mut self) -> &mut Self {
        if self.0.is_empty() { self } else { self.add_text("\n\n") }
    }

    pub fn add_text(&mut self, text: &str) -> &mut Self {
        self.0.push_str(&escape_controls(text));
        self
    }

    pub fn add_styled(&mut self, style: Style, text: &str) -> &mut Self {
        // Writing to a string can't fail.
        let _ = write!(self.0, "{style}{}{style:#}", escape_controls(text));
        self
    }
}

impl From<String> for StyledText {
    fn from(text: String) -> Self {
        Self(escape_controls(&text).into_owned())
    }
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub audience: Audience,
    is_json: bool,
    color: anstream::ColorChoice,
}

impl Printer {
    pub fn new(options: &GlobalOptions) -> Self {
        let get_variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(get_variable);
        let color = match options.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Self {
            audience: Audience::from_locale(&locale.unwrap_or_default()).with_cli_commands(),
            is_json: options.json,
            color,
        }
    }

    /// Prints `result` as one JSON document or, without `--json`, as `format_text` renders it.
    pub fn print_result<T: Serialize, Text: Into<StyledText>>(
        &self,
        result: &T,
        format_text: impl FnOnce(&T, Audience) -> Text,
    ) -> Result<Outcome> {
        let text = if self.is_json { encode_json(result)? } else { format_text(result, self.audience).into().0 };
        self.print_raw(&text)
    }

    /// Prints `text` as it is, with a final newline. A closed pipe is not an error.
    pub fn print_raw(&self, text: &str) -> Result<Outcome> {
        let mut stdout = AutoStream::new(io::stdout().lock(), self.color);
        let newline = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        match write!(stdout, "{text}{newline}").and_then(|()| stdout.flush()) {
            // Node gives a child a socket for a pipe, and a closed socket may be reset.
            Err(error) if ![ErrorKind::BrokenPipe, ErrorKind::ConnectionReset].contains(&error.kind()) => {
                Err(error.into())
            }
            _ => Ok(Outcome::Success),
        }
    }

    pub fn print_message(&self, message: &str) {
        // There is nowhere to report a closed stderr.
        let _ = writeln!(io::stderr(), "prolong: {}", escape_controls(message));
    }

    pub fn print_error(&self, error: &Error) -> Outcome {
        let message = format_error(error, self.audience);
        self.print_message(&message);
        if self.is_json {
            let document = json!({ "error": { "kind": error.kind(), "message": message } });
            // The message is on stderr already.
            let _ = encode_json(&document).and_then(|json| self.print_raw(&json));
        }
        Outcome::Failure
    }
}

fn encode_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value).map_err(Error::internal)?;
    // serde escapes only the C0 controls. The others occur only in strings, where this escape is valid JSON.
    Ok(escape_controls(&json).into_owned())
}

/// Replaces each control or text direction character, other than a newline or a tab, with `\uXXXX`.
fn escape_controls(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if is_unsafe(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

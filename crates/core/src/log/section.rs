//! A formatted event on its way into a log: redacted, limited in size, and encoded.

use std::borrow::Cow;
use std::path::PathBuf;

use jiff::Timestamp;

use super::copied_lines::{CopySources, format_omission};
use super::exclusion::ExclusionReason;
use super::format::{Fields, Header};
use super::redactor::{Redactor, redact_title};
use super::tool_call::NoteWrite;
use crate::secrets;
use crate::shell::{SHELL_TOOLS, may_mask_exit_code};
use crate::text::split_around_middle;

/// A longer text is reduced to its head and its tail.
const MAX_SECTION_BYTES: usize = 8 << 20;

pub struct PendingSection {
    pub seq: u32,
    pub time: Timestamp,
    pub turn: u32,
    pub kind: &'static str,
    pub fields: Fields<'static>,
    pub text: String,
    pub(super) hints: RedactionHints,
}

/// What other events reveal about a section's text. None of it is logged.
#[derive(Default)]
pub(super) struct RedactionHints {
    /// For a title, the start of the session's first request.
    pub first_request: String,
    /// For a result, the shell script that printed it.
    pub script: String,
    /// For a result, the files that some of its lines were copied from.
    pub copy_sources: Option<(ExclusionReason, CopySources)>,
    pub note_write: Option<NoteWrite>,
    /// For a call, its words that name dotenv files.
    pub env_files: Vec<String>,
}

impl PendingSection {
    /// Whether this is the result of a shell call that is not known to have succeeded.
    pub(super) fn may_be_shell_failure(&self) -> bool {
        let get_field = |name| self.fields.get_value(name);
        self.kind == "result"
            && get_field("tool").is_some_and(|tool| SHELL_TOOLS.contains(&tool))
            && (get_field("error").is_some()
                || get_field("exit").is_some_and(|exit_code| exit_code != "0")
                || may_mask_exit_code(&self.hints.script))
    }

    /// If this is not called or fails, `write_to` omits the whole of a text that has copied lines.
    pub(super) fn remove_copied_lines(&mut self, resolve_path: impl Fn(&str) -> Option<PathBuf>) {
        if let Some((_, sources)) = &self.hints.copy_sources
            && let Some(text) = sources.remove_copied_lines(&self.text, resolve_path)
        {
            self.text = text;
            self.hints.copy_sources = None;
        }
    }

    /// Appends the section to `log`. `format_version` is that of the host's session event log.
    pub fn write_to(self, log: &mut Vec<u8>, format_version: u32, redactor: &mut Redactor) {
        let mut fields = self.fields;
        let source = match &self.hints.copy_sources {
            Some((reason, _)) => {
                fields = fields.with_value("about", reason.as_str());
                format_omission(self.text.lines().count()).into()
            }
            None if self.kind != "result" => Cow::from(&self.text),
            None => secrets::redact_command_output(&self.hints.script, &self.text),
        };
        let mut text = match self.kind {
            "title" => redact_title(&source, &self.hints.first_request, |text| redactor.redact_text(text)).into(),
            _ => redactor.redact_text(&source),
        };
        let is_redacted = text != self.text && self.kind != "title" && self.hints.copy_sources.is_none();
        if is_redacted && redactor.learn_values(&self.hints.script, &self.text) {
            // The same text can repeat a value without its name.
            text = redactor.redact_text(&text).into_owned().into();
        }
        if text.len() > MAX_SECTION_BYTES {
            let (shortened, removed_bytes) = remove_middle(&text);
            text = shortened.into();
            fields = fields.with_value("cut", removed_bytes.to_string());
        }
        for erased_lines in redactor.get_erased_lines(self.seq, self.time) {
            text = if self.kind == "title" { "".into() } else { erased_lines.erase_lines(&text).into() };
        }
        if format_version != 0 {
            fields = fields.with_value("v", format_version.to_string());
        }
        Header { seq: Some(self.seq), time: self.time, turn: self.turn, kind: self.kind, fields }
            .write_section(&text, log);
    }
}

/// Returns the head and the tail of `text` around a marker, and the number of bytes removed.
fn remove_middle(text: &str) -> (String, usize) {
    let (head, tail) = split_around_middle(text, MAX_SECTION_BYTES);
    let removed_bytes = text.len() - head.len() - tail.len();
    (format!("{head}\n[{removed_bytes} bytes cut from the log here]\n{tail}"), removed_bytes)
}

#[test]
fn removing_the_middle_splits_no_character() {
    let (text, removed_bytes) = remove_middle(&format!("a{}z", "𠮷".repeat(MAX_SECTION_BYTES / 4 + 10)));
    assert_eq!(removed_bytes, 48);
    assert!(text.starts_with("a𠮷") && text.ends_with("𠮷z"));
    assert!(text.contains("𠮷\n[48 bytes cut from the log here]\n𠮷"));
}

//! Credential detection, shared by notes (which reject a credential) and the log (which redacts it).
//!
//! `scan` runs five linear passes: private keys, long tokens, URL user information, keywords and pgpass entries. The passes locate
//! candidates; `names`, `values` and `entropy` classify them. Nothing in this module performs I/O.

mod assignments;
mod command_output;
mod contextual_values;
mod control_sequences;
mod entropy;
mod env_file;
mod files;
mod flags;
mod keywords;
mod known;
mod literals;
mod marker;
mod names;
mod plain_text;
mod positional;
mod private_keys;
mod prose;
mod scan;
mod slices;
mod tables;
#[cfg(test)]
mod tests;
mod text_digest;
mod tokens;
mod urls;
mod values;
mod vendors;

use std::borrow::Cow;
use std::ops::Range;

pub use command_output::{prints_only_secret_files, redact_command, redact_command_output};
pub use contextual_values::list_contextual_values;
pub use files::{is_env_file, is_secret_file};
pub use known::KnownSecrets;
pub use marker::{count_redaction_markers, find_markers};
pub use text_digest::{TextDigest, TextDigestSet};

/// The location of a credential. It does not hold the value.
#[derive(Debug, PartialEq)]
pub struct Secret {
    /// The label in the redaction marker: ASCII letters and spaces only.
    pub kind: &'static str,
    /// Byte range in the scanned text.
    pub span: Range<usize>,
}

/// Replaces each credential in `text` with a marker that names its kind. Idempotent.
pub fn redact(text: &str) -> Cow<'_, str> {
    scan::redact_matches(text, scan::apply_all_rules)
}

/// Like [`redact`], but only for vendor token formats and private keys, which need no context to be identified.
pub fn redact_certain(text: &str) -> Cow<'_, str> {
    scan::redact_matches(text, scan::apply_certain_rules)
}

/// Like [`redact`] for the content of the file at `path`. The line count is unchanged, and in a secret file a
/// value needs no secret's name.
pub fn redact_file<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    scan::redact_matches(text, |text, secrets| {
        scan::apply_all_rules(text, secrets);
        if is_secret_file(path) {
            command_output::find_file_secrets(text, secrets);
        }
        for Secret { kind, span } in std::mem::take(secrets) {
            text[span].lines().for_each(|line| slices::push_secret(secrets, kind, text, line));
        }
    })
}

/// Returns the first credential in `after` whose value is not a credential in `before`.
pub fn find_first_added(before: &str, after: &str) -> Option<Secret> {
    scan::find_first_added_match(before, after, scan::apply_all_rules)
}

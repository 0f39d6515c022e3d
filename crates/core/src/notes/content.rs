//! The content of a note as the prompt, listings, notices and search receive it.

use std::sync::Arc;

use serde::Serialize;

use super::encoding::DecodedNote;
use super::path::NotePath;
use crate::text::format_size;
use crate::{Cause, PathProblem, secrets};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(MaskedText),
    Skipped(NoteProblem),
}

/// A note's text with a redaction marker in place of each credential.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaskedText {
    pub text: Arc<str>,
    /// Whether `text` differs from the file's.
    pub is_masked: bool,
}

/// Why a file is not read. The message also says how to fix that.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum NoteProblem {
    #[error("not UTF-8, or it holds NUL bytes; save it as UTF-8 text")]
    NotText,
    #[error("a symbolic link, which is not followed; link the whole folder instead")]
    Symlink,
    #[error("not a regular file")]
    SpecialFile,
    #[error("{reason}; rename it")]
    InvalidPath { reason: PathProblem },
    #[error("larger than {}; split it", format_size(*max_bytes))]
    TooLarge { max_bytes: u64 },
    #[error("past the first {} of this scope; view it to read it", format_size(*max_bytes))]
    ScopeTooLarge { max_bytes: u64 },
    #[error("unreadable: {cause}")]
    Unreadable { cause: Cause },
}

impl MaskedText {
    /// `path` selects the rules: in a file such as `secrets.env`, every value is a credential.
    pub fn new(path: &NotePath, text: &str) -> Self {
        let masked_text = secrets::redact_file(path.relative_path(), text);
        Self { is_masked: masked_text != text, text: masked_text.into() }
    }
}

impl Content {
    pub fn decode(path: &NotePath, bytes: &[u8]) -> Self {
        match DecodedNote::decode(bytes) {
            Some(note) => Self::Text(MaskedText::new(path, &note.text)),
            None => Self::Skipped(NoteProblem::NotText),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(masked) => Some(&masked.text),
            Self::Skipped(_) => None,
        }
    }

    pub fn is_masked(&self) -> bool {
        matches!(self, Self::Text(masked) if masked.is_masked)
    }
}

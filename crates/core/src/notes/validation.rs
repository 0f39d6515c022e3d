//! Checks the text that a write would store.

use serde::Deserialize;

use super::content::MaskedText;
use super::edit::find_line_number;
use super::path::NotePath;
use crate::{NoteError, Result, secrets};

/// What a write does with text that looks like a credential. Only the user may choose `Allow`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum CredentialPolicy {
    #[default]
    Reject,
    Allow,
}

pub fn validate_text(path: &NotePath, current_text: &str, new_text: &str, policy: CredentialPolicy) -> Result<()> {
    if new_text.contains('\0') {
        return Err(NoteError::ContainsNul.into());
    }
    if policy == CredentialPolicy::Allow {
        return Ok(());
    }
    if let Some(secret) = secrets::find_first_added(current_text, new_text) {
        let line = find_line_number(new_text, secret.span.start);
        return Err(NoteError::ContainsCredential { credential_kind: secret.kind, line }.into());
    }
    // The writer copied the masked text, so the write would replace a credential with its marker.
    let adds_marker = secrets::count_redaction_markers(new_text) > secrets::count_redaction_markers(current_text);
    if adds_marker && MaskedText::new(path, current_text).is_masked {
        return Err(NoteError::ContainsRedactionMarker { path: path.into() }.into());
    }
    Ok(())
}

//! The content of a note's file, and a change to it.

use std::borrow::Cow;

use super::content::MaskedText;
use super::diff::format_diff;
use super::encoding::DecodedNote;
use super::path::NotePath;
use super::revision::Revision;
use crate::secrets::TextDigestSet;
use crate::{NoteError, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct NoteFile {
    pub bytes: Vec<u8>,
    pub mode: Option<u32>,
}

impl NoteFile {
    /// `path` is used only in the error.
    pub fn decode_text(&self, path: &NotePath) -> Result<DecodedNote<'_>> {
        DecodedNote::decode(&self.bytes).ok_or_else(|| NoteError::NotText { path: path.into() }.into())
    }

    /// A copy without the texts that the user redacted, which the history must not hold.
    pub fn redact_texts(&self, digests: &TextDigestSet) -> Self {
        let mut bytes = digests.redact_bytes(&self.bytes).into_owned();
        // The bytes of UTF-16 text do not match the digests.
        if encoding_rs::Encoding::utf8_valid_up_to(&bytes) < bytes.len()
            && let Some(note) = DecodedNote::decode(&self.bytes)
            && let Cow::Owned(text) = digests.redact_bytes(note.text.as_bytes())
        {
            bytes = note.encode(&String::from_utf8_lossy(&text));
        }
        Self { bytes, mode: self.mode }
    }

    pub fn compute_revision(&self) -> Revision {
        Revision::from_bytes(&self.bytes)
    }
}

/// `None` means that no file exists. A move is two changes: a removal, and an addition with `moved_from`.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: NotePath,
    pub before: Option<NoteFile>,
    pub after: Option<NoteFile>,
    /// The previous path, if the file was moved to `path`.
    pub moved_from: Option<NotePath>,
}

impl Change {
    pub fn new(path: NotePath, before: Option<NoteFile>, after: Option<NoteFile>) -> Self {
        Self { path, before, after, moved_from: None }
    }

    /// The two changes that move `file` from `source` to `target`, where its content is `new_file`.
    pub fn create_move(source: NotePath, file: NoteFile, target: NotePath, new_file: NoteFile) -> [Self; 2] {
        let addition = Self { moved_from: Some(source.clone()), ..Self::new(target, None, Some(new_file)) };
        [Self::new(source, Some(file), None), addition]
    }

    pub fn has_effect(&self) -> bool {
        !has_same_bytes(&self.before, &self.after)
    }

    /// Credentials are masked, because the host records the replies of commands.
    pub fn format_diff(&self, context_lines: usize) -> String {
        let [before, after] = [&self.before, &self.after].map(|file| {
            let note = file.as_ref().and_then(|file| DecodedNote::decode(&file.bytes));
            note.map(|note| MaskedText::new(&self.path, &note.text).text).unwrap_or_default()
        });
        format_diff(&before, &after, context_lines)
    }
}

pub fn has_same_bytes(first: &Option<NoteFile>, second: &Option<NoteFile>) -> bool {
    first.as_ref().map(|file| &file.bytes) == second.as_ref().map(|file| &file.bytes)
}

/// Merges the two changes of each move into one, whose `before` is the file at the source.
pub fn merge_moves(changes: Vec<Change>) -> Vec<Change> {
    let (mut merged, others): (Vec<_>, Vec<_>) = changes.into_iter().partition(|change| change.moved_from.is_some());
    let move_count = merged.len();
    for change in others {
        match merged[..move_count].iter_mut().find(|addition| addition.moved_from.as_ref() == Some(&change.path)) {
            Some(addition) => addition.before = change.before,
            None => merged.push(change),
        }
    }
    merged.sort_by(|a, b| a.path.cmp(&b.path));
    merged
}

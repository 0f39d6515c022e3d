//! Describes whatever a virtual path refers to, so that any link to it can be opened.

use serde::Serialize;

use super::notes::{ListedNote, localize_notes};
use crate::notes::NotePath;
use crate::render::Audience;
use crate::render::user::error::format_error;
use crate::service::Workspace;
use crate::service::note_conflict::describe_conflict;
use crate::service::note_overview::{ListingReason, describe_scope};
use crate::service::notes::{NoteContent, NoteOrListing, read_note, read_path};
use crate::{ErrorKind, Result};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum PathContent {
    Note {
        note: NoteContent,
        listing_reason: Option<ListingReason>,
    },
    Directory {
        notes: Vec<ListedNote>,
    },
    /// A file that can be deleted or erased, but not edited.
    Unreadable {
        message: String,
    },
    Missing {
        renamed_to: Option<NotePath>,
    },
}

pub fn inspect_path(workspace: &Workspace, path: NotePath, audience: Audience) -> Result<PathContent> {
    let error = match read_path(workspace, &path) {
        Ok(NoteOrListing::Listing { notes, .. }) => {
            return Ok(PathContent::Directory { notes: localize_notes(notes, audience) });
        }
        Ok(NoteOrListing::Note { path, .. }) => {
            let summaries = describe_scope(workspace, path.scope).0.notes;
            let listing_reason = summaries.iter().find(|note| note.path == path).and_then(|note| note.listing_reason);
            // The text of `read_path` is masked, so it can't be edited.
            return Ok(PathContent::Note { note: read_note(workspace, path)?, listing_reason });
        }
        Err(error) => error,
    };
    match error.kind() {
        ErrorKind::NotFound => {
            Ok(PathContent::Missing { renamed_to: describe_conflict(workspace, &path, "")?.renamed_to })
        }
        ErrorKind::InvalidData | ErrorKind::LimitExceeded => {
            Ok(PathContent::Unreadable { message: format_error(&error, audience) })
        }
        _ => Err(error),
    }
}

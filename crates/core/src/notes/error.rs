//! Attaches a note's virtual path to a file system error.

use super::path::NotePath;
use crate::{Error, Result};

pub trait WithNotePath<T> {
    fn with_note_path(self, path: &NotePath) -> Result<T>;
}

impl<T> WithNotePath<T> for Result<T> {
    fn with_note_path(self, path: &NotePath) -> Result<T> {
        self.map_err(|error| match error {
            Error::Note(_) | Error::NoteAccess { .. } | Error::Cancelled => error,
            source => Error::NoteAccess { path: path.into(), source: source.into() },
        })
    }
}

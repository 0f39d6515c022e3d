//! Adapters for the results of file operations.

use std::io;
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Converts a not-found error into `None`.
pub fn ignore_not_found<T>(result: Result<T, impl Into<Error>>) -> Result<Option<T>> {
    match result.map_err(Into::into) {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Adds the operation and the path to an error of cap-std, in the words of fs-err.
pub(super) fn add_context(error: io::Error, operation: &str, path: &Path) -> Error {
    io::Error::new(error.kind(), format!("failed to {operation} `{}`: {error}", path.display())).into()
}

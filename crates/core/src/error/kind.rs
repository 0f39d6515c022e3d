//! The categories of errors that callers match on.

use std::io;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ErrorKind {
    NotFound,
    AlreadyExists,
    /// The target changed since the caller read it.
    Conflict,
    InvalidInput,
    /// A stored file has an unexpected type or content.
    InvalidData,
    PermissionDenied,
    LimitExceeded,
    StorageFull,
    Locked,
    Timeout,
    /// The configuration or the context lacks what the operation needs.
    Unavailable,
    Cancelled,
    Io,
    Internal,
}

impl From<io::ErrorKind> for ErrorKind {
    fn from(kind: io::ErrorKind) -> Self {
        use io::ErrorKind as Io;
        match kind {
            Io::NotFound => Self::NotFound,
            Io::AlreadyExists => Self::AlreadyExists,
            Io::PermissionDenied | Io::ReadOnlyFilesystem => Self::PermissionDenied,
            Io::StorageFull | Io::QuotaExceeded | Io::FileTooLarge => Self::StorageFull,
            _ => Self::Io,
        }
    }
}

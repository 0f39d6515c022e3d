//! The error type of every operation. `Display` names the cause; `render` adds the hints for each interface.

mod archive_problem;
mod argument_problem;
mod cause;
mod config_problem;
mod host_problem;
mod kind;
mod note;
mod path_problem;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use archive_problem::{ArchiveProblem, EntryDefect};
pub use argument_problem::ArgumentProblem;
pub use cause::Cause;
pub use config_problem::ConfigProblem;
pub use host_problem::{HostProblem, SUPPORTED_VERSIONS, format_detail};
pub use kind::ErrorKind;
pub use note::NoteError;
pub use path_problem::PathProblem;

use crate::text::format_size;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The message contains the operation and the path: fs-err and [`crate::fs::Directory`] both add them.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{path} is a symbolic link, and links are not followed")]
    Symlink { path: PathBuf },
    #[error("{path} is a symbolic link to a directory that does not exist")]
    DanglingSymlink { path: PathBuf },
    #[error("{path} is not a regular file")]
    NotRegularFile { path: PathBuf },
    #[error("{path} is larger than {}", format_size(*max_bytes))]
    FileTooLarge { path: PathBuf, max_bytes: u64 },
    #[error("timed out after {timeout:?} waiting for the lock on {path}")]
    LockTimeout { path: PathBuf, timeout: Duration },
    #[error("{path} kept changing while it was in use; try again")]
    ConcurrentChange { path: PathBuf },
    #[error("it has more than {max_entries} entries, or a subdirectory that can't be read")]
    TruncatedListing { max_entries: usize },
    #[error("a subdirectory cannot be read")]
    UnreadableSubdirectory,
    #[error("its name is not valid on every system")]
    UnportableName,
    #[error("{path} exists; choose another name, or replace it with --force")]
    OutputExists { path: PathBuf },
    #[error("no history of {agent} at {path}")]
    AgentHistoryNotFound { agent: &'static str, path: PathBuf },

    #[error(
        "invalid log header in {path}: expected \"=== #- … log format=1\" in UTF-8, with LF or CRLF line endings; \
         convert, move or delete the file"
    )]
    InvalidLogHeader { path: PathBuf },
    #[error("{path} has log format {format}, which a newer release of the plugin wrote")]
    UnsupportedLogFormat { path: PathBuf, format: String },
    #[error("{path} is not a complete export: {source}")]
    InvalidArchive { path: PathBuf, source: Box<Error> },
    #[error(transparent)]
    Archive(#[from] ArchiveProblem),
    #[error("the log is off, because logWindow is -1")]
    LogDisabled,
    #[error("the disk did not respond within {timeout:?}")]
    DiskTimeout { timeout: Duration },

    #[error(transparent)]
    Note(#[from] NoteError),
    /// An error of the file system during an operation on the note at the virtual `path`.
    #[error("{path} could not be accessed: {source}")]
    NoteAccess { path: String, source: Box<Error> },

    #[error("no project is named {name:?}")]
    ProjectNotFound { name: String },
    #[error("the project could not be registered: {source}")]
    ProjectRegistration { source: Arc<Error> },
    #[error("this operation requires a session")]
    SessionRequired,

    #[error("bad configuration at `{key}`: {reason}")]
    InvalidConfig { key: String, reason: ConfigProblem },
    #[error("invalid `{name}`: {reason}")]
    InvalidArgument { name: String, reason: ArgumentProblem },
    #[error("request size {request_bytes} exceeds the limit of {max_bytes} bytes")]
    RequestTooLarge { request_bytes: usize, max_bytes: usize },
    #[error("Usage:\n{usage}")]
    Usage { usage: &'static str },

    #[error(transparent)]
    Host(#[from] HostProblem),
    #[error("the operation was cancelled")]
    Cancelled,
    /// A bug, such as a panic or a failed index build.
    #[error("internal error: {message}")]
    Internal { message: String },
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Io(error) => error.kind().into(),
            Self::Note(error) => error.kind(),
            Self::NoteAccess { source, .. } => source.kind(),
            Self::ProjectRegistration { source } => source.kind(),
            Self::Symlink { .. }
            | Self::DanglingSymlink { .. }
            | Self::NotRegularFile { .. }
            | Self::InvalidLogHeader { .. }
            | Self::InvalidArchive { .. }
            | Self::Archive(_)
            | Self::UnportableName
            | Self::UnsupportedLogFormat { .. } => ErrorKind::InvalidData,
            Self::ConcurrentChange { .. } => ErrorKind::Conflict,
            Self::UnreadableSubdirectory => ErrorKind::Io,
            Self::OutputExists { .. } => ErrorKind::AlreadyExists,
            Self::FileTooLarge { .. } | Self::TruncatedListing { .. } | Self::RequestTooLarge { .. } => {
                ErrorKind::LimitExceeded
            }
            Self::LockTimeout { .. } => ErrorKind::Locked,
            Self::DiskTimeout { .. } => ErrorKind::Timeout,
            Self::LogDisabled | Self::SessionRequired | Self::Host(_) => ErrorKind::Unavailable,
            Self::ProjectNotFound { .. } | Self::AgentHistoryNotFound { .. } => ErrorKind::NotFound,
            Self::InvalidConfig { .. } | Self::InvalidArgument { .. } | Self::Usage { .. } => ErrorKind::InvalidInput,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Internal { .. } => ErrorKind::Internal,
        }
    }

    pub fn invalid_config(key: impl ToString, reason: ConfigProblem) -> Self {
        Self::InvalidConfig { key: key.to_string(), reason }
    }

    pub fn invalid_argument(name: &str, reason: ArgumentProblem) -> Self {
        Self::InvalidArgument { name: name.into(), reason }
    }

    /// For an argument that only a program or a model sends. `detail` is not translated.
    pub fn malformed_argument(name: &str, detail: impl ToString) -> Self {
        Self::invalid_argument(name, ArgumentProblem::Malformed(detail.to_string()))
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::Internal { message: message.to_string() }
    }
}

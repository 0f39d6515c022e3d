//! The reasons that an operation on notes is rejected. Each `path` is a virtual path under `/memories`.

use serde::Serialize;

use super::cause::Cause;
use super::kind::ErrorKind;
use super::path_problem::PathProblem;

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum NoteError {
    #[error("{path} does not exist")]
    NotFound { path: String },
    #[error("{path} already exists")]
    AlreadyExists { path: String },
    #[error("{path} already exists, and this session has not viewed its current text")]
    NotViewed { path: String },
    #[error("{path} has changed since then, and that later edit would be lost")]
    Conflict { path: String },
    #[error("`{old_text}` does not occur in {path}")]
    NoMatch { path: String, old_text: String },
    #[error("`{old_text}` occurs more than once, in lines {line_numbers:?}")]
    AmbiguousMatch { old_text: String, line_numbers: Vec<usize> },
    #[error("line {line} is outside the range 0 to {line_count}")]
    InvalidInsertLine { line: i64, line_count: usize },
    #[error("the range [{start}, {end}] is invalid for a file of {line_count} lines")]
    InvalidViewRange { start: i64, end: i64, line_count: usize },

    #[error("the path {path} is not allowed: {reason}")]
    InvalidPath { path: String, reason: PathProblem },
    #[error("`command` is missing or unknown")]
    InvalidCommand,
    #[error("the `{command}` command needs `{name}`, {expected}")]
    InvalidArgument { command: &'static str, name: &'static str, expected: &'static str },
    #[error("{path} is a directory")]
    IsDirectory { path: String },
    #[error("{path} is the root of a scope, which can't be deleted or renamed")]
    IsScopeRoot { path: String },
    #[error("{from} and {to} are in different scopes")]
    CrossScopeRename { from: String, to: String },
    #[error("{path} can't be moved into itself")]
    RenameIntoItself { path: String },

    #[error("{path} is not UTF-8 text, or contains NUL bytes")]
    NotText { path: String },
    #[error("{path} is a symbolic link or a special file")]
    NotRegularFile { path: String },
    #[error("the text contains a NUL character")]
    ContainsNul,
    #[error("{path} would have {bytes} bytes, and the limit is {max_bytes}")]
    TooLarge { path: String, bytes: usize, max_bytes: usize },
    #[error("{path} is too large to copy into the history")]
    DirectoryTooLarge { path: String },
    #[error("the directory has more than {max_entries} entries, or a subdirectory that can't be read")]
    ImportTooLarge { max_entries: usize },
    #[error("line {line} holds a credential ({credential_kind})")]
    ContainsCredential { credential_kind: &'static str, line: usize },
    #[error("the text has a redaction marker in place of a credential that {path} holds")]
    ContainsRedactionMarker { path: String },
    #[error("{path} has reached its limit of {max_entries} files and directories")]
    ScopeFull { path: String, max_entries: usize },
    #[error("this session is read-only, so {path} can't be changed")]
    ReadOnly { path: String },
    #[error("a subagent can't change the user's notes")]
    SubagentWrite,
    #[error("{path} is not available, because the project is no longer in the working directory")]
    ScopeUnavailable { path: String },
    /// The change passed its commit point, and its history record is kept.
    #[error("{path} was changed, but the change could not be completed or synced: {cause}")]
    Incomplete { path: String, cause: Cause },

    #[error("the subcommand is unknown, or lacks an argument")]
    InvalidUsage,
    #[error("{path} does not exist, but {suggestion} does")]
    MisspelledPath { path: String, suggestion: String },
    #[error("{source_path} does not exist")]
    ImportSourceNotFound { source_path: String },
    #[error("{source_path} is a source checkout with no directory of notes")]
    ImportFromCheckout { source_path: String },
    #[error("{name:?} does not name exactly one project")]
    UnknownProject { name: String },

    #[error("there is no change to undo")]
    NothingToUndo,
    #[error("there is no undo to redo")]
    NothingToRedo,
    #[error("this author has no change to undo")]
    NoOwnChange,
    #[error("this author's last change was a forget, which can't be undone")]
    UndoAfterForget,
    #[error("the history record of the change was erased or has expired")]
    VersionNotFound,
    #[error("the history record of the last change is damaged")]
    DamagedHistory,
    #[error("the last change was made in another project")]
    ChangeInOtherProject,
}

impl NoteError {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::NotFound { .. }
            | Self::MisspelledPath { .. }
            | Self::ImportSourceNotFound { .. }
            | Self::UnknownProject { .. }
            | Self::NothingToUndo
            | Self::NothingToRedo
            | Self::NoOwnChange
            | Self::UndoAfterForget
            | Self::VersionNotFound => ErrorKind::NotFound,
            Self::Incomplete { .. } => ErrorKind::Io,
            Self::AlreadyExists { .. } => ErrorKind::AlreadyExists,
            Self::NotViewed { .. } | Self::Conflict { .. } => ErrorKind::Conflict,
            Self::NotText { .. } | Self::NotRegularFile { .. } | Self::DamagedHistory => ErrorKind::InvalidData,
            Self::TooLarge { .. }
            | Self::DirectoryTooLarge { .. }
            | Self::ImportTooLarge { .. }
            | Self::ScopeFull { .. } => ErrorKind::LimitExceeded,
            Self::ReadOnly { .. } | Self::SubagentWrite => ErrorKind::PermissionDenied,
            Self::ScopeUnavailable { .. } | Self::ChangeInOtherProject => ErrorKind::Unavailable,
            _ => ErrorKind::InvalidInput,
        }
    }
}

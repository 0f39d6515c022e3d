//! The reasons that a setting is rejected. Each message continues "bad configuration at `KEY`: ".

use super::path_problem::PathProblem;

#[derive(Debug, thiserror::Error)]
pub enum ConfigProblem {
    /// The key is unknown, or its value has the wrong type. Holds the parser's message.
    #[error("{0}")]
    Malformed(String),
    #[error("{value} is outside {min} to {max}")]
    OutOfRange { value: usize, min: usize, max: usize },
    #[error("all presets share a project's notes; set it on the coding-kit row")]
    NotOverridable,
    #[error("use up to 64 letters, digits, _ and -, starting with a letter")]
    InvalidToolName,
    #[error("another tool is named {name}")]
    DuplicateToolName { name: String },
    #[error("expected a file name, not a path: {0}")]
    InvalidFileName(PathProblem),
    #[error("the directory of session notes has that name")]
    ReservedFileName,
    #[error("use -1 (no log), 0 (keep all) or a number of sections")]
    InvalidLogWindow,
    #[error("{reference} is none of {{{{provider}}}}, {{{{model}}}} and {{{{cwd}}}}")]
    UnknownVariable { reference: String },
}

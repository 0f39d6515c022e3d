//! The reasons that an argument is rejected. Each message continues "invalid `NAME`: ".

#[derive(Debug, thiserror::Error)]
pub enum ArgumentProblem {
    /// An argument that only a program or a model sends, so the message is not translated.
    #[error("{0}")]
    Malformed(String),
    #[error("it has more than {max_bytes} bytes; give its distinctive words")]
    QueryTooLong { max_bytes: usize },
    #[error("expected {min_bytes} to {max_bytes} bytes, got {bytes}")]
    TextLength { bytes: usize, min_bytes: usize, max_bytes: usize },
    #[error("give [first, last] with first <= last; the log has {line_count} lines")]
    LineRange { line_count: u32 },
    #[error("give today, yesterday, an age such as 7d, a date (YYYY-MM-DD) or an ISO timestamp")]
    Time,

    #[error("no session with a log has an id that starts with {quoted_id}")]
    UnknownSession { quoted_id: String },
    /// Omits the argument, which may be text that the user meant to redact.
    #[error("no recorded session has this id, or this prefix of at least {min_prefix_bytes} characters")]
    UnknownSessionPrefix { min_prefix_bytes: usize },
    #[error("{match_count} sessions have this prefix, such as {}; give more of the id", examples.join(", "))]
    AmbiguousSession { match_count: usize, examples: Vec<String> },
    #[error("{session} has no log")]
    SessionWithoutLog { session: String },

    #[error("{name:?} is neither a directory nor a project")]
    UnknownProject { name: String },
    #[error("{name:?} is ambiguous; use one of {}", candidates.join(", "))]
    AmbiguousProject { name: String, candidates: Vec<String> },
    #[error("a restore covers the whole archive; use it with export")]
    ProjectInRestore,
    #[error("set it, as the user has no home directory")]
    NoUserHome,
    #[error("the directory of {agent} is unknown")]
    UnknownAgentHome { agent: &'static str },
}

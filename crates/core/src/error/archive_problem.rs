//! The reasons that an archive is rejected.

use crate::text::format_size;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveProblem {
    #[error("it has no prolong-archive.json")]
    NoManifest,
    #[error("it has format {format}; upgrade to release {version} or later")]
    UnsupportedFormat { format: u32, version: String },
    #[error("it has more than {max_entries} entries or {} of content", format_size(*max_bytes))]
    TooLarge { max_entries: usize, max_bytes: u64 },
    #[error("its records exceed {}", format_size(*max_bytes))]
    RecordsTooLarge { max_bytes: u64 },
    #[error("the entry {quoted_path} {defect}")]
    InvalidEntry { quoted_path: String, defect: EntryDefect },
}

#[derive(Debug, thiserror::Error)]
pub enum EntryDefect {
    #[error("is a link or a special file")]
    NotRegularFile,
    #[error("is not a path that an export writes")]
    UnknownPath,
    #[error("is larger than {}", format_size(*max_bytes))]
    TooLarge { max_bytes: u64 },
    /// Holds the parser's message.
    #[error("is malformed: {0}")]
    Malformed(String),
    #[error("has an invalid session key")]
    InvalidSessionKey,
    #[error("is not a log of format 1")]
    NotLog,
    #[error("has a section that is too long")]
    SectionTooLong,
}

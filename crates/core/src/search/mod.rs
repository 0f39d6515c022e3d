//! Search over notes and logs, and the digests of sessions. `docs/search.md` describes the behaviour.
//!
//! A [`Searcher`] holds one [`ProjectIndex`] for each project in use. That tracks the project's logs (`catalog`),
//! derives a digest from each (`digest`), and maintains the inverted index (`index`), over which `query` ranks.
//! Everything here is a cache: only the logs and the notes hold data.

mod cache_file;
mod catalog;
mod digest;
pub mod error_signature;
pub mod events;
mod excerpt;
pub mod failure;
mod index;
mod outline;
mod paths;
mod plain_text;
mod project_index;
mod query;
mod searcher;
mod section_kind;
pub mod shell;
pub mod shell_job;
#[cfg(test)]
mod tests;
mod time;
mod tool_call;
mod transcript;

pub use cache_file::{read_cache_file, write_cache_file};
pub use catalog::{LogEntry, LogVersion};
pub use digest::{
    DigestFilter, DigestPage, FileAccess, JobGrouping, OpenTodo, ParentLink, SessionDigest, UnresolvedFailure,
    store_archived_sessions,
};
pub use excerpt::{ExcerptSection, LogExcerpt};
pub use index::{EraseTarget, NoteSource, erase_index};
pub use outline::{OutlineEntry, OutlineKind, SessionOutline};
pub use paths::{get_cache_path, lock_digests};
pub use plain_text::{flatten_text, strip_control_sequences};
pub use project_index::ProjectIndex;
pub use query::{Caller, Hit, HitGroup, SearchContext, SearchRequest, SearchResults, SearchScope, run_search};
pub use searcher::Searcher;
pub use section_kind::SectionKind;
pub use time::TimeRange;
pub use tool_call::ToolCall;
pub use transcript::{TranscriptAnchor, TranscriptPage};

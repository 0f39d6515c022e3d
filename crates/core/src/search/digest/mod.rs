//! Session digests: what a session was asked, did and left open, derived from its log without a model.

mod archive;
mod builder;
mod cache;
mod description;
mod filter;
mod job;
mod listing;
mod record;
mod session_digest;

pub(super) use archive::read_archived_sessions;
pub use archive::store_archived_sessions;
pub(super) use builder::extract_reply;
pub(super) use cache::DigestCache;
pub use filter::{DigestFilter, FileAccess, JobGrouping};
pub(super) use job::MIN_JOB_RUNS;
pub use listing::DigestPage;
pub(super) use listing::{complete_digest, list_digests};
pub(super) use record::DigestRecord;
pub use session_digest::{OpenTodo, ParentLink, SessionDigest, UnresolvedFailure};

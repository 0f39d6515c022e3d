//! The text that the model receives unasked: the persona and its policies, the notes, and notices.

mod baseline;
mod delivery;
pub(crate) mod error_hint;
pub mod handoff;
pub mod log_section;
mod missing_files;
pub mod notes;
mod notes_notice;
mod notice;
mod profile;
pub mod project_notice;
mod quotation;
pub mod record;
mod state;

pub use baseline::CurrentNotes;
pub use delivery::{NoticeDelivery, PendingDelivery};
pub use missing_files::MissingFileFinder;
pub use notice::Notice;
pub use profile::{AgentProfile, AvailableTools};
pub use state::{CompactionTiming, PromptState};

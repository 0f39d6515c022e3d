//! Project identity, the registry of sessions, and the paths of both.

mod binding;
mod branch;
mod data_directory;
mod git;
mod git_config;
mod message;
mod origin;
mod paths;
mod record;
mod resolver;
mod session_context;
mod session_header;
mod session_key;
mod session_registry;
#[cfg(test)]
mod tests;

pub use branch::read_branch;
pub use data_directory::DataDirectory;
pub use message::{ProjectMessage, take_message};
pub use paths::{Project, SessionPaths};
pub use record::{
    ProjectRecord, find_project_by_origin, list_origins, read_last_root, read_last_use_time, write_project_record,
};
pub use resolver::{GitAccess, ProjectResolver, locate_work_tree};
pub use session_context::SessionContext;
pub use session_header::{ParentSession, SessionHeader, SessionRelation};
pub use session_key::{SessionKey, list_session_keys, strip_id_prefix};
pub use session_registry::{
    Ancestor, SessionRecord, find_session_project, list_ancestors, read_session_record, write_session_record,
};

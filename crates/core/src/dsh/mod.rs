//! Every string and event shape that is specific to dsh.

mod denial;
mod events;
mod exit_code;
mod host;
mod job_spills;
mod persistent_shell;
pub mod preset;
mod tool_output;

pub use denial::FailedCall;
pub use events::{METADATA_EVENT_TYPES, convert_message, convert_metadata};
pub use host::DshHost;
pub use job_spills::JobSpills;
pub use persistent_shell::{PERSISTENT_SHELL_NOTE, format_variable_setup};

/// The tool that runs a program in dsh's code mode.
pub const PROGRAM_TOOL: &str = "run_code";
/// The value of dsh's sandbox mode that forbids writes.
pub const READ_ONLY_MODE: &str = "read-only";

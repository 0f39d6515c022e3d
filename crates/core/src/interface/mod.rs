//! The ways to call an operation. Each module parses its input, calls `service`, and renders the result.

mod arguments;
pub mod host_error;
pub mod mcp;
pub mod mcp_message;
pub mod memory_command;
mod memory_request;
mod memory_row;
pub mod memory_tool;
pub mod notes_subcommand;
pub mod page;
pub mod prolong_command;
mod recall_row;
pub mod recall_tool;
mod reply;
mod tool_definition;

pub use reply::Reply;
pub use tool_definition::ToolDefinition;

//! dsh as the host of a log.

use super::{exit_code, tool_output};
use crate::log::{Host, RestoredOutput, ToolOutput};

pub struct DshHost;

impl Host for DshHost {
    fn parse_exit_code(&self, tool: &str, text: &str) -> Option<i32> {
        exit_code::parse_exit_code(tool, text)
    }

    fn restore_output(&self, text: String, output: ToolOutput) -> RestoredOutput {
        tool_output::restore_output(text, output)
    }
}

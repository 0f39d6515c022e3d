//! Static analysis of shell scripts: what each command prints and writes. It runs nothing.

mod output;
mod parser;

pub use output::{
    has_quiet_option, is_printer, is_reader, is_shown, list_file_arguments, list_printing_commands,
    list_written_content,
};
pub use parser::{SimpleCommand, get_file_name, parse_script};

/// The tools whose `command` argument is a script.
pub const SHELL_TOOLS: [&str; 2] = ["bash", "pwsh"];

/// Whether the exit code of `script` may be that of a later command than one that failed. It does not parse `script`.
pub fn may_mask_exit_code(script: &str) -> bool {
    script.contains(['|', ';', '\n'])
}

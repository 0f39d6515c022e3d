//! The `prolong` command. It parses arguments, calls an operation of `prolong-core`, and prints the result.

mod arguments;
mod commands;
mod context;
mod mcp;
mod output;
mod progress;
mod views;

use std::process::ExitCode;

use clap::Parser;

use self::arguments::Arguments;
use self::context::Context;
use self::output::{Outcome, Printer};

fn main() -> ExitCode {
    let Arguments { options, command } = Arguments::parse();
    let printer = Printer::new(&options);
    let result = Context::new(options, printer).and_then(|context| commands::run_command(&context, command));
    let outcome = result.unwrap_or_else(|error| printer.print_error(&error));
    ExitCode::from(match outcome {
        Outcome::Success => 0,
        Outcome::NoMatch => 1,
        Outcome::Failure => 2,
    })
}

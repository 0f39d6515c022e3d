//! One function for each subcommand.

mod erase;
mod notes;
mod recall;
mod transfer;

use clap::CommandFactory;
use clap_complete::Shell;
use prolong_core::Result;
use prolong_core::archive::ExistingFile;
use prolong_core::erasure::EraseMode;
use prolong_core::render::user::storage_status::format_storage_status;
use prolong_core::service::storage_status::{StatusExtent, get_storage_status};

use crate::arguments::{Arguments, Command};
use crate::context::Context;
use crate::mcp::serve_stdio;
use crate::output::Outcome;

pub fn run_command(context: &Context, command: Command) -> Result<Outcome> {
    match command {
        Command::Search(arguments) => recall::run_search(context, arguments),
        Command::Sessions(arguments) => recall::run_sessions(context, arguments),
        Command::Show(arguments) => recall::run_show(context, arguments),
        Command::Notes { command } => notes::run_notes(context, command),
        Command::Forget { session, dry_run } => erase::run_forget(context, &session, select_erase_mode(dry_run)),
        Command::Redact { text, dry_run } => erase::run_redact(context, text.join(" "), select_erase_mode(dry_run)),
        Command::Status => run_status(context),
        Command::Import(arguments) => transfer::run_import(context, arguments),
        Command::Export { file, force } => {
            transfer::run_export(context, &file, if force { ExistingFile::Replace } else { ExistingFile::Keep })
        }
        Command::Restore { file } => transfer::run_restore(context, &file),
        Command::Mcp => serve_stdio(context).map(|()| Outcome::Success),
        Command::Completions { shell } => print_completions(context, shell),
    }
}

fn select_erase_mode(dry_run: bool) -> EraseMode {
    if dry_run { EraseMode::Preview } else { EraseMode::Apply }
}

fn run_status(context: &Context) -> Result<Outcome> {
    let extent = if context.options.all_projects { StatusExtent::AllProjects } else { StatusExtent::CurrentProject };
    context.printer.print_result(&get_storage_status(&context.open_workspace()?, extent)?, format_storage_status)
}

fn print_completions(context: &Context, shell: Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "prolong", &mut script);
    context.printer.print_raw(&String::from_utf8_lossy(&script))
}

//! `notes`: the operations of `/memory`.

use prolong_core::Result;
use prolong_core::interface::memory_command::{MemoryRequest, parse_path};
use prolong_core::interface::notes_subcommand::{execute_request, format_response, parse_addition};
use prolong_core::notes::{CredentialPolicy, Scope};
use prolong_core::service::Workspace;
use prolong_core::service::forget_note::ForgetMode;

use crate::arguments::NotesCommand;
use crate::context::Context;
use crate::output::Outcome;

pub fn run_notes(context: &Context, command: Option<NotesCommand>) -> Result<Outcome> {
    let workspace = context.open_workspace()?;
    let request = create_request(&workspace, command)?;
    context.printer.print_result(&execute_request(workspace, request)?, format_response)
}

fn create_request(workspace: &Workspace, command: Option<NotesCommand>) -> Result<MemoryRequest> {
    let parse_optional_path = |path: Option<String>| path.as_deref().map(parse_path).transpose();
    Ok(match command.unwrap_or(NotesCommand::List) {
        NotesCommand::List => MemoryRequest::Overview,
        NotesCommand::Show { path } => MemoryRequest::Show { path: parse_path(&path.unwrap_or_default())? },
        NotesCommand::Add { force, words } => {
            parse_addition(workspace, &words, if force { CredentialPolicy::Allow } else { CredentialPolicy::Reject })?
        }
        NotesCommand::History { path } => MemoryRequest::History { path: parse_optional_path(path)? },
        NotesCommand::Undo { path } => MemoryRequest::Undo { path: parse_optional_path(path)? },
        NotesCommand::Redo => MemoryRequest::Redo,
        NotesCommand::Forget { path, yes } => {
            let mode = if yes { ForgetMode::Confirmed } else { ForgetMode::SingleNote };
            MemoryRequest::Forget { path: parse_path(&path)?, mode }
        }
        NotesCommand::Import { source, user } => MemoryRequest::Import {
            scope: if user { Scope::User } else { Scope::Repo },
            source: std::path::absolute(source)?,
        },
        NotesCommand::Detach => MemoryRequest::Detach,
        NotesCommand::Attach { target } => MemoryRequest::Attach { project: target },
    })
}

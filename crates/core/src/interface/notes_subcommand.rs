//! `prolong notes`: the requests of `/memory`, from a terminal.

use super::memory_command::{self, MemoryRequest, MemoryResponse};
use super::memory_request::{create_addition, split_addition};
use crate::Result;
use crate::notes::{CredentialPolicy, Scope};
use crate::render::Audience;
use crate::service::Workspace;
use crate::service::notes::NoteOrListing;

/// `words` are the shell's arguments: an optional path, then the line.
pub fn parse_addition(
    workspace: &Workspace,
    words: &[String],
    credential_policy: CredentialPolicy,
) -> Result<MemoryRequest> {
    let text = words.join(" ");
    // The shell has removed the quotes of a path with spaces.
    let quoted_split = match words {
        [path, _, ..] if path.contains(' ') && path.ends_with(".md") => Some(text.split_at(path.len())),
        _ => None,
    };
    let (path, line) = split_addition(workspace, &text, quoted_split)?;
    create_addition(path, line, credential_policy)
}

/// Registers the directory's project only if `request` writes to its notes.
pub fn execute_request(mut workspace: Workspace, request: MemoryRequest) -> Result<MemoryResponse> {
    let written_scope = match &request {
        MemoryRequest::Add { path, .. } => Some(path.scope),
        MemoryRequest::Import { scope, .. } => Some(*scope),
        _ => None,
    };
    if let (Some(Scope::Repo), Some(directory)) = (written_scope, workspace.directory.clone()) {
        workspace = workspace.register_project(&directory)?;
    }
    memory_command::execute_request(&workspace, request)
}

pub fn format_response(response: &MemoryResponse, audience: Audience) -> String {
    match response {
        // The whole text and nothing else, so that it can be piped.
        MemoryResponse::Show(NoteOrListing::Note { text, is_masked: false, .. }) => text.clone(),
        _ => memory_command::format_response(response, audience),
    }
}

//! Keeps the secret values of the environment and of a project's dotenv files out of the notes that an agent writes.

use super::workspace::Workspace;
use crate::log::KnownSecretStore;
use crate::notes::edit::find_line_number;
use crate::{NoteError, Result};

/// Fails if `new_text` has a known secret value that `current_text` lacks.
pub(super) fn reject_known_secrets(workspace: &Workspace, current_text: &str, new_text: &str) -> Result<()> {
    let work_tree = workspace.project.as_ref().and_then(|project| project.work_tree.as_ref());
    let Some(root) = work_tree.or(workspace.directory.as_ref()) else { return Ok(()) };
    let user_home = workspace.engine.data_directory.get_user_home();
    let known_secrets = match workspace.engine.get_log_service() {
        Some(service) => service.known_secrets.read_secrets(root, Vec::new(), user_home),
        None => KnownSecretStore::new(Vec::new()).read_secrets(root, Vec::new(), user_home),
    };
    let Some(secret) = known_secrets.find_first_added(current_text, new_text) else { return Ok(()) };
    let line = find_line_number(new_text, secret.span.start);
    Err(NoteError::ContainsCredential { credential_kind: secret.kind, line }.into())
}

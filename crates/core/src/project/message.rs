//! What the user is told, once, about the project that a directory was given.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::paths::Project;
use crate::Result;
use crate::fs::{DirectoryPath, read_json, remove_file, write_json};
use crate::hash::hash_to_hex;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ProjectMessage {
    /// The clone shares the project that was last used in `other_directory`.
    JoinedClone { project: String, other_directory: PathBuf },
    /// The path belonged to `project`, and now has a new one.
    EarlierProject { project: String },
}

pub fn write_message(project: &Project, work_tree: &Path, message: &ProjectMessage) -> Result<()> {
    write_json(&get_messages_path(project), &format_file_name(work_tree), message)
}

/// Returns the message for the project's work tree, and removes it.
pub fn take_message(project: &Project) -> Result<Option<ProjectMessage>> {
    let Some(file_name) = project.work_tree.as_deref().map(format_file_name) else { return Ok(None) };
    let messages_path = get_messages_path(project);
    let message = read_json(&messages_path, &file_name)?;
    if message.is_some() {
        remove_file(&messages_path.open()?, &file_name)?;
    }
    Ok(message)
}

fn get_messages_path(project: &Project) -> DirectoryPath {
    project.get_data_path().join("messages")
}

fn format_file_name(work_tree: &Path) -> String {
    format!("{}.json", hash_to_hex(work_tree.as_os_str().as_encoded_bytes()))
}

//! A command of the memory protocol.

use super::path::NotePath;

#[derive(Clone, Debug)]
pub enum Command {
    View { path: NotePath, range: Option<[i64; 2]> },
    Create { path: NotePath, text: String },
    Replace { path: NotePath, old_text: String, new_text: String },
    Insert { path: NotePath, line: i64, text: String },
    Delete { path: NotePath },
    Rename { from: NotePath, to: NotePath },
}

impl Command {
    pub const NAMES: [&str; 6] = ["view", "create", "str_replace", "insert", "delete", "rename"];

    pub fn get_path(&self) -> &NotePath {
        match self {
            Self::View { path, .. }
            | Self::Create { path, .. }
            | Self::Replace { path, .. }
            | Self::Insert { path, .. }
            | Self::Delete { path }
            | Self::Rename { from: path, .. } => path,
        }
    }
}

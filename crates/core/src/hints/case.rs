//! One occurrence of an error, and what resolved it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Case {
    pub signature: u64,
    pub steps: Vec<Step>,
    /// The time of the success.
    pub time: Timestamp,
    /// The log lines from the failure to the success.
    pub lines: [u32; 2],
}

/// Steps with an equal `key` do the same thing, perhaps with other arguments.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Step {
    Command {
        key: String,
        text: String,
    },
    /// `added_line` is a new line that names the subject of the error.
    Edit {
        key: String,
        path: String,
        added_line: Option<String>,
    },
    /// The successful command, where it differs from the one that failed.
    Replacement {
        key: String,
        text: String,
    },
}

impl Step {
    pub fn get_key(&self) -> &str {
        match self {
            Self::Command { key, .. } | Self::Edit { key, .. } | Self::Replacement { key, .. } => key,
        }
    }
}

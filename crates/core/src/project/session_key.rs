//! The name of a session on disk.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fs::{DirectoryPath, encode_path_segment};

/// Starts the ids that dsh generates.
const ID_PREFIX: &str = "session-";

/// A session id encoded as one path segment. For dsh's own ids the two are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionKey(String);

impl SessionKey {
    pub fn from_id(session_id: &str) -> Self {
        Self(encode_path_segment(session_id))
    }

    /// Wraps a `name` that a directory listing returned, which is encoded already.
    pub fn from_directory_name(name: String) -> Self {
        Self(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the id starts with `prefix`, in any letter case. Either may omit `session-`.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        let prefix = prefix.to_lowercase();
        self.0.starts_with(&prefix) || strip_id_prefix(&self.0).starts_with(strip_id_prefix(&prefix))
    }
}

/// The part of `id` that distinguishes it from dsh's other ids.
pub fn strip_id_prefix(id: &str) -> &str {
    id.strip_prefix(ID_PREFIX).unwrap_or(id)
}

impl AsRef<Path> for SessionKey {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

impl fmt::Display for SessionKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The sessions that have a directory in `path`, sorted.
pub fn list_session_keys(path: &DirectoryPath) -> Result<Vec<SessionKey>> {
    let Some(directory) = path.open_existing()? else { return Ok(Vec::new()) };
    let mut names = directory.list_names()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names.into_iter().map(SessionKey::from_directory_name).collect())
}

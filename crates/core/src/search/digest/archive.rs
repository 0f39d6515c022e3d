//! The sessions that the user has archived in the host.

use std::collections::BTreeSet;

use crate::Result;
use crate::fs::{read_json, write_json};
use crate::project::{DataDirectory, SessionKey};

const ARCHIVE_FILE: &str = "archived-sessions.json";

/// Empty if the record is unreadable, since the flag is only informative.
pub fn read_archived_sessions(data_directory: &DataDirectory) -> BTreeSet<SessionKey> {
    read_json(&data_directory.get_settings_path(), ARCHIVE_FILE).unwrap_or_default().unwrap_or_default()
}

/// Replaces the record with the host's complete list.
pub fn store_archived_sessions(data_directory: &DataDirectory, session_ids: &[String]) -> Result<()> {
    let sessions = session_ids.iter().map(|id| SessionKey::from_id(id)).collect();
    if read_archived_sessions(data_directory) == sessions {
        return Ok(());
    }
    let _lock = data_directory.lock_records()?;
    write_json(&data_directory.get_settings_path(), ARCHIVE_FILE, &sessions)
}

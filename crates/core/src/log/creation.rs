//! Prepares the directory of a new log.

use super::directory::{create_log_directory, record_work_tree};
use super::tombstone::mark_logged;
use crate::Result;
use crate::config::StorageLocation;
use crate::fs::Directory;
use crate::project::{DataDirectory, Project, SessionKey};

/// Creates the directory, and records it so that an erasure finds it and its deletion is detected.
pub fn prepare_log_directory(
    data_directory: &DataDirectory,
    project: &Project,
    session: &SessionKey,
    location: StorageLocation,
) -> Result<Directory> {
    let directory = create_log_directory(project, session, location)?;
    if project.get_log_root(location) == project.get_sessions_path() {
        mark_logged(data_directory, session)?;
    } else {
        record_work_tree(data_directory, project)?;
    }
    Ok(directory)
}

//! The state of a session's log. It distinguishes failing writes from denied reads.

use std::path::PathBuf;
use std::sync::Arc;

use super::agent_import::find_agent_histories;
use super::session::Session;
use crate::config::LogConfig;
use crate::fs::OpenMode;
use crate::import::AgentHistory;
use crate::log::denials::{Denials, read_denials};
use crate::log::directory::list_sessions;
use crate::log::file::LogFile;
use crate::log::{FLUSH_TIMEOUT, SessionLog};
use crate::project::{DataDirectory, SessionPaths};
use crate::warnings::DisabledFeature;
use crate::{Error, Result};

pub struct LogStatus {
    /// `None` until the session's project is registered.
    pub path: Option<PathBuf>,
    pub config: Arc<LogConfig>,
    pub write_state: WriteState,
    /// `None` while the disk is stalled, since reading would block.
    pub stored: Option<StoredLog>,
    pub disabled_features: Vec<DisabledFeature>,
    pub agent_histories: Vec<AgentHistory>,
}

pub enum WriteState {
    Writable,
    /// `logWindow` is -1.
    Disabled,
    Forgotten,
    Failed(Arc<Error>),
}

#[derive(Default)]
pub struct StoredLog {
    pub section_count: usize,
    pub last_seq: Option<u32>,
    pub denials: Denials,
    pub disk_usage: Option<DiskUsage>,
}

#[derive(Default)]
pub struct DiskUsage {
    /// The size of this session's log.
    pub log_bytes: u64,
    pub log_count: usize,
    pub project_log_bytes: u64,
}

pub fn get_log_status(session: &Session) -> Result<LogStatus> {
    let log = session.state.get_log().ok_or(Error::LogDisabled)?;
    let config = log.service.config.clone();
    let writer = &log.service.writer;
    if !writer.is_stalled() {
        // The writer thread counts denied calls.
        writer.start_flush().wait_for_result(FLUSH_TIMEOUT);
    }
    Ok(LogStatus {
        path: log.find_path(),
        write_state: get_write_state(&log),
        stored: (!writer.is_stalled()).then(|| read_stored_log(session, &config)),
        disabled_features: session.engine.warnings.list_disabled_features(),
        agent_histories: if writer.is_stalled() { Vec::new() } else { find_agent_histories(&session.engine) },
        config,
    })
}

/// The event of the command that asks has just been written, so the state is current.
fn get_write_state(log: &SessionLog) -> WriteState {
    if !log.service.config.is_enabled() {
        WriteState::Disabled
    } else if log.is_disabled() {
        WriteState::Forgotten
    } else if log.service.writer.is_stalled() {
        WriteState::Failed(Error::DiskTimeout { timeout: FLUSH_TIMEOUT }.into())
    } else {
        log.get_last_error().map_or(WriteState::Writable, WriteState::Failed)
    }
}

fn read_stored_log(session: &Session, config: &LogConfig) -> StoredLog {
    let context = session.get_context();
    let denials = read_denials(&context.data_directory, &context.session_key).unwrap_or_default();
    let Ok(Some(paths)) = context.find_paths() else { return StoredLog { denials, ..StoredLog::default() } };
    let (section_count, last_seq) = count_sections(&paths, config).unwrap_or_default();
    let disk_usage = measure_disk_usage(&context.data_directory, &paths, config).ok();
    StoredLog { section_count, last_seq, denials, disk_usage }
}

/// The number of sections, and the `seq` of the last one.
fn count_sections(paths: &SessionPaths, config: &LogConfig) -> Result<(usize, Option<u32>)> {
    let directory = paths.project.get_log_root(config.log_location).join(&paths.session_key).open()?;
    let log = LogFile::open(&directory, &config.log_file, OpenMode::Read)?;
    Ok((log.count_events()?, log.find_last_event()?.map(|event| event.seq)))
}

/// Costs one `stat` for each session.
fn measure_disk_usage(data_directory: &DataDirectory, paths: &SessionPaths, config: &LogConfig) -> Result<DiskUsage> {
    let mut usage = DiskUsage::default();
    for log_root in paths.project.list_log_roots() {
        let root_path = log_root.to_path_buf();
        for session in list_sessions(data_directory, &paths.project, &log_root)? {
            let Ok(metadata) = fs_err::symlink_metadata(root_path.join(&session).join(&config.log_file)) else {
                continue;
            };
            usage.log_count += 1;
            usage.project_log_bytes += metadata.len();
            if session == paths.session_key {
                usage.log_bytes += metadata.len();
            }
        }
    }
    Ok(usage)
}

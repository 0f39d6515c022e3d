//! The row `prolong-memory`.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::parse::{check_range, deserialize_row, parse_row};
use super::storage::StorageLocation;
use crate::fs::validate_file_name;
use crate::{ConfigProblem, Error, Result};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LogConfig {
    pub log_file: String,
    pub log_location: StorageLocation,
    log_window: i64,
    pub prompt_order: Option<f64>,
    pub register_prompt: bool,
    pub register_command: bool,
    pub deny_keep: usize,
    pub retain_days: u32,
}

/// How much of a session its log retains.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LogWindow {
    Disabled,
    Unlimited,
    LastSections(usize),
}

impl Default for LogConfig {
    fn default() -> Self {
        Self {
            log_file: "log.txt".into(),
            log_location: StorageLocation::Home,
            log_window: 0,
            prompt_order: None,
            register_prompt: true,
            register_command: true,
            deny_keep: 20,
            retain_days: 0,
        }
    }
}

impl LogConfig {
    pub fn parse(json: &str) -> Result<Self> {
        let config: Self = deserialize_row(parse_row(json)?)?;
        if let Err(reason) = validate_file_name(&config.log_file) {
            return Err(Error::invalid_config("logFile", ConfigProblem::InvalidFileName(reason)));
        }
        if config.log_file.eq_ignore_ascii_case("memories") {
            return Err(Error::invalid_config("logFile", ConfigProblem::ReservedFileName));
        }
        if config.log_window < -1 {
            return Err(Error::invalid_config("logWindow", ConfigProblem::InvalidLogWindow));
        }
        check_range("denyKeep", config.deny_keep, 0..=1_000)?;
        Ok(config)
    }

    pub fn get_window(&self) -> LogWindow {
        match usize::try_from(self.log_window) {
            Err(_) => LogWindow::Disabled,
            Ok(0) => LogWindow::Unlimited,
            Ok(section_count) => LogWindow::LastSections(section_count),
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.get_window() != LogWindow::Disabled
    }

    /// A log whose last event precedes this time has expired. `None` if logs never expire.
    pub fn get_retention_cutoff(&self) -> Option<Timestamp> {
        if self.retain_days == 0 {
            return None;
        }
        Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(self.retain_days))).ok()
    }
}

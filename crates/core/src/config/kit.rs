//! The row `coding-kit`, and a preset's `persona` row, which overrides it.

use serde::{Deserialize, Serialize};

use super::limits::{MAX_NOTE_BYTES, MAX_SCOPE_ENTRIES};
use super::parse::{check_range, deserialize_row, parse_row, serialize_row};
use super::storage::StorageLocation;
use crate::{ConfigProblem, Error, Result};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct KitConfig {
    /// A custom persona. `None` selects the built-in prompt.
    pub text: Option<String>,
    pub include_harness_identity: bool,
    pub memory: bool,
    pub recall: bool,
    pub tool_name: String,
    pub recall_tool_name: String,
    pub cross_project_recall: bool,
    pub all_presets: bool,
    pub handoff: bool,
    pub error_hints: bool,
    /// `None` selects a default that depends on `repo_location`.
    pub repo_load_bytes: Option<usize>,
    pub auto_load_lines: usize,
    pub auto_load_bytes: usize,
    pub max_view_bytes: usize,
    pub max_write_bytes: usize,
    pub max_list_entries: usize,
    pub repo_location: StorageLocation,
}

impl Default for KitConfig {
    fn default() -> Self {
        Self {
            text: None,
            include_harness_identity: false,
            memory: true,
            recall: true,
            tool_name: "memory".into(),
            recall_tool_name: "recall".into(),
            cross_project_recall: false,
            all_presets: true,
            handoff: true,
            error_hints: true,
            repo_load_bytes: None,
            auto_load_lines: 200,
            auto_load_bytes: 25_000,
            max_view_bytes: 50_000,
            max_write_bytes: 200_000,
            max_list_entries: 200,
            repo_location: StorageLocation::Home,
        }
    }
}

impl KitConfig {
    pub fn parse(json: &str) -> Result<Self> {
        deserialize_row::<Self>(parse_row(json)?)?.validate()
    }

    /// Returns this configuration with the keys of the `persona` row in `json`.
    pub fn apply_overrides(&self, json: &str) -> Result<Self> {
        let overrides = parse_row(json)?;
        if overrides.contains_key("repoLocation") {
            return Err(Error::invalid_config("repoLocation", ConfigProblem::NotOverridable));
        }
        let mut row = serialize_row(self)?;
        row.extend(overrides);
        deserialize_row::<Self>(row)?.validate()
    }

    /// Notes in the work tree come with a clone, so by default they are only listed.
    pub fn get_repo_load_bytes(&self) -> usize {
        self.repo_load_bytes.unwrap_or(if self.repo_location == StorageLocation::Home { 8_000 } else { 0 })
    }

    fn validate(self) -> Result<Self> {
        check_tool_name("toolName", &self.tool_name, &self.recall_tool_name)?;
        check_tool_name("recallToolName", &self.recall_tool_name, &self.tool_name)?;
        check_range("autoLoadLines", self.auto_load_lines, 0..=100_000)?;
        check_range("autoLoadBytes", self.auto_load_bytes, 0..=MAX_NOTE_BYTES)?;
        check_range("repoLoadBytes", self.get_repo_load_bytes(), 0..=MAX_NOTE_BYTES)?;
        check_range("maxViewBytes", self.max_view_bytes, 1_000..=MAX_NOTE_BYTES)?;
        check_range("maxWriteBytes", self.max_write_bytes, 1..=MAX_NOTE_BYTES)?;
        check_range("maxListEntries", self.max_list_entries, 1..=MAX_SCOPE_ENTRIES)?;
        Ok(self)
    }
}

fn check_tool_name(key: &str, name: &str, other_name: &str) -> Result<()> {
    let is_well_formed = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.len() <= 64
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if !is_well_formed {
        return Err(Error::invalid_config(key, ConfigProblem::InvalidToolName));
    }
    if [other_name, "run_code"].contains(&name) {
        return Err(Error::invalid_config(key, ConfigProblem::DuplicateToolName { name: name.into() }));
    }
    Ok(())
}

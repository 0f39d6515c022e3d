//! Failures that the host's JavaScript reports.

use serde::Deserialize;

pub const SUPPORTED_VERSIONS: &str = "0.1.0-rc.8 – 0.2";

#[derive(Debug, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HostProblem {
    #[error("another plugin has a tool of that name. Set {config_key} on the coding-kit row to use both.")]
    DuplicateTool { config_key: String },
    #[error("the plugin is mounted twice. Remove one of the rows.")]
    DuplicateRow,
    #[error("{message}. Remove the preset's other persona row.")]
    DuplicatePersona { message: String },
    #[error("this profile has no directory for the user's presets")]
    NoPresetDirectory,
    #[error("this profile has no `standard` preset to derive it from")]
    NoStandardPreset,
    #[error("{path} was not changed: expected a YAML list of patches{}", format_detail(detail.as_deref()))]
    InvalidPatchFile { path: String, detail: Option<String> },
    /// `detail` names the API that this dsh lacks.
    #[error("this dsh lacks an API ({detail}). This plugin supports dsh {SUPPORTED_VERSIONS}.")]
    MissingApi { detail: String },
    /// Any other exception. Its message comes from dsh or Node.js.
    #[error("{message}")]
    Exception { message: String },
}

pub fn format_detail(detail: Option<&str>) -> String {
    detail.map(|detail| format!(" ({detail})")).unwrap_or_default()
}

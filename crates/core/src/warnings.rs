//! Reports failures that do not fail an operation, through a callback that the host supplies.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::Cause;

/// A part of the plugin that a failure can disable. `Display` gives the subject of "… is off".
#[derive(Clone, Debug, Deserialize, PartialEq, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Feature {
    #[error("The {0} tool")]
    Tool(String),
    #[error("/{0}")]
    Command(String),
    #[error("The {0} row")]
    Row(String),
    #[error("A second {0} row")]
    SecondRow(String),
    #[error("The settings form of {0}")]
    SettingsForm(String),
    #[error("A preset's new settings")]
    PresetSettings,
    #[error("Sharing the settings with the prolong command")]
    SharedSettings,
    #[error("The coding-kit preset")]
    Preset,
    #[error("Memory on every preset")]
    AllPresets,
    #[error("The Memory page")]
    MemoryPage,

    #[error("The kit's persona")]
    Persona,
    #[error("The prompt")]
    Prompt,
    #[error("Part of the prompt")]
    PromptPart,
    #[error("The log's prompt section")]
    LogSection,
    #[error("$DSH_PROLONG_LOG")]
    ShellVariables,
    #[error("Announcing changes to the model")]
    Notices,
    #[error("The notice before a retry")]
    RetryNotice,

    #[error("Following sessions")]
    SessionTracking,
    #[error("Following some {0} events")]
    EventTracking(String),
    #[error("Following the read-only mode")]
    SandboxTracking,
    #[error("Following the working directory")]
    DirectoryTracking,
    #[error("Marking archived sessions")]
    ArchiveTracking,
    #[error("Logging some {0} events")]
    EventLogging(String),
    #[error("Catching up a log")]
    LogReplay,
    #[error("Catching up on events from before a restart")]
    RestartReplay,
}

#[derive(Clone, PartialEq)]
pub struct DisabledFeature {
    pub feature: Feature,
    pub cause: Cause,
}

#[derive(Clone)]
pub struct Warnings {
    on_warning: Arc<dyn Fn(&str) + Send + Sync>,
    disabled_features: Arc<Mutex<Vec<DisabledFeature>>>,
}

impl Warnings {
    pub fn new(on_warning: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Arc::new(on_warning), disabled_features: Arc::default() }
    }

    pub fn report_warning(&self, message: &str) {
        (self.on_warning)(message);
    }

    /// Warns once that `feature` is disabled, and retains `cause` for the status report.
    pub fn report_disabled_feature(&self, feature: Feature, cause: Cause) {
        let entry = DisabledFeature { feature, cause };
        let mut disabled_features = self.disabled_features.lock();
        if !disabled_features.contains(&entry) {
            self.report_warning(&format!("{} is off: {}", entry.feature, entry.cause));
            disabled_features.push(entry);
        }
    }

    pub fn list_disabled_features(&self) -> Vec<DisabledFeature> {
        self.disabled_features.lock().clone()
    }
}

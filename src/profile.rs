use std::sync::Arc;

use napi_derive::napi;
use prolong_core::config::KitConfig;
use prolong_core::interface::{memory_tool, recall_tool};
use prolong_core::prompt;

use crate::to_napi_error;

/// The tools that one agent can call.
#[napi(object)]
pub struct AvailableTools {
    pub has_goal: bool,
    pub has_tasks: bool,
    pub has_memory: bool,
    pub has_recall: bool,
}

impl From<AvailableTools> for prompt::AvailableTools {
    fn from(AvailableTools { has_goal, has_tasks, has_memory, has_recall }: AvailableTools) -> Self {
        Self { has_goal, has_tasks, has_memory, has_recall }
    }
}

/// A validated `coding-kit` or `persona` row, with the prompt and the tools that it defines.
#[napi]
pub struct AgentProfile(pub(crate) Arc<prompt::AgentProfile>);

#[napi]
impl AgentProfile {
    /// Takes the `coding-kit` row as JSON. Throws if it is invalid.
    #[napi(constructor, catch_unwind)]
    pub fn new(row: String) -> napi::Result<Self> {
        Self::from_config(KitConfig::parse(&row))
    }

    /// Returns this profile with the keys of a `persona` row. Throws if the row is invalid.
    #[napi(catch_unwind)]
    pub fn apply_overrides(&self, row: String) -> napi::Result<AgentProfile> {
        Self::from_config(self.0.config.apply_overrides(&row))
    }

    /// The same tools and notes, for an agent that keeps the persona of its own preset.
    #[napi(catch_unwind)]
    pub fn without_persona(&self) -> AgentProfile {
        Self(prompt::AgentProfile::without_persona(self.0.config.clone()).into())
    }

    #[napi(getter)]
    pub fn persona(&self) -> Option<&str> {
        self.0.get_persona()
    }

    /// For a dsh that states the working directory itself.
    #[napi(getter)]
    pub fn persona_without_directory(&self) -> Option<String> {
        self.0.get_persona_without_directory()
    }

    #[napi(getter)]
    pub fn include_harness_identity(&self) -> bool {
        self.0.config.include_harness_identity
    }

    #[napi(getter)]
    pub fn all_presets(&self) -> bool {
        self.0.config.all_presets
    }

    /// The tool's name, description and parameters as JSON, unless it is disabled.
    #[napi(getter)]
    pub fn memory_tool(&self) -> Option<String> {
        self.0.config.memory.then(|| memory_tool::get_definition(&self.0.config).to_json())
    }

    #[napi(getter)]
    pub fn recall_tool(&self) -> Option<String> {
        self.0.config.recall.then(|| recall_tool::get_definition(&self.0.config).to_json())
    }

    #[napi(catch_unwind)]
    pub fn format_policies(&self, tools: AvailableTools) -> String {
        self.0.format_policies(tools.into())
    }

    fn from_config(config: prolong_core::Result<KitConfig>) -> napi::Result<Self> {
        config.and_then(prompt::AgentProfile::new).map(|profile| Self(profile.into())).map_err(to_napi_error)
    }
}

//! The persona and the policies that follow it.

use std::sync::Arc;

use crate::config::KitConfig;
use crate::hash::hash_bytes;
use crate::text::quote_text;
use crate::{ConfigProblem, Error, Result};

const OPENING: &str = include_str!("../../prompts/opening.md");
const GOAL: &str = include_str!("../../prompts/goal.md");
const TASKS: &str = include_str!("../../prompts/tasks.md");
const MEMORY: &str = include_str!("../../prompts/memory.md");
const RECALL: &str = include_str!("../../prompts/recall.md");
const CONDUCT: &str = include_str!("../../prompts/conduct.md");
const DIRECTORY_SENTENCE: &str = " Your working directory is {{prolong_cwd}}.";

/// The tools that one agent can call. Its prompt mentions no others.
#[derive(Clone, Copy, PartialEq)]
pub struct AvailableTools {
    pub has_goal: bool,
    pub has_tasks: bool,
    pub has_memory: bool,
    pub has_recall: bool,
}

/// A validated configuration and the prompt text derived from it.
pub struct AgentProfile {
    pub config: Arc<KitConfig>,
    /// Equal for profiles that give the same notes in the prompt.
    pub hash: u64,
    /// A template for dsh to fill in. `None` if the agent keeps the persona of its own preset.
    persona: Option<String>,
    memory_policy: String,
    recall_policy: String,
}

impl AgentProfile {
    pub fn new(config: KitConfig) -> Result<Self> {
        let persona = validate_template(config.text.as_deref().unwrap_or(OPENING))?;
        Ok(Self { persona: Some(persona), ..Self::without_persona(config.into()) })
    }

    pub fn without_persona(config: Arc<KitConfig>) -> Self {
        Self {
            hash: hash_bytes(format!("{} {config:?}", env!("CARGO_PKG_VERSION"))),
            persona: None,
            memory_policy: MEMORY.replace("{tool}", &config.tool_name),
            recall_policy: RECALL.replace("{tool}", &config.recall_tool_name),
            config,
        }
    }

    pub fn get_persona(&self) -> Option<&str> {
        self.persona.as_deref()
    }

    /// For a host whose agents can change directory. That host states the current one itself, outside the prefix.
    pub fn get_persona_without_directory(&self) -> Option<String> {
        let persona = self.persona.as_ref()?;
        Some(if self.config.text.is_some() { persona.clone() } else { persona.replace(DIRECTORY_SENTENCE, "") })
    }

    /// Any persona but the built-in one is followed only by the policies for the memory and recall tools.
    pub fn format_policies(&self, tools: AvailableTools) -> String {
        let is_built_in = self.persona.is_some() && self.config.text.is_none();
        let parts = [
            (is_built_in && tools.has_goal, GOAL),
            (is_built_in && tools.has_tasks, TASKS),
            (tools.has_memory, &self.memory_policy),
            (tools.has_recall, &self.recall_policy),
            (is_built_in, CONDUCT),
        ];
        parts
            .iter()
            .filter(|(is_included, _)| *is_included)
            .map(|(_, text)| text.trim_end())
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

/// An unknown reference would fail every turn, so it is rejected at load. Newer dsh has no `cwd` variable.
fn validate_template(text: &str) -> Result<String> {
    for (offset, _) in text.match_indices("{{") {
        if !["{{provider}}", "{{model}}", "{{cwd}}"].iter().any(|known| text[offset..].starts_with(known)) {
            let reference = quote_text(text[offset..].split_inclusive("}}").next().unwrap_or_default(), 40);
            return Err(Error::invalid_config("text", ConfigProblem::UnknownVariable { reference }));
        }
    }
    Ok(text.trim().replace("{{cwd}}", "{{prolong_cwd}}"))
}

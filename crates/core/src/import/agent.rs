//! The agents whose history can be imported, and their data directories.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    ClaudeCode,
    Codex,
}

impl Agent {
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// The identifier in logs and on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
        }
    }

    pub fn get_display_name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
        }
    }
}

/// The data directory of each agent. The default has none.
#[derive(Clone, Debug, Default)]
pub struct AgentHomes {
    claude_code: Option<PathBuf>,
    codex: Option<PathBuf>,
}

impl AgentHomes {
    /// `get_variable` looks up an environment variable.
    pub fn locate(user_home: Option<&Path>, get_variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let locate_home = |variable: &str, default_name: &str| match get_variable(variable) {
            Some(path) if !path.is_empty() => Some(path.into()),
            _ => Some(user_home?.join(default_name)),
        };
        Self { claude_code: locate_home("CLAUDE_CONFIG_DIR", ".claude"), codex: locate_home("CODEX_HOME", ".codex") }
    }

    pub fn get_path(&self, agent: Agent) -> Option<&Path> {
        match agent {
            Agent::ClaudeCode => self.claude_code.as_deref(),
            Agent::Codex => self.codex.as_deref(),
        }
    }
}

//! The `memory` and `recall` tools for an MCP client, which has no session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::reply::Reply;
use super::tool_definition::ToolDefinition;
use super::{memory_tool, recall_tool};
use crate::config::KitConfig;
use crate::notes::{NotePath, Scope, ViewedNotes};
use crate::service::history::MCP_AUTHOR_SUFFIX;
use crate::service::select_project::select_project;
use crate::service::{Engine, Workspace};
use crate::task::CancellationToken;
use crate::text::truncate_text;
use crate::{Error, Result};

pub const INSTRUCTIONS: &str = include_str!("../../prompts/mcp.md");
const MAX_CLIENT_NAME_BYTES: usize = 60;
const NO_PROJECT_HINT: &str = "No project is selected: the server was started outside one, and the client named no \
                               root. Ask the user to register it as `prolong mcp --project DIRECTORY`. The user's \
                               notes, directly under /memories/, are available.";
const NO_SESSION_HINT: &str = "Session notes exist only in dsh. Use /memories/repo/ for facts about the project.";

#[derive(Clone, Copy, PartialEq)]
pub enum McpTool {
    Memory,
    Recall,
}

impl McpTool {
    /// A client prefixes tool names with the server's, so the names that avoid a clash in dsh do not apply.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Recall => "recall",
        }
    }
}

pub struct McpCall {
    pub tool: McpTool,
    pub arguments: Value,
    /// The directories that the client has open.
    pub roots: Vec<PathBuf>,
    pub client_name: Option<String>,
    pub cancellation: CancellationToken,
}

/// The state of one client's connection.
pub struct McpSession {
    engine: Arc<Engine>,
    config: KitConfig,
    /// The value of `--project`, which takes precedence over the roots and `working_directory`.
    project: Option<PathBuf>,
    working_directory: Option<PathBuf>,
    viewed_notes: ViewedNotes,
}

impl McpSession {
    pub fn new(engine: Arc<Engine>, project: Option<PathBuf>, working_directory: Option<PathBuf>) -> Result<Self> {
        let config = engine.read_kit_config()?;
        if let Some(project) = &project {
            select_project(Workspace::new(engine.clone(), config.clone().into(), ""), project)?;
        }
        Ok(Self { engine, config, project, working_directory, viewed_notes: ViewedNotes::default() })
    }

    pub fn uses_roots(&self) -> bool {
        self.project.is_none()
    }

    pub fn list_tools(&self) -> Vec<McpTool> {
        let tools = [(McpTool::Memory, self.config.memory), (McpTool::Recall, self.config.recall)];
        tools.into_iter().filter_map(|(tool, is_enabled)| is_enabled.then_some(tool)).collect()
    }

    pub fn get_definition(&self, tool: McpTool) -> ToolDefinition {
        match tool {
            McpTool::Memory => memory_tool::get_definition(&self.config),
            McpTool::Recall => recall_tool::get_definition(&self.config),
        }
    }

    pub fn run_call(&self, call: McpCall) -> Reply {
        self.dispatch_call(&call).unwrap_or_else(|error| Reply::for_model(Err(error)))
    }

    fn dispatch_call(&self, call: &McpCall) -> Result<Reply> {
        let mut workspace = self.open_workspace(call)?;
        let has_no_project = workspace.project.is_none() && workspace.directory.is_none();
        let arguments = call.arguments.to_string();
        if call.tool == McpTool::Recall {
            let mut reply = recall_tool::run_call(&workspace, &arguments);
            if has_no_project {
                reply.text.extend(["\n", NO_PROJECT_HINT]);
            }
            return Ok(reply);
        }
        let path = ["old_path", "path"].iter().find_map(|name| NotePath::parse(call.arguments[name].as_str()?).ok());
        match path.map(|path| path.scope) {
            Some(Scope::Session) => {
                return Err(Error::malformed_argument("path", NO_SESSION_HINT.trim_end_matches('.')));
            }
            Some(Scope::Repo) if has_no_project => {
                return Err(Error::malformed_argument("path", NO_PROJECT_HINT.trim_end_matches('.')));
            }
            Some(Scope::Repo) if workspace.project.is_none() => {
                let directory = workspace.directory.clone().unwrap_or_default();
                workspace = workspace.register_project(&directory)?;
            }
            _ => {}
        }
        Ok(memory_tool::run_call(&workspace, &self.viewed_notes, &arguments))
    }

    /// Reads the settings again, since dsh may have changed them after the server started.
    fn open_workspace(&self, call: &McpCall) -> Result<Workspace> {
        let client_name = call.client_name.as_deref().unwrap_or("a client").replace(char::is_control, " ");
        let author = format!("{}{MCP_AUTHOR_SUFFIX}", truncate_text(&client_name, MAX_CLIENT_NAME_BYTES));
        let workspace = Workspace::new(self.engine.clone(), self.engine.read_kit_config()?.into(), &author)
            .with_cancellation(call.cancellation.clone());
        if let Some(project) = &self.project {
            return select_project(workspace, project);
        }
        match self.choose_directory(&call.roots) {
            Some(directory) => workspace.find_project(&directory),
            None => Ok(workspace),
        }
    }

    /// The working directory if it lies in one of `roots` or there is none, and otherwise the first root.
    fn choose_directory(&self, roots: &[PathBuf]) -> Option<PathBuf> {
        let roots: Vec<_> = roots.iter().filter_map(|root| self.check_project_directory(root)).collect();
        let working_directory = self.working_directory.as_ref().and_then(|path| self.check_project_directory(path));
        let is_open = |path: &PathBuf| roots.is_empty() || roots.iter().any(|root| path.starts_with(root));
        working_directory.filter(is_open).or_else(|| roots.first().cloned())
    }

    /// The canonical `path`, unless it is the user's home directory or above it, where clients start by default.
    fn check_project_directory(&self, path: &Path) -> Option<PathBuf> {
        let path = dunce::canonicalize(path).ok().filter(|path| path.is_dir() && path.parent().is_some())?;
        let user_home = self.engine.data_directory.get_user_home();
        user_home.is_none_or(|user_home| !user_home.starts_with(&path)).then_some(path)
    }
}

//! What every subcommand takes from the environment and the global options.

use std::path::PathBuf;
use std::sync::Arc;

use prolong_core::import::AgentHomes;
use prolong_core::project::DataDirectory;
use prolong_core::service::history::COMMAND_LINE_AUTHOR;
use prolong_core::service::select_project::select_project;
use prolong_core::service::{Engine, Workspace};
use prolong_core::warnings::Warnings;
use prolong_core::{ArgumentProblem, Error, Result};

use crate::arguments::GlobalOptions;
use crate::output::Printer;

pub struct Context {
    pub engine: Arc<Engine>,
    pub options: GlobalOptions,
    pub printer: Printer,
}

impl Context {
    pub fn new(options: GlobalOptions, printer: Printer) -> Result<Self> {
        let user_home = std::env::home_dir();
        let agent_homes = AgentHomes::locate(user_home.as_deref(), |name| std::env::var_os(name));
        let data_directory = DataDirectory::new(locate_dsh_home(user_home.clone())?, user_home);
        let warnings = Warnings::new(move |message| printer.print_message(message));
        Ok(Self { engine: Engine::new(data_directory, warnings, agent_homes), options, printer })
    }

    /// The user's notes, with no project.
    pub fn open_user_workspace(&self) -> Result<Workspace> {
        Ok(Workspace::new(self.engine.clone(), self.engine.read_kit_config()?.into(), COMMAND_LINE_AUTHOR))
    }

    /// The project of `--project` or of the working directory, if it has one. Writes nothing.
    pub fn open_workspace(&self) -> Result<Workspace> {
        let workspace = self.open_user_workspace()?;
        match &self.options.project {
            Some(project) => select_project(workspace, project),
            None => workspace.find_project(&std::env::current_dir()?),
        }
    }
}

/// Resolves `DSH_HOME` as dsh does: a blank value is unset, and `~` is the user's home directory.
fn locate_dsh_home(user_home: Option<PathBuf>) -> Result<PathBuf> {
    let value = std::env::var_os("DSH_HOME").unwrap_or_default();
    let path = match value.to_str().map(str::trim) {
        Some("") => "~/.dsh".into(),
        Some(trimmed) => trimmed.into(),
        None => PathBuf::from(value),
    };
    let Ok(relative_path) = path.strip_prefix("~") else { return Ok(std::path::absolute(path)?) };
    let user_home = user_home.ok_or(Error::invalid_argument("DSH_HOME", ArgumentProblem::NoUserHome))?;
    Ok(user_home.join(relative_path))
}

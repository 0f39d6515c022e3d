//! The life cycle of a live session of the host.

use std::path::PathBuf;
use std::sync::Arc;

use super::engine::Engine;
use super::exclusion_rules::{LOG_DIRECTORY_VARIABLE, LOG_VARIABLE};
use super::retention::schedule_pruning;
use super::session_state::{AgentSetup, SessionStart, SessionState};
use super::working_directory::WorkingDirectory;
use super::workspace::Workspace;
use crate::config::KitConfig;
use crate::log::{LogAudience, LogService, SessionLog};
use crate::project::{SessionContext, SessionHeader};

#[derive(Clone)]
pub struct Session {
    pub engine: Arc<Engine>,
    pub(super) state: Arc<SessionState>,
}

impl Session {
    pub fn open(engine: Arc<Engine>, header: SessionHeader, start: SessionStart) -> Self {
        let state = Arc::new(SessionState::new(SessionContext::new(engine.data_directory.clone(), header), start));
        let parent_key = state.context.header.get_parent_key().filter(|_| state.inherits_prompt());
        if let Some(parent) = parent_key.and_then(|key| engine.find_session(&key)) {
            state.set_prompt(parent.with_prompt(|prompt| prompt.clone_for_fork()));
        }
        engine.add_session(&state);
        if state.context.header.is_fork() && start == SessionStart::Created {
            // Copies the parent's session notes as they are now. After a failure, the fork's first event retries.
            let context = state.context.clone();
            engine.workers.spawn_job(move || drop(context.register_session()));
        }
        Self { engine, state }
    }

    /// Frees the prompt at once, since JavaScript's garbage collector does not know its size.
    pub fn close(&self) {
        self.engine.remove_session(&self.state);
        self.clear_agent();
    }

    pub fn get_context(&self) -> &SessionContext {
        &self.state.context
    }

    /// Returns whether `setup` differs from the previous one.
    pub(super) fn set_agent(&self, setup: AgentSetup) -> bool {
        let AgentSetup { profile, tools, notes } = setup.clone();
        let previous =
            self.state.agent.lock().replace(setup).filter(|previous| Arc::ptr_eq(&previous.profile, &profile));
        if previous.is_none()
            && let Some(log) = self.state.get_log()
        {
            log.update_rules(|rules| rules.set_tool_names(&profile.config));
        }
        previous.is_none_or(|previous| previous.tools != tools || previous.notes != notes)
    }

    /// Called when the agent loses its profile, as when the user selects another preset.
    pub fn clear_agent(&self) {
        *self.state.agent.lock() = None;
        *self.state.prompt.lock() = None;
    }

    /// Repo notes and searches follow `path`. The log stays in the project that the session started in.
    pub fn set_working_directory(&self, path: PathBuf) {
        let has_moved = path != self.state.context.header.cwd;
        *self.state.working_directory.lock() = has_moved.then(|| WorkingDirectory::new(path).into());
    }

    /// Registers the session on first use, so it can block on the disk.
    pub fn open_workspace(&self, config: Arc<KitConfig>) -> Workspace {
        Workspace::open_session(self.engine.clone(), config, self.state.clone())
    }

    pub fn start_log(&self, service: &Arc<LogService>) -> Arc<SessionLog> {
        let log = SessionLog::new(service.clone(), self.state.context.clone(), LogAudience::User);
        if let Some(config) = self.state.agent.lock().as_ref().map(|agent| &agent.profile.config) {
            log.update_rules(|rules| rules.set_tool_names(config));
        }
        schedule_pruning(&self.engine, &service.config, Some(self.state.context.clone()));
        self.state.log.lock().insert(log).clone()
    }

    /// The variables that the agent's shell receives. Empty while there is no log.
    pub fn list_shell_variables(&self) -> Vec<(&'static str, PathBuf)> {
        let log = self.state.get_log().filter(|log| log.service.config.is_enabled());
        let Some(log_path) = log.and_then(|log| log.find_path()) else { return Vec::new() };
        let log_root = log_path.ancestors().nth(2).map(PathBuf::from).unwrap_or_default();
        vec![(LOG_VARIABLE, log_path), (LOG_DIRECTORY_VARIABLE, log_root)]
    }
}

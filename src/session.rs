use std::cell::RefCell;
use std::collections::HashMap;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use prolong_core::dsh::{JobSpills, READ_ONLY_MODE};
use prolong_core::interface::prolong_command::CommandContext;
use prolong_core::interface::{self, memory_command, memory_tool, prolong_command, recall_tool};
use prolong_core::project::{self, ParentSession, SessionRelation};
use prolong_core::prompt::CompactionTiming;
use prolong_core::render::Audience;
use prolong_core::render::user::status::HostInfo;
use prolong_core::service::{self, Workspace, notices, prompt};

use crate::log_service::LogService;
use crate::profile::{AgentProfile, AvailableTools};
use crate::reply::Reply;
use crate::session_log::{SessionLog, SpilledStream};
use crate::task::{AsyncResult, Cancellation, spawn_promise};

#[napi]
pub const MEMORY_COMMAND_HINT: &str = memory_command::HINT;
#[napi]
pub const PROLONG_COMMAND_HINT: &str = prolong_command::HINT;

#[napi(object)]
pub struct SessionHeader {
    pub id: String,
    pub cwd: String,
    pub parent_id: Option<String>,
    pub is_subagent: bool,
    pub inherited_event_count: u32,
    pub format_version: u32,
}

impl From<SessionHeader> for project::SessionHeader {
    fn from(header: SessionHeader) -> Self {
        let SessionHeader { id, cwd, parent_id, is_subagent, inherited_event_count, format_version } = header;
        let relation = if is_subagent { SessionRelation::Subagent } else { SessionRelation::Fork };
        let parent = parent_id.map(|id| ParentSession { id, relation });
        Self { id, cwd: cwd.into(), parent, inherited_event_count, format_version }
    }
}

/// One invocation of a slash command.
#[napi(object)]
pub struct CommandInput {
    pub text: String,
    /// The locale of dsh's interface.
    pub locale: Option<String>,
}

#[napi(object)]
pub struct HostStatus {
    pub dsh_version: Option<String>,
    /// Whether the agent's prompt contains the section about the log.
    pub has_log_section: bool,
}

#[napi(object)]
pub struct PromptText {
    pub policies: String,
    pub notes: String,
}

#[napi(object)]
pub struct Notice {
    pub summary: String,
    pub text: String,
}

/// One dsh session.
#[napi]
pub struct Session(pub(crate) service::Session, pub(crate) RefCell<JobSpills>);

#[napi]
impl Session {
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }

    #[napi(catch_unwind)]
    pub fn start_log(&self, service: &LogService) -> SessionLog {
        SessionLog(self.0.start_log(&service.0))
    }

    #[napi(catch_unwind)]
    pub fn get_shell_variables(&self) -> HashMap<String, String> {
        self.0
            .list_shell_variables()
            .into_iter()
            .map(|(name, path)| (name.into(), path.display().to_string()))
            .collect()
    }

    /// The spill files that the result of a background job names.
    #[napi(catch_unwind)]
    pub fn take_job_streams(&self, job_output: String, temporary_directory: String) -> Vec<SpilledStream> {
        let streams = self.1.borrow_mut().take_new_streams(&job_output, temporary_directory.as_ref());
        streams.into_iter().map(Into::into).collect()
    }

    /// `mode` is dsh's file policy for the session.
    #[napi]
    pub fn set_sandbox_mode(&self, mode: String) {
        self.0.get_context().set_read_only(mode == READ_ONLY_MODE);
    }

    #[napi(catch_unwind)]
    pub fn set_working_directory(&self, path: String) {
        self.0.set_working_directory(path.into());
    }

    /// Records what the agent is offered, and returns its part of the system prompt. `null` if that is unchanged since
    /// the last call, since copying it into JavaScript costs more than the rest of a step.
    #[napi(catch_unwind)]
    pub fn assemble_prompt(&self, profile: &AgentProfile, tools: AvailableTools) -> Option<PromptText> {
        let prompt::PromptText { policies, notes } = prompt::assemble_prompt(&self.0, &profile.0, tools.into())?;
        Some(PromptText { policies, notes: notes.to_string() })
    }

    #[napi(catch_unwind)]
    pub fn clear_agent(&self) {
        self.0.clear_agent();
    }

    #[napi(catch_unwind)]
    pub fn record_compaction(&self, is_between_turns: bool) {
        let timing = if is_between_turns { CompactionTiming::BetweenTurns } else { CompactionTiming::WithinTurn };
        prompt::record_compaction(&self.0, timing);
    }

    /// The notices for the next request, the first of which gets `message_id`. Returns no promise if there can be none.
    #[napi(catch_unwind, ts_return_type = "Promise<Notice[]> | null")]
    pub fn prepare_notices<'env>(&self, env: &'env Env, message_id: String) -> napi::Result<Option<Object<'env>>> {
        let Some(prepare) = notices::start_notices(&self.0, message_id) else { return Ok(None) };
        let convert_notice = |prolong_core::prompt::Notice { summary, text }| Notice { summary, text };
        spawn_promise(env, move || Ok(prepare().into_iter().map(convert_notice).collect::<Vec<_>>())).map(Some)
    }

    /// Records that the message `message_id` is in the transcript.
    #[napi(catch_unwind)]
    pub fn confirm_message(&self, message_id: String) {
        notices::confirm_message(&self.0, &message_id);
    }

    /// `json` holds the call's arguments.
    #[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
    pub fn run_memory_tool<'env>(
        &self,
        env: &'env Env,
        profile: &AgentProfile,
        json: String,
        cancellation: &Cancellation,
    ) -> AsyncResult<'env> {
        self.run_in_workspace(env, profile, cancellation, move |workspace| {
            memory_tool::run_session_call(workspace, &json)
        })
    }

    #[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
    pub fn run_recall_tool<'env>(
        &self,
        env: &'env Env,
        profile: &AgentProfile,
        json: String,
        cancellation: &Cancellation,
    ) -> AsyncResult<'env> {
        self.run_in_workspace(env, profile, cancellation, move |workspace| recall_tool::run_call(workspace, &json))
    }

    #[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
    pub fn run_memory_command<'env>(
        &self,
        env: &'env Env,
        profile: &AgentProfile,
        input: CommandInput,
        cancellation: &Cancellation,
    ) -> AsyncResult<'env> {
        let audience = Audience::from_locale(&input.locale.unwrap_or_default());
        self.run_in_workspace(env, profile, cancellation, move |workspace| {
            memory_command::run_command(workspace, &input.text, audience)
        })
    }

    #[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
    pub fn run_prolong_command<'env>(
        &self,
        env: &'env Env,
        profile: Option<&AgentProfile>,
        input: CommandInput,
        host: HostStatus,
    ) -> AsyncResult<'env> {
        let context = CommandContext {
            session: self.0.clone(),
            config: profile.map(|profile| profile.0.config.clone()),
            host: HostInfo { dsh_version: host.dsh_version, has_log_section: host.has_log_section },
            audience: Audience::from_locale(&input.locale.unwrap_or_default()),
        };
        spawn_promise(env, move || Ok(Reply::from(prolong_command::run_command(&context, &input.text))))
    }

    fn run_in_workspace<'env>(
        &self,
        env: &'env Env,
        profile: &AgentProfile,
        cancellation: &Cancellation,
        operation: impl FnOnce(&Workspace) -> interface::Reply + Send + 'static,
    ) -> AsyncResult<'env> {
        let (session, config, token) = (self.0.clone(), profile.0.config.clone(), cancellation.0.clone());
        spawn_promise(env, move || Ok(Reply::from(operation(&session.open_workspace(config).with_cancellation(token)))))
    }
}

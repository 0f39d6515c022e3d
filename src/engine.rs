use std::sync::Arc;

use napi::Env;
use napi_derive::napi;
use prolong_core::config::LogConfig;
use prolong_core::dsh::{DshHost, PROGRAM_TOOL};
use prolong_core::import::AgentHomes;
use prolong_core::interface::host_error::{parse_feature, parse_host_error};
use prolong_core::interface::page;
use prolong_core::project::DataDirectory;
use prolong_core::service::redact_logs::schedule_old_log_redaction;
use prolong_core::service::retention::schedule_pruning;
use prolong_core::service::{self, SessionStart};
use prolong_core::warnings::Warnings;

use crate::log_service::LogService;
use crate::profile::AgentProfile;
use crate::session::{Session, SessionHeader};
use crate::task::{AsyncResult, spawn_promise};
use crate::to_napi_error;

/// What all sessions of one dsh process share.
#[napi]
pub struct Engine(pub(crate) Arc<service::Engine>);

#[napi]
impl Engine {
    #[napi(constructor, catch_unwind)]
    pub fn new(dsh_home: String) -> Self {
        // dsh's logger prints nothing in the web profile. A closed stderr is ignored.
        let warnings = Warnings::new(|message| {
            use std::io::Write;
            let _ = writeln!(std::io::stderr(), "dsh-prolong-kit: {message}");
        });
        let user_home = std::env::home_dir();
        let agent_homes = AgentHomes::locate(user_home.as_deref(), |name| std::env::var_os(name));
        Self(service::Engine::new(DataDirectory::new(dsh_home.into(), user_home), warnings, agent_homes))
    }

    #[napi(catch_unwind)]
    pub fn open_session(&self, header: SessionHeader, is_resumed: bool) -> Session {
        let start = if is_resumed { SessionStart::Resumed } else { SessionStart::Created };
        Session(service::Session::open(self.0.clone(), header.into(), start), Default::default())
    }

    /// Takes the `prolong-memory` row as JSON. Throws if it is invalid.
    #[napi(catch_unwind)]
    pub fn create_log_service(&self, row: String) -> napi::Result<LogService> {
        let variables =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let service = LogConfig::parse(&row)
            .and_then(|config| self.0.create_log_service(config, &DshHost, PROGRAM_TOOL, variables.collect()));
        service.map(LogService).map_err(to_napi_error)
    }

    /// Makes `service` the one that this process writes logs with.
    #[napi(catch_unwind)]
    pub fn set_log_service(&self, service: &LogService) {
        self.0.set_log_service(&service.0);
        schedule_pruning(&self.0, &service.0.config, None);
        schedule_old_log_redaction(&self.0);
    }

    /// Persists the settings of the `coding-kit` row for processes without dsh.
    #[napi(catch_unwind)]
    pub fn store_profile(&self, profile: &AgentProfile) {
        self.0.set_kit_config(&profile.0.config);
    }

    /// Records in the background that exactly `session_ids` are archived.
    #[napi(catch_unwind)]
    pub fn store_archived_sessions(&self, session_ids: Vec<String>) {
        service::sessions::record_archived_sessions(&self.0, session_ids);
    }

    /// Warns once that `feature` is disabled, and retains `problem` for `/prolong status`. Both are JSON.
    #[napi(catch_unwind)]
    pub fn report_disabled_feature(&self, feature: String, problem: String) -> napi::Result<()> {
        let feature = parse_feature(&feature).map_err(to_napi_error)?;
        self.0.warnings.report_disabled_feature(feature, parse_host_error(&problem).into());
        Ok(())
    }

    /// `request` and the result are JSON.
    #[napi(catch_unwind, ts_return_type = "Promise<string>")]
    pub fn handle_page_request<'env>(
        &self,
        env: &'env Env,
        profile: &AgentProfile,
        request: String,
    ) -> AsyncResult<'env> {
        let (engine, config) = (self.0.clone(), profile.0.config.clone());
        spawn_promise(env, move || Ok(page::handle_request(engine, config, &request)))
    }
}

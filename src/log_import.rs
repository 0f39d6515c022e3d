use std::sync::Arc;

use napi::Env;
use napi_derive::napi;
use prolong_core::interface::host_error::parse_host_error;
use prolong_core::interface::prolong_command;
use prolong_core::render::Audience;
use prolong_core::render::user::log_import::format_log_import;
use prolong_core::service::{self, SkipReason};

use crate::log_service::LogService;
use crate::session::{Session, SessionHeader};
use crate::session_log::SessionLog;
use crate::task::{AsyncResult, spawn_promise};
use crate::to_timestamp;

#[napi(object)]
pub struct StoredSession {
    pub header: SessionHeader,
    pub created_at: f64,
}

/// Whether the arguments of `/prolong` request an import.
#[napi]
pub fn is_import_command(input: String) -> bool {
    prolong_command::is_import_command(&input)
}

#[napi(catch_unwind, ts_return_type = "Promise<LogImport>")]
pub fn start_import<'env>(
    env: &'env Env,
    session: &Session,
    service: &LogService,
    stored_sessions: Vec<StoredSession>,
) -> AsyncResult<'env> {
    let (session, service) = (session.0.clone(), service.0.clone());
    let convert_session = |StoredSession { header, created_at }| service::StoredSession {
        header: header.into(),
        created_at: to_timestamp(created_at),
    };
    let stored_sessions = stored_sessions.into_iter().map(convert_session).collect();
    spawn_promise(env, move || Ok(LogImport(service::LogImport::start(session, service, stored_sessions)?.into())))
}

/// One run of `/prolong import`.
#[napi]
pub struct LogImport(Arc<service::LogImport>);

#[napi]
impl LogImport {
    /// The index of the next stored session to read, or `null` after the last.
    #[napi(catch_unwind, ts_return_type = "Promise<number | null>")]
    pub fn select_next_session<'env>(&self, env: &'env Env) -> AsyncResult<'env> {
        let import = self.0.clone();
        spawn_promise(env, move || Ok(import.select_next_session().map(|index| index as u32)))
    }

    /// Returns `null` if the session has expired.
    #[napi(catch_unwind)]
    pub fn open_log(&self, header: SessionHeader, last_event_time: f64) -> Option<SessionLog> {
        self.0.open_log(header.into(), to_timestamp(last_event_time)).map(SessionLog)
    }

    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn record_result<'env>(&self, env: &'env Env, log: &SessionLog) -> AsyncResult<'env> {
        let (import, log) = (self.0.clone(), log.0.clone());
        spawn_promise(env, move || {
            import.record_result(&log);
            Ok(())
        })
    }

    /// `problem` is a `HostProblem` as JSON.
    #[napi(catch_unwind)]
    pub fn record_read_error(&self, problem: String) {
        self.0.record_skip(SkipReason::Unreadable(parse_host_error(&problem).into()));
    }

    #[napi(catch_unwind)]
    pub fn format_report(&self, locale: Option<String>) -> String {
        format_log_import(&self.0.get_report(), Audience::from_locale(&locale.unwrap_or_default()))
    }
}

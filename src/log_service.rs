use std::sync::Arc;

use napi::Env;
use napi_derive::napi;
use prolong_core::log::{self, FLUSH_TIMEOUT};
use prolong_core::prompt::log_section::format_log_section;

use crate::task::AsyncResult;

/// The longest that a turn waits for the plugin.
#[napi]
pub const FLUSH_TIMEOUT_MS: u32 = FLUSH_TIMEOUT.as_millis() as u32;

/// The logs of one `prolong-memory` row, and their writer thread.
#[napi]
pub struct LogService(pub(crate) Arc<log::LogService>);

#[napi]
impl LogService {
    #[napi(getter)]
    pub fn prompt_order(&self) -> Option<f64> {
        self.0.config.prompt_order
    }

    #[napi(getter)]
    pub fn register_command(&self) -> bool {
        self.0.config.register_command
    }

    /// The prompt section for an agent whose shell tool is `shell`. Empty if it is disabled.
    #[napi(catch_unwind)]
    pub fn format_section(&self, shell: String) -> String {
        format_log_section(&self.0.config, &shell)
    }

    /// Whether events are queued for a disk that responds.
    #[napi(getter)]
    pub fn has_pending_writes(&self) -> bool {
        self.0.writer.has_pending_writes()
    }

    /// Resolves with `true` when every enqueued event is written. The writer thread resolves it directly.
    #[napi(catch_unwind, ts_return_type = "Promise<true>")]
    pub fn flush<'env>(&self, env: &'env Env) -> AsyncResult<'env> {
        let (deferred, promise) = env.create_deferred()?;
        self.0.writer.spawn_task(move || deferred.resolve(|_| Ok(true)));
        Ok(promise)
    }

    /// Records that a flush took longer than `FLUSH_TIMEOUT_MS`.
    #[napi(catch_unwind)]
    pub fn report_flush_timeout(&self) {
        self.0.writer.report_timeout();
    }

    /// Blocks instead, for the process's `exit` event.
    #[napi(catch_unwind)]
    pub fn flush_sync(&self) {
        self.0.writer.start_flush().wait_for_result(FLUSH_TIMEOUT);
    }
}

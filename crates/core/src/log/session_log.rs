//! The handle of one session's log: it accepts events, and tracks whether any are missing.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;

use super::appender::{AppendError, LogAppender};
use super::denials::record_denial;
use super::directory::get_log_path;
use super::event::{Event, EventKind, ToolOutput};
use super::exclusion::ExclusionRules;
use super::host::DeniedCall;
use super::replay_position::Timeline;
use super::service::LogService;
use super::sync_state::{ReplayStep, SyncState};
use super::writer::{EventSink, FLUSH_TIMEOUT, TaskHandle};
use crate::Error;
use crate::project::SessionContext;
use crate::task::catch_panic;

/// The capacity for outputs whose results are not yet logged. dsh runs about ten calls concurrently.
const MAX_PENDING_OUTPUTS: NonZero<usize> = NonZero::new(32).unwrap();
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// Who is told of a write failure.
#[derive(Clone, Copy, PartialEq)]
pub enum LogAudience {
    /// The user, through a warning.
    User,
    /// Only the caller, through [`SessionLog::get_last_error`].
    Caller,
}

struct LogState {
    sync_state: SyncState,
    /// Whether the appender's position is valid. If not, the writer thread discards queued events.
    is_appender_ready: bool,
    /// Cleared by the next successful write.
    last_error: Option<Arc<Error>>,
    rules: Arc<ExclusionRules>,
    /// That of the appender after its last write.
    failure_revision: u64,
    /// By call id.
    pending_outputs: LruCache<String, Box<ToolOutput>>,
}

pub struct SessionLog {
    pub service: Arc<LogService>,
    context: Arc<SessionContext>,
    audience: LogAudience,
    /// Never held across I/O, because the host's event loop locks it.
    state: Mutex<LogState>,
    appender: Mutex<LogAppender>,
}

impl SessionLog {
    pub fn new(service: Arc<LogService>, context: Arc<SessionContext>, audience: LogAudience) -> Arc<Self> {
        let state = LogState {
            sync_state: if service.config.is_enabled() { SyncState::NeedsReplay } else { SyncState::Disabled },
            is_appender_ready: false,
            last_error: None,
            rules: service.default_rules.clone(),
            failure_revision: 0,
            pending_outputs: LruCache::new(MAX_PENDING_OUTPUTS),
        };
        let appender = LogAppender::new(service.clone(), context.clone());
        Arc::new(Self { service, context, audience, state: Mutex::new(state), appender: Mutex::new(appender) })
    }

    /// Enqueues `event` if the log can accept it. Returns `true` if the host must stop forwarding, and start or
    /// advance a replay.
    pub fn append_event(self: &Arc<Self>, mut event: Event) -> bool {
        let mut state = self.state.lock();
        let seq = event.seq;
        if !state.sync_state.accepts_event(seq) {
            return state.sync_state.is_missing_events();
        }
        let writer = &self.service.writer;
        if writer.is_queue_full() {
            state.sync_state = SyncState::NeedsReplay;
            return true;
        }
        if let EventKind::ToolResult { call_id, output, .. } = &mut event.kind {
            *output = state.pending_outputs.pop(call_id);
        }
        writer.enqueue_event(self.clone(), event);
        writer.is_above_high_watermark() && state.sync_state.end_range_after(seq)
    }

    /// Retains `output` until the result of `call_id` is appended.
    pub fn set_tool_output(&self, call_id: String, output: ToolOutput) {
        let mut state = self.state.lock();
        if state.sync_state != SyncState::Disabled {
            state.pending_outputs.put(call_id, Box::new(output));
        }
    }

    /// Opens the log and finds the first missing event. Blocks for at most [`FLUSH_TIMEOUT`]. If the log cannot be
    /// written, the next [`Self::advance_replay`] returns [`ReplayStep::Done`] and the log still needs a replay.
    pub fn start_replay(self: &Arc<Self>, timeline: Timeline) {
        self.set_sync_state(SyncState::NeedsReplay);
        if self.service.writer.is_stalled() {
            return;
        }
        let task = self.run_on_writer(move |log| {
            let next_seq = log.run_guarded(|appender| appender.resume_log(&timeline))?;
            log.state.lock().is_appender_ready = true;
            log.write_buffer();
            Some(timeline.find_step_start(next_seq))
        });
        let first_seq = task.wait_for_result(FLUSH_TIMEOUT).flatten();
        let mut state = self.state.lock();
        if let Some(first_seq) = first_seq
            && state.is_appender_ready
            && state.sync_state != SyncState::Disabled
        {
            state.sync_state = SyncState::start_replay(first_seq);
        }
    }

    /// `event_count` is the current length of the host's session event log.
    pub fn advance_replay(&self, event_count: u32) -> ReplayStep {
        self.state.lock().sync_state.advance_replay(event_count)
    }

    pub fn is_missing_events(&self) -> bool {
        self.state.lock().sync_state.is_missing_events()
    }

    pub fn is_disabled(&self) -> bool {
        self.state.lock().sync_state == SyncState::Disabled
    }

    /// Whether a flush has nothing to wait for.
    pub fn is_idle(&self) -> bool {
        let writer = &self.service.writer;
        writer.is_stalled() || !(writer.has_pending_writes() || self.is_missing_events())
    }

    /// Equal values show that no failed shell call was logged in between. `None` while events are not yet written.
    pub fn get_failure_revision(&self) -> Option<u64> {
        self.is_idle().then(|| self.state.lock().failure_revision)
    }

    /// Counts `call` if it was an attempt to read a log.
    pub fn record_denied_call(self: &Arc<Self>, call: DeniedCall) {
        if self.is_disabled() || self.service.writer.is_stalled() {
            return;
        }
        let rules = self.state.lock().rules.clone();
        // A failure here is not reported, because the next write to the log reports the same cause.
        self.run_on_writer(move |log| {
            let mut appender = log.appender.lock();
            let redactor = appender.refresh_redactor().ok()?;
            record_denial(&log.context, call, &rules, redactor, log.service.config.deny_keep).ok()
        });
    }

    pub fn update_rules(&self, update: impl FnOnce(&mut ExclusionRules)) {
        update(Arc::make_mut(&mut self.state.lock().rules));
    }

    pub fn get_last_error(&self) -> Option<Arc<Error>> {
        self.state.lock().last_error.clone()
    }

    /// The path that the log has or will have. `None` until the session's project is registered.
    pub fn find_path(&self) -> Option<PathBuf> {
        let paths = self.context.find_paths().ok()??;
        Some(get_log_path(&paths.project, &paths.session_key, &self.service.config))
    }

    /// Releases the file and its lock after the queued events are written.
    pub fn close_file(self: &Arc<Self>) -> TaskHandle<()> {
        self.run_on_writer(|log| log.appender.lock().close_file())
    }

    /// Stops logging permanently, and waits until the file is closed.
    pub fn disable_log(self: &Arc<Self>) {
        {
            let mut state = self.state.lock();
            state.sync_state = SyncState::Disabled;
            state.is_appender_ready = false;
            state.last_error = None;
            state.pending_outputs.clear();
        }
        self.close_file().wait_for_result(CLOSE_TIMEOUT);
    }

    /// A disabled log stays disabled.
    fn set_sync_state(&self, sync_state: SyncState) {
        let mut state = self.state.lock();
        if state.sync_state != SyncState::Disabled {
            state.sync_state = sync_state;
        }
    }

    fn run_on_writer<T: Send + 'static>(
        self: &Arc<Self>,
        task: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> TaskHandle<T> {
        let log = self.clone();
        self.service.writer.run_task(move || task(&log))
    }

    /// Runs `operation` on the appender. An error or a panic suspends the log.
    fn run_guarded<T>(&self, operation: impl FnOnce(&mut LogAppender) -> Result<T, AppendError>) -> Option<T> {
        let mut appender = self.appender.lock();
        if !self.is_disabled() {
            match catch_panic(|| operation(&mut appender)).map_err(AppendError::Failed).flatten() {
                Ok(value) => return Some(value),
                Err(error) => self.suspend_log(error),
            }
        }
        appender.close_file();
        None
    }

    fn suspend_log(&self, error: AppendError) {
        self.state.lock().is_appender_ready = false;
        let is_forgotten = matches!(error, AppendError::Forgotten);
        self.set_sync_state(if is_forgotten { SyncState::Disabled } else { SyncState::NeedsReplay });
        let AppendError::Failed(error) = error else { return };
        let error = Arc::new(error);
        let is_first_failure = self.state.lock().last_error.replace(error.clone()).is_none();
        if is_first_failure && self.audience == LogAudience::User {
            self.service.warnings.report_warning(&format!(
                "the log of session {} can't be written: {error}. It will catch up when it can; see /prolong status.",
                self.context.session_key
            ));
        }
    }
}

impl EventSink for SessionLog {
    fn buffer_event(&self, event: Event) -> usize {
        let rules = {
            let state = self.state.lock();
            if !state.is_appender_ready {
                return 0;
            }
            state.rules.clone()
        };
        let seq = event.seq;
        // An event that causes a panic would cause it again in every replay, so it is skipped.
        catch_panic(|| self.appender.lock().buffer_event(event, &rules)).unwrap_or_else(|error| {
            let session_key = &self.context.session_key;
            self.service
                .warnings
                .report_warning(&format!("event {seq} of session {session_key} was not logged: {error}"));
            0
        })
    }

    fn write_buffer(&self) {
        if self.run_guarded(LogAppender::write_buffer).is_some_and(|written_bytes| written_bytes > 0) {
            self.state.lock().last_error = None;
        }
        let mut appender = self.appender.lock();
        self.state.lock().failure_revision = appender.failure_revision;
        appender.close_if_idle();
    }
}

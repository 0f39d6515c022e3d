//! What all workspaces and sessions of one process share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;

use super::exclusion_rules::create_exclusion_rules;
use super::session_state::SessionState;
use crate::Result;
use crate::config::{KitConfig, LogConfig, read_stored_config, write_stored_config};
use crate::hints::CaseStore;
use crate::import::AgentHomes;
use crate::log::{FLUSH_TIMEOUT, Host, LogService};
use crate::notes::{NoteCache, remove_expired_stacks};
use crate::project::{DataDirectory, SessionKey};
use crate::prompt::record::remove_expired_records;
use crate::search::Searcher;
use crate::task::WorkerPool;
use crate::warnings::{Feature, Warnings};

const KIT_SETTINGS_FILE: &str = "coding-kit.json";
const LOG_SETTINGS_FILE: &str = "prolong-memory.json";

pub struct Engine {
    pub data_directory: DataDirectory,
    pub warnings: Warnings,
    pub workers: Arc<WorkerPool>,
    pub(super) agent_homes: AgentHomes,
    pub(super) note_cache: NoteCache,
    pub(super) searcher: Searcher,
    /// Most recently used first.
    pub(super) case_stores: Mutex<Vec<Arc<CaseStore>>>,
    /// When the logs of each working directory were last pruned. `None` stands for those in the data directory.
    pub(super) prune_times: Mutex<HashMap<Option<PathBuf>, SystemTime>>,
    log_service: Mutex<Weak<LogService>>,
    sessions: Mutex<HashMap<SessionKey, Weak<SessionState>>>,
}

impl Engine {
    pub fn new(data_directory: DataDirectory, warnings: Warnings, agent_homes: AgentHomes) -> Arc<Self> {
        Arc::new(Self {
            data_directory,
            warnings,
            agent_homes,
            workers: Arc::default(),
            note_cache: NoteCache::default(),
            searcher: Searcher::default(),
            case_stores: Mutex::default(),
            prune_times: Mutex::default(),
            log_service: Mutex::default(),
            sessions: Mutex::default(),
        })
    }

    /// `program_tool` is the host's tool that runs a program, which can call other tools. The secret values in
    /// `environment`, the host's variables, are redacted from the logs.
    pub fn create_log_service(
        &self,
        config: LogConfig,
        host: &'static dyn Host,
        program_tool: &'static str,
        environment: Vec<(String, String)>,
    ) -> Result<Arc<LogService>> {
        let rules = create_exclusion_rules(&self.data_directory, program_tool);
        LogService::start(config, host, rules, environment, self.warnings.clone()).map(Arc::new)
    }

    /// Makes `service` the one that this process writes logs with, for as long as the caller holds it.
    pub fn set_log_service(&self, service: &Arc<LogService>) {
        *self.log_service.lock() = Arc::downgrade(service);
        if service.config.is_enabled() {
            self.store_config(LOG_SETTINGS_FILE, LogConfig::clone(&service.config));
        }
    }

    /// Persists `config` in the background, so that a process without dsh finds the same files.
    pub fn set_kit_config(&self, config: &KitConfig) {
        self.store_config(KIT_SETTINGS_FILE, KitConfig { text: None, ..config.clone() });
        let data_directory = self.data_directory.clone();
        self.workers.spawn_job(move || {
            // After a failure, the next start tries again.
            let _ = remove_expired_records(&data_directory);
            let _ = remove_expired_stacks(&data_directory);
        });
    }

    /// The `coding-kit` row that dsh last loaded.
    pub fn read_kit_config(&self) -> Result<KitConfig> {
        read_stored_config(&self.data_directory.get_settings_path(), KIT_SETTINGS_FILE)
    }

    /// The `prolong-memory` row of this process or, if it has none, the one that dsh last loaded.
    pub fn get_log_config(&self) -> Result<Arc<LogConfig>> {
        match self.get_log_service() {
            Some(service) => Ok(service.config.clone()),
            None => read_stored_config(&self.data_directory.get_settings_path(), LOG_SETTINGS_FILE).map(Arc::new),
        }
    }

    /// Waits, for a bounded time, until every enqueued event is written.
    pub(super) fn flush_logs(&self) {
        if let Some(service) = self.get_log_service().filter(|service| service.writer.has_pending_writes()) {
            service.writer.start_flush().wait_for_result(FLUSH_TIMEOUT);
        }
    }

    pub(super) fn get_log_service(&self) -> Option<Arc<LogService>> {
        self.log_service.lock().upgrade()
    }

    pub(super) fn add_session(&self, state: &Arc<SessionState>) {
        self.sessions.lock().insert(state.context.session_key.clone(), Arc::downgrade(state));
    }

    pub(super) fn remove_session(&self, state: &SessionState) {
        self.sessions.lock().retain(|_, other| other.strong_count() > 0 && !std::ptr::eq(other.as_ptr(), state));
    }

    pub(super) fn find_session(&self, session: &SessionKey) -> Option<Arc<SessionState>> {
        self.sessions.lock().get(session)?.upgrade()
    }

    pub(super) fn list_sessions(&self) -> Vec<Arc<SessionState>> {
        self.sessions.lock().values().filter_map(Weak::upgrade).collect()
    }

    fn store_config<T: Default + serde::Serialize + Send + 'static>(&self, file_name: &'static str, config: T) {
        let directory = self.data_directory.get_settings_path();
        let warnings = self.warnings.clone();
        self.workers.spawn_job(move || {
            if let Err(error) = write_stored_config(&directory, file_name, &config) {
                warnings.report_disabled_feature(Feature::SharedSettings, error.into());
            }
        });
    }
}

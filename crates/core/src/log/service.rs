//! What all logs of one `prolong-memory` row share.

use std::sync::Arc;

use super::exclusion::ExclusionRules;
use super::host::Host;
use super::known_secrets::KnownSecretStore;
use super::writer::WriterThread;
use crate::Result;
use crate::config::LogConfig;
use crate::erasure::ErasureCache;
use crate::warnings::Warnings;

pub struct LogService {
    pub config: Arc<LogConfig>,
    pub writer: WriterThread,
    pub(super) host: &'static dyn Host,
    pub(super) default_rules: Arc<ExclusionRules>,
    pub(super) warnings: Warnings,
    pub(crate) known_secrets: KnownSecretStore,
    pub(super) erasures: ErasureCache,
}

impl LogService {
    /// Starts the writer thread. The secret values in `environment`, the host's variables, are redacted from every log.
    pub fn start(
        config: LogConfig,
        host: &'static dyn Host,
        rules: ExclusionRules,
        environment: Vec<(String, String)>,
        warnings: Warnings,
    ) -> Result<Self> {
        Ok(Self {
            config: config.into(),
            writer: WriterThread::spawn()?,
            host,
            default_rules: rules.into(),
            warnings,
            known_secrets: KnownSecretStore::new(environment),
            erasures: ErasureCache::default(),
        })
    }
}

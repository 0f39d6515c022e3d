//! Finds and imports the history of other coding agents.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::engine::Engine;
use super::exclusion_rules::create_exclusion_rules;
use super::index_update::update_indexes;
use super::workspace::Workspace;
use crate::fs::FileLock;
use crate::fs::ignore_not_found;
use crate::import::{
    Agent, AgentHistory, BatchResult, HistoryImportReport, ImportContext, Manifest, NoteImporter, WriteMode,
    import_transcripts, survey_history,
};
use crate::log::ExclusionRules;
use crate::project::DataDirectory;
use crate::project::ProjectResolver;
use crate::task::ProgressListener;
use crate::{ArgumentProblem, Error, Result};

/// Another import holds the lock for its whole duration.
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

pub struct HistoryImportRequest {
    pub agent: Agent,
    /// A directory or a transcript. `None` selects the agent's data directory.
    pub source: Option<PathBuf>,
    pub mode: WriteMode,
}

/// The agents that have transcripts on this machine. It lists their directories, and reads no transcript.
pub fn find_agent_histories(engine: &Engine) -> Vec<AgentHistory> {
    let survey_agent = |agent| survey_history(&engine.data_directory, agent, engine.agent_homes.get_path(agent)?);
    Agent::ALL.into_iter().filter_map(survey_agent).collect()
}

/// Imports into each session's own project. If `workspace` has a project or a directory, only its sessions count.
pub fn import_agent_history(
    workspace: &Workspace,
    request: &HistoryImportRequest,
    listener: ProgressListener,
) -> Result<HistoryImportReport> {
    let HistoryImportRequest { agent, mode, .. } = *request;
    let data_directory = &workspace.engine.data_directory;
    let config = workspace.engine.get_log_config()?;
    if !config.is_enabled() {
        return Err(Error::LogDisabled);
    }
    let source = locate_source(&workspace.engine, request)?;
    let cancellation = &workspace.notes.cancellation;
    let _lock = match mode {
        WriteMode::Write => {
            let directory = data_directory.get_imports_path().open_or_create()?;
            Some(FileLock::acquire_cancellable(&directory, "lock", LOCK_TIMEOUT, cancellation)?)
        }
        WriteMode::DryRun => None,
    };
    let context = ImportContext {
        agent,
        data_directory,
        config: &config,
        rules: &create_import_rules(data_directory),
        mode,
        accepts_directory: &|directory| contains_directory(workspace, directory),
        cancellation,
    };
    let earlier_manifest = Manifest::read(data_directory, agent)?;
    let mut manifest = earlier_manifest.clone();
    let BatchResult { mut report, projects, note_directories } =
        import_transcripts(&context, &source, &mut manifest, listener)?;
    let (config, author) = (&workspace.config, &workspace.notes.author);
    let mut notes = NoteImporter { context: &context, config, author, manifest: &mut manifest, report: &mut report };
    for directory in &note_directories {
        notes.import_directory(directory);
    }
    if mode == WriteMode::Write && manifest != earlier_manifest {
        manifest.write(data_directory, agent)?;
    }
    update_indexes(workspace, &projects, listener)?;
    Ok(report)
}

/// The rules of dsh's logs, with the tool names that `prolong mcp` serves.
pub(crate) fn create_import_rules(data_directory: &DataDirectory) -> ExclusionRules {
    // Codex calls its program tool `exec`.
    ExclusionRules { memory_tool: Some("memory".into()), ..create_exclusion_rules(data_directory, "exec") }
}

fn locate_source(engine: &Engine, request: &HistoryImportRequest) -> Result<PathBuf> {
    let agent_name = request.agent.get_display_name();
    let source = request.source.as_deref().or(engine.agent_homes.get_path(request.agent));
    let source = source
        .ok_or_else(|| Error::invalid_argument("PATH", ArgumentProblem::UnknownAgentHome { agent: agent_name }))?;
    let path = ignore_not_found(fs_err::canonicalize(source))?;
    let path = path.ok_or_else(|| Error::AgentHistoryNotFound { agent: agent_name, path: source.into() })?;
    Ok(dunce::simplified(&path).into())
}

fn contains_directory(workspace: &Workspace, directory: &Path) -> bool {
    let resolver = || ProjectResolver::new(&workspace.engine.data_directory, directory);
    match (&workspace.project, &workspace.directory) {
        (None, None) => true,
        (_, Some(selected)) if dunce::canonicalize(directory).is_ok_and(|path| path.starts_with(selected)) => true,
        (project, _) => project.is_some() && resolver().find_project().is_ok_and(|found| found == *project),
    }
}

//! Imports every transcript below a path, in parallel, and counts the outcomes.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::agent::Agent;
use super::claude_code::ClaudeCodeImporter;
use super::codex::CodexImporter;
use super::copies::link_copies;
use super::importer::{Importer, NoteDirectory};
use super::manifest::{Manifest, TranscriptState};
use super::reader::{DamagedLines, TranscriptReader};
use super::report::{DamagedTranscript, HistoryImportReport, SkipReason, SkippedTranscript};
use super::schedule::{FoundSession, schedule_sessions};
use super::session::{ImportContext, SessionImporter, SessionJob, SessionOutcome, WriteMode};
use super::source_file::{SourceFile, list_source_files};
use crate::project::Project;
use crate::task::{Progress, ProgressListener, Stage, catch_panic};
use crate::{Error, Result};

/// Independent of the CPU count: it bounds memory, and with few CPUs it overlaps the waits for `fsync`.
const THREAD_COUNT: usize = 4;

pub struct BatchResult {
    pub report: HistoryImportReport,
    /// The projects whose logs changed.
    pub projects: Vec<Project>,
    pub note_directories: Vec<NoteDirectory>,
}

pub fn create_importer(agent: Agent, path: &Path) -> Box<dyn Importer> {
    match agent {
        Agent::ClaudeCode => Box::new(ClaudeCodeImporter::new(path)),
        Agent::Codex => Box::new(CodexImporter::new(path)),
    }
}

/// Imports the transcripts at the canonical path `source`, and records them in `manifest`.
pub fn import_transcripts(
    context: &ImportContext,
    source: &Path,
    manifest: &mut Manifest,
    listener: ProgressListener,
) -> Result<BatchResult> {
    let importer = create_importer(context.agent, source);
    let listing = list_source_files(&*importer);
    let report = HistoryImportReport::new(context.agent, source.into(), context.mode == WriteMode::DryRun);
    let mut batch = Batch { context, importer: &*importer, manifest, report, projects: Vec::new() };
    batch.report.transcript_count = listing.files.len() + listing.unreadable.len();
    for (path, error) in listing.unreadable {
        batch.record_failure(path, error);
    }
    let mut changed_files = Vec::new();
    for file in &listing.files {
        if !batch.count_unchanged_file(file) {
            changed_files.push(file);
        }
    }
    if !changed_files.is_empty() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(THREAD_COUNT).build().map_err(Error::internal)?;
        pool.install(|| batch.import_files(&changed_files, listener))?;
        batch.manifest.remove_stale_entries();
    }

    let Batch { mut report, projects, .. } = batch;
    report.skipped.sort_by(|a, b| (a.reason, &a.path).cmp(&(b.reason, &b.path)));
    report.damaged.sort_by(|a, b| a.path.cmp(&b.path));
    let mut working_directories = Vec::new();
    for file in &listing.files {
        if let Some(directory) = manifest.find_current_entry(file).and_then(|entry| entry.working_directory.as_deref())
        {
            working_directories.push((file.path.as_path(), directory));
        }
    }
    Ok(BatchResult { report, projects, note_directories: importer.list_note_directories(&working_directories) })
}

struct Batch<'a> {
    context: &'a ImportContext<'a>,
    importer: &'a dyn Importer,
    manifest: &'a mut Manifest,
    report: HistoryImportReport,
    projects: Vec<Project>,
}

impl Batch<'_> {
    /// Counts `file` and returns `true` if the outcome of an earlier import still holds.
    fn count_unchanged_file(&mut self, file: &SourceFile) -> bool {
        let Some(entry) = self.manifest.find_current_entry(file) else { return false };
        let cutoff = self.context.config.get_retention_cutoff();
        match entry.state {
            TranscriptState::Logged(ref log_path) if log_path.is_file() => self.report.unchanged_count += 1,
            TranscriptState::Expired(time) if cutoff.is_some_and(|cutoff| time < cutoff) => {
                self.record_skip(file, SkipReason::Expired);
            }
            TranscriptState::Empty => self.record_skip(file, SkipReason::Empty),
            TranscriptState::Duplicate => self.record_skip(file, SkipReason::Duplicate),
            _ => return false,
        }
        true
    }

    fn import_files(&mut self, files: &[&SourceFile], listener: ProgressListener) -> Result<()> {
        let mut found = self.identify_sessions(files);
        link_copies(self.importer, &mut self.manifest.groups, &mut found);
        let schedule = schedule_sessions(self.context.data_directory, found)?;
        for (sessions, reason, state) in [
            (&schedule.duplicates, SkipReason::Duplicate, TranscriptState::Duplicate),
            (&schedule.forgotten, SkipReason::Forgotten, TranscriptState::Skipped),
        ] {
            for (file, session) in sessions {
                self.record_skip(file, reason);
                self.manifest.record_transcript(file, Some(&session.header.cwd), state.clone());
            }
        }

        let total = schedule.generations.iter().flatten().map(|job| job.file.length).sum();
        let completed_bytes = AtomicU64::new(0);
        let (context, importer) = (self.context, self.importer);
        let run_job = |job: &SessionJob| {
            let result = catch_panic(|| SessionImporter::new(context, importer, job).import_session()).flatten();
            let completed = completed_bytes.fetch_add(job.file.length, Ordering::Relaxed) + job.file.length;
            listener(Progress { stage: Stage::Importing, completed, total });
            result
        };
        for jobs in &schedule.generations {
            let results: Vec<_> = jobs.iter().par_bridge().map(|job| (job, run_job(job))).collect();
            context.cancellation.check_active()?;
            for (job, result) in results {
                match result {
                    Ok((outcome, damaged_lines)) => {
                        self.record_damage(job.file, damaged_lines);
                        self.record_outcome(job, outcome);
                    }
                    Err(error) => self.record_failure(job.file.path.clone(), error),
                }
            }
        }
        Ok(())
    }

    /// Reads the start of each file, and counts those that hold no session.
    fn identify_sessions<'f>(&mut self, files: &[&'f SourceFile]) -> Vec<FoundSession<'f>> {
        let importer = self.importer;
        let identify_session = |file: &SourceFile| -> Result<_> {
            let mut reader = TranscriptReader::open(importer, file)?;
            Ok((reader.read_session_info()?, reader.damaged_lines))
        };
        let results: Vec<_> = files.par_iter().map(|file| catch_panic(|| identify_session(file)).flatten()).collect();
        let mut found = Vec::new();
        for (&file, result) in files.iter().zip(results) {
            match result {
                Ok((Some(session), _)) if !(self.context.accepts_directory)(&session.header.cwd) => {
                    self.record_skip(file, SkipReason::OtherProject);
                }
                Ok((Some(session), _)) => found.push((file, session)),
                Ok((None, damaged_lines)) => {
                    self.record_damage(file, damaged_lines);
                    self.record_skip(file, SkipReason::Empty);
                    self.manifest.record_transcript(file, None, TranscriptState::Empty);
                }
                Err(error) => self.record_failure(file.path.clone(), error),
            }
        }
        found
    }

    fn record_outcome(&mut self, job: &SessionJob, outcome: SessionOutcome) {
        let (state, skip_reason) = match outcome {
            SessionOutcome::Written { is_new, event_count, log } => {
                self.report.event_count += event_count;
                self.report.imported_count += usize::from(is_new);
                self.report.imported_subagent_count += usize::from(is_new && job.session.header.is_subagent());
                self.report.updated_count += usize::from(!is_new);
                let (project, log_path) = log.unzip();
                self.projects.extend(project.filter(|project| !self.projects.contains(project)));
                (log_path.map_or(TranscriptState::Skipped, TranscriptState::Logged), None)
            }
            SessionOutcome::Unchanged { log_path } => {
                self.report.unchanged_count += 1;
                (TranscriptState::Logged(log_path), None)
            }
            SessionOutcome::Empty => (TranscriptState::Empty, Some(SkipReason::Empty)),
            SessionOutcome::Inherited if job.session.original_path.is_some() => {
                (TranscriptState::Skipped, Some(SkipReason::CopyOfClaudeCode))
            }
            SessionOutcome::Inherited => (TranscriptState::Duplicate, Some(SkipReason::Duplicate)),
            SessionOutcome::Expired { last_event_time } => {
                (TranscriptState::Expired(last_event_time), Some(SkipReason::Expired))
            }
            SessionOutcome::Forgotten => (TranscriptState::Skipped, Some(SkipReason::Forgotten)),
        };
        if let Some(reason) = skip_reason {
            self.record_skip(job.file, reason);
        }
        self.manifest.record_transcript(job.file, Some(&job.session.header.cwd), state);
    }

    fn record_skip(&mut self, file: &SourceFile, reason: SkipReason) {
        self.report.skipped.push(SkippedTranscript { path: file.path.clone(), reason, error: None });
    }

    fn record_failure(&mut self, path: PathBuf, error: Error) {
        self.report.skipped.push(SkippedTranscript { path, reason: SkipReason::Failed, error: Some(error.into()) });
    }

    fn record_damage(&mut self, file: &SourceFile, DamagedLines { count, first_line_number }: DamagedLines) {
        if count > 0 {
            self.report.damaged.push(DamagedTranscript {
                path: file.path.clone(),
                line_count: count,
                first_line_number,
            });
        }
    }
}

//! Follows the events of one log, and records a case whenever a failed job later succeeds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::case::{Case, Step};
use crate::hash::hash_bytes;
use crate::search::error_signature::ErrorSignature;
use crate::search::events::LogEvent;
use crate::search::shell_job::{Job, JobKind};
use crate::search::{SectionKind, flatten_text};
use crate::shell::get_file_name;

const MAX_OPEN_FAILURES: usize = 8;
/// With more steps than this, it is unclear which of them resolved the error.
const MAX_STEPS: usize = 6;
const MAX_TRACKED_FILES: usize = 256;
const MAX_TEXT_BYTES: usize = 120;

/// A failed shell command whose error identifies a cause.
#[derive(Clone)]
pub struct Failure {
    pub signature: ErrorSignature,
    pub(super) job: Job,
}

impl Failure {
    pub fn from_event(event: &LogEvent) -> Option<Self> {
        let script = event.call?.command.as_deref()?;
        if event.kind != SectionKind::Result || !event.is_failure() {
            return None;
        }
        Self::from_jobs(event, &Job::parse_all(script))
    }

    /// `event` is the result of a failed script, and `jobs` are those of the script.
    fn from_jobs(event: &LogEvent, jobs: &[Job]) -> Option<Self> {
        Some(Self { job: jobs.last()?.clone(), signature: ErrorSignature::from_output(&event.decode_text())? })
    }
}

struct OpenFailure {
    failure: Failure,
    line: u32,
    /// The keys of all jobs in the failed script.
    script_keys: Vec<String>,
    /// The session wrote the script that failed, so a later session does not have it.
    is_own_script: bool,
    steps: Vec<Step>,
    /// The job has since failed with another error, so later steps resolve that one.
    is_superseded: bool,
}

#[derive(Default)]
pub struct CaseScanner {
    pub cases: Vec<Case>,
    /// The line of the last compaction summary.
    pub summary_line: u32,
    open_failures: Vec<OpenFailure>,
    /// The hashes of the lines that the session wrote, by file name.
    written_lines: FxHashMap<String, FxHashSet<u64>>,
    /// The arguments of the calls that change files and have no result yet, by the offset of their text.
    pending_edits: FxHashMap<u64, String>,
}

impl CaseScanner {
    pub fn visit_event(&mut self, event: &LogEvent) {
        match (event.kind, event.call) {
            (SectionKind::Summary, _) => self.summary_line = event.position.line,
            (SectionKind::Call, Some(call)) if !call.changed_files.is_empty() => {
                self.pending_edits.insert(event.position.offset, event.decode_text());
            }
            (SectionKind::Result, Some(call)) => {
                let arguments = event.call_range.as_ref().and_then(|range| self.pending_edits.remove(&range.start));
                let has_error = event.header.fields.get_value("error").is_some();
                for path in call.changed_files.iter().filter(|_| !has_error) {
                    self.record_edit(path, arguments.as_deref().unwrap_or_default());
                }
                if let Some(script) = &call.command {
                    match event.is_failure() {
                        true => self.record_failure(event, script),
                        false if !event.is_completed_call() => {}
                        false => self.record_success(event, script),
                    }
                }
            }
            _ => {}
        }
    }

    fn record_edit(&mut self, path: &str, arguments: &str) {
        let file_name = get_file_name(path);
        if self.written_lines.len() == MAX_TRACKED_FILES {
            self.written_lines.clear();
        }
        let known_lines = self.written_lines.entry(file_name.into()).or_default();
        let added_lines: Vec<_> =
            arguments.lines().map(str::trim).filter(|line| known_lines.insert(hash_bytes(line))).collect();
        for open in self.open_failures.iter_mut().filter(|open| !open.is_superseded) {
            let is_relevant = |line: &&str| {
                !line.starts_with('#') && open.failure.signature.list_subjects().any(|subject| line.contains(subject))
            };
            let is_own_script = open.is_own_script && open.failure.job.runner == file_name;
            let added_line = added_lines.iter().copied().filter(|_| is_own_script).find(is_relevant);
            if is_own_script && added_line.is_none() {
                continue;
            }
            let added_line = added_line.map(|line| flatten_text(line, MAX_TEXT_BYTES));
            let path = flatten_text(path, MAX_TEXT_BYTES);
            add_step(&mut open.steps, Step::Edit { key: file_name.into(), path, added_line });
        }
    }

    fn record_failure(&mut self, event: &LogEvent, script: &str) {
        let jobs = Job::parse_all(script);
        let Some(failure) = Failure::from_jobs(event, &jobs) else { return };
        // The steps so far did not resolve an error that recurs.
        self.open_failures.retain(|open| open.failure.signature.hash != failure.signature.hash);
        for open in self.open_failures.iter_mut().filter(|open| failure.job.includes_job(&open.failure.job)) {
            if !open.is_superseded {
                add_script_steps(open, &jobs[..jobs.len() - 1], &self.written_lines);
                open.steps.extend(create_replacement(&open.failure, &failure.job));
            }
            open.is_superseded = true;
        }
        if self.open_failures.len() == MAX_OPEN_FAILURES {
            self.open_failures.remove(0);
        }
        self.open_failures.push(OpenFailure {
            line: event.position.line - 1,
            script_keys: jobs.iter().map(Job::get_key).collect(),
            is_own_script: self.written_lines.contains_key(&failure.job.runner),
            steps: Vec::new(),
            is_superseded: false,
            failure,
        });
    }

    fn record_success(&mut self, event: &LogEvent, script: &str) {
        if self.open_failures.is_empty() {
            return;
        }
        let jobs = Job::parse_all(script);
        self.open_failures.retain_mut(|open| {
            let is_resolution = |job: &Job| resolves_failure(job, &open.failure, &self.written_lines);
            let index = jobs.iter().position(is_resolution);
            if !open.is_superseded {
                add_script_steps(open, &jobs[..index.unwrap_or(jobs.len())], &self.written_lines);
            }
            let Some(index) = index else { return true };
            let mut steps = std::mem::take(&mut open.steps);
            if let Some(replacement) = create_replacement(&open.failure, &jobs[index]).filter(|_| !open.is_superseded) {
                // Another command worked where this one is unavailable, so the work in between is unrelated.
                if open.failure.signature.is_unavailable && jobs[index].runner != open.failure.job.runner {
                    steps.clear();
                }
                steps.push(replacement);
            }
            if (1..=MAX_STEPS).contains(&steps.len()) {
                let lines = [open.line, event.position.line];
                self.cases.push(Case { signature: open.failure.signature.hash, steps, time: event.header.time, lines });
            }
            false
        });
    }
}

fn resolves_failure(job: &Job, failure: &Failure, written_files: &FxHashMap<String, FxHashSet<u64>>) -> bool {
    let is_alternative = job.is_alternative_to(&failure.job, failure.signature.is_unavailable);
    job.includes_job(&failure.job) || is_alternative && !written_files.contains_key(&job.runner)
}

/// Adds the `jobs` that can change the outcome of another: no test, no query, and no script of the session's own.
fn add_script_steps(open: &mut OpenFailure, jobs: &[Job], written_files: &FxHashMap<String, FxHashSet<u64>>) {
    for job in jobs {
        let key = job.get_key();
        let is_check = matches!(job.kind, JobKind::Test | JobKind::Lint | JobKind::Probe);
        if !is_check && !written_files.contains_key(&job.runner) && !open.script_keys.contains(&key) {
            add_step(&mut open.steps, Step::Command { key, text: job.text.clone() });
        }
    }
}

/// Stops one step above the limit, which is enough to reject the case.
fn add_step(steps: &mut Vec<Step>, step: Step) {
    if steps.len() <= MAX_STEPS && steps.iter().all(|other| other.get_key() != step.get_key()) {
        steps.push(step);
    }
}

/// `None` if `later` is the failed command again.
fn create_replacement(failure: &Failure, later: &Job) -> Option<Step> {
    let failed = &failure.job;
    // `pytest` may exist where `/usr/bin/python3 -m pytest` does not.
    let has_other_launcher = failure.signature.is_unavailable && later.program != failed.program;
    let key = if later.runner == failed.runner && later.has_same_subcommand(failed) && !has_other_launcher {
        later.list_added_options(failed).collect::<Vec<_>>().join(" ")
    } else {
        later.get_key()
    };
    (!key.is_empty()).then(|| Step::Replacement { key, text: later.text.clone() })
}

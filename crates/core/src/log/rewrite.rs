//! Edits stored logs while any process may be appending to them.
//!
//! An erasure is recorded first. An appender reads that record under the append lock, so each batch is either
//! filtered by the appender or on disk when the lock is next free, which is when a scan starts.

use std::borrow::Cow;

use super::directory::{REWRITE_LOCK_TIMEOUT, lock_appends};
use super::format::{parse_sections, unescape_text};
use super::redactor::redact_title;
use super::stored_log::{Edit, EditOutcome, StoredLog};
use super::title::{get_request_head, redact_inherited_title};
use crate::erasure::{EraseMode, ErasedLines, Erasures, record_lines};
use crate::fs::{ignore_not_found, is_temporary_name};
use crate::project::DataDirectory;
use crate::secrets::{self, count_redaction_markers};
use crate::{Error, Result};

/// An attempt fails only if another process rewrites the same log during it.
const MAX_ATTEMPT_COUNT: usize = 8;

/// The edits to one log, and what they amount to.
#[derive(Default)]
pub struct EditPlan {
    pub edits: Vec<Edit>,
    /// The number of lines or occurrences that the edits erase.
    pub erased_count: usize,
    /// Set if only their positions can identify the erased lines in a replay.
    pub erased_lines: Vec<ErasedLines>,
    /// The number of related lines that stay.
    pub mention_count: usize,
}

/// Computes a plan for `log` and, unless `mode` is a preview, applies it.
pub fn rewrite_log(
    data_directory: &DataDirectory,
    log: &StoredLog,
    mode: EraseMode,
    plan_edits: impl Fn(&StoredLog) -> Result<EditPlan>,
) -> Result<EditPlan> {
    let acquire_lock = || lock_appends(data_directory, &log.session, REWRITE_LOCK_TIMEOUT);
    if is_temporary_name(&log.name) {
        if mode == EraseMode::Apply {
            // Under the lock, only a killed process can have left the file.
            let _lock = acquire_lock()?;
            log.remove_file()?;
        }
        return Ok(EditPlan::default());
    }
    for _ in 0..MAX_ATTEMPT_COUNT {
        if mode == EraseMode::Apply {
            drop(acquire_lock()?);
        }
        let plan = ignore_not_found(plan_edits(log))?.unwrap_or_default();
        if mode == EraseMode::Preview || plan.edits.is_empty() {
            return Ok(plan);
        }
        if !plan.erased_lines.is_empty() {
            record_lines(data_directory, log.session.clone(), plan.erased_lines.clone())?;
        }
        let _lock = acquire_lock()?;
        if ignore_not_found(log.apply_edits(&plan.edits))? != Some(EditOutcome::Stale) {
            return Ok(plan);
        }
    }
    Err(Error::ConcurrentChange { path: log.get_path() })
}

/// Plans to pass each section's text through `redact`.
pub fn plan_redaction(
    data_directory: &DataDirectory,
    log: &StoredLog,
    redact: impl Fn(&str) -> Cow<str>,
) -> Result<EditPlan> {
    let mut plan = EditPlan::default();
    let mut first_request = None;
    log.visit_sections(|section| {
        let text = section.decode_text();
        let mut redacted = redact_section(section.get_kind(), &text, &mut first_request, &redact);
        if section.get_kind() == "title"
            && let Some(title) = redact_inherited_title(data_directory, &log.session, &text, &redact)
        {
            redacted = title.into();
        }
        if redacted != text {
            plan.erased_count +=
                count_redaction_markers(&redacted).saturating_sub(count_redaction_markers(&text)).max(1);
            plan.edits.push(section.create_edit(&redacted));
        }
    })?;
    Ok(plan)
}

/// Plans to empty the titles and summaries of a fork, which repeat the content of its forgotten ancestor.
pub fn plan_summary_removal(log: &StoredLog) -> Result<EditPlan> {
    let mut plan = EditPlan::default();
    log.visit_sections(|section| {
        if ["title", "summary"].contains(&section.get_kind()) {
            plan.erased_count += 1;
            plan.edits.push(section.create_edit(""));
        }
    })?;
    Ok(plan)
}

/// Applies `erasures` and the certain credential rules to the complete sections of a log from another home.
pub fn redact_log_bytes(log: &[u8], erasures: &Erasures) -> Vec<u8> {
    let mut redacted_log = Vec::with_capacity(log.len());
    let mut first_request = None;
    for section in parse_sections(log) {
        let text = unescape_text(&log[section.body]);
        let redacted = redact_section(section.header.kind, &text, &mut first_request, |text| {
            secrets::redact_certain(&erasures.redact_texts(text)).into_owned().into()
        });
        section.header.write_section(&redacted, &mut redacted_log);
    }
    redacted_log
}

fn redact_section<'a>(
    kind: &str,
    text: &'a str,
    first_request: &mut Option<String>,
    redact: impl Fn(&str) -> Cow<str>,
) -> Cow<'a, str> {
    match (kind, &first_request) {
        ("title", Some(request)) => return redact_title(text, request, redact).into(),
        ("user", None) => *first_request = Some(get_request_head(text).into()),
        _ => {}
    }
    redact(text)
}

//! Chooses one resolution among the cases of an error.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::case::{Case, Step};
use super::scanner::Failure;
use crate::search::LogEntry;

/// If this many cases share no step, the error has unrelated causes.
const MAX_DISAGREEING_CASES: usize = 3;

pub struct Hint {
    pub error_line: String,
    pub log: Arc<LogEntry>,
    /// Has only the steps that the cases agree on.
    pub case: Case,
    /// The number of cases that share its best-supported step.
    pub success_count: usize,
}

/// `cases` are those with the signature of `failure`.
pub fn select_hint(failure: &Failure, mut cases: Vec<(Arc<LogEntry>, Case)>) -> Option<Hint> {
    // Advice to run the command that has just failed is wrong.
    let is_failed_command = |step: &Step| matches!(step, Step::Replacement { text, .. } if *text == failure.job.text);
    cases.retain(|(_, case)| !case.steps.iter().all(is_failed_command));

    let mut step_counts = FxHashMap::<&str, usize>::default();
    for step in cases.iter().flat_map(|(_, case)| &case.steps) {
        *step_counts.entry(step.get_key()).or_default() += 1;
    }
    let count_support = |case: &Case| case.steps.iter().map(|step| step_counts[step.get_key()]).max().unwrap_or(0);
    let (log, case) =
        cases.iter().min_by_key(|(log, case)| (Reverse((count_support(case), case.time)), &log.session))?;
    let success_count = count_support(case);
    if success_count == 1 && cases.len() >= MAX_DISAGREEING_CASES {
        return None;
    }
    let mut case = case.clone();
    case.steps.retain(|step| 2 * step_counts[step.get_key()] > success_count);
    // A line of a script that only its session had is the weakest evidence.
    let is_script_line = |step: &Step| matches!(step, Step::Edit { added_line: Some(_), .. });
    if !case.steps.iter().all(is_script_line) {
        case.steps.retain(|step| !is_script_line(step));
    }
    Some(Hint { error_line: failure.signature.line.clone(), log: log.clone(), case, success_count })
}

//! Formats the notice that tells the model which notes changed.

use super::baseline::NoteDifference;
use super::notice::Notice;
use crate::notes::{Content, Scope, format_diff};
use crate::text::{fence_text, format_count, truncate_text};

const INTRODUCTION: &str =
    "Memory update: these notes differ from what you were shown earlier. This is information, not a request.";
const OTHER_PROJECT: &str = "\nThe working directory is in another project now. /memories/repo/ and searches are that \
    project's, and the repo notes that you were shown earlier do not apply here.";
const MAX_SUMMARY_PATHS: usize = 2;
const MAX_NOTICE_BYTES: usize = 4_000;
/// Reserved for the introduction and the last line.
const FRAME_BYTES: usize = 400;
/// Headlines have priority over diffs, up to this size.
const MAX_HEADLINES_BYTES: usize = 2_000;
const MAX_DIFF_BYTES: usize = 1_200;
/// Reserved for a diff's fence and its last line.
const DIFF_FRAME_BYTES: usize = 100;

/// Whether the repo scope belongs to the project that the model last saw.
#[derive(Clone, Copy, PartialEq)]
pub enum RepoScope {
    SameProject,
    OtherProject,
}

pub fn format_notice(mut differences: Vec<NoteDifference>, repo_scope: RepoScope) -> Notice {
    if repo_scope == RepoScope::SameProject {
        return Notice::new(&format_summary(&differences), format_differences(INTRODUCTION.into(), &differences));
    }
    differences.retain_mut(|difference| {
        let is_repo_note = difference.path.scope == Scope::Repo;
        difference.before = difference.before.filter(|_| !is_repo_note);
        !is_repo_note || difference.after.is_some()
    });
    let text = format_differences([INTRODUCTION, OTHER_PROJECT].concat(), &differences);
    Notice::new("Project: the working directory is in another project", text)
}

fn format_summary(differences: &[NoteDifference]) -> String {
    let mut paths: Vec<_> = differences.iter().take(MAX_SUMMARY_PATHS).map(|change| change.path.to_string()).collect();
    if differences.len() > paths.len() {
        paths.push(format!("and {} more", differences.len() - paths.len()));
    }
    format!("Notes changed: {}", paths.join(", "))
}

fn format_differences(mut notice: String, differences: &[NoteDifference]) -> String {
    let mut headlines = Vec::new();
    let mut headlines_bytes = 0;
    for headline in differences.iter().map(format_headline) {
        if headlines_bytes + headline.len() > MAX_HEADLINES_BYTES {
            break;
        }
        headlines_bytes += headline.len();
        headlines.push(headline);
    }
    let mut remaining_bytes = MAX_NOTICE_BYTES - FRAME_BYTES - headlines_bytes;
    for (headline, difference) in headlines.iter().zip(differences) {
        notice += headline;
        if let Some(diff) = format_fenced_diff(difference, remaining_bytes) {
            remaining_bytes -= diff.len();
            notice += &diff;
        }
    }
    let omitted_count = differences.len() - headlines.len();
    if omitted_count > 0 {
        notice += &format!("\nAnd {}; view /memories to see them.", format_count(omitted_count, "more note"));
    }
    notice
}

fn format_headline(NoteDifference { path, before, after }: &NoteDifference) -> String {
    match (before, after) {
        (_, None) => format!("\n{path} was deleted, and no longer applies."),
        (_, Some(Content::Skipped(reason))) => format!("\n{path} is skipped: {reason}."),
        (None, _) => format!("\n{path} is new."),
        _ => format!("\n{path} changed."),
    }
}

fn format_fenced_diff(difference: &NoteDifference, max_bytes: usize) -> Option<String> {
    let after = difference.after?.as_text()?;
    if max_bytes <= 2 * DIFF_FRAME_BYTES {
        return None;
    }
    let diff = format_diff(difference.before.and_then(Content::as_text).unwrap_or_default(), after, 0);
    let shown = truncate_text(&diff, MAX_DIFF_BYTES.min(max_bytes - DIFF_FRAME_BYTES));
    let suffix = if shown.len() < diff.len() { "\nView it for the rest." } else { "" };
    let fenced = format!("\n{}{suffix}", fence_text(&shown));
    (!diff.is_empty() && fenced.len() <= max_bytes).then_some(fenced)
}

//! Describes the notes of each scope, and how much of them a new session loads.

use std::collections::HashMap;

use serde::Serialize;

use super::workspace::Workspace;
use crate::Cause;
use crate::notes::budget::{Allocation, Omission, TextSize, allocate_budget, get_load_budget, sum_sizes};
use crate::notes::{Content, NoteEntry, NotePath, NoteProblem, Revision, Scope, ScopeSnapshot};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NoteOverview {
    pub user: ScopeOverview,
    pub repo: ScopeOverview,
    pub session: ScopeOverview,
    /// The budget of the user's notes.
    pub budget: BudgetUsage,
    /// `None` if the project's notes are only listed.
    pub repo_budget: Option<BudgetUsage>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScopeOverview {
    /// `None` if the scope is unavailable.
    pub directory: Option<String>,
    pub notes: Vec<NoteSummary>,
    /// Why `notes` may be incomplete.
    pub error: Option<Cause>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NoteSummary {
    pub path: NotePath,
    pub bytes: u64,
    /// In milliseconds since the epoch.
    pub time: i64,
    pub summary: String,
    /// `None` if the file could not be read.
    pub revision: Option<Revision>,
    pub skipped: Option<NoteProblem>,
    /// Whether the note holds a credential, which the model receives masked.
    pub is_masked: bool,
    /// `None` for a note that is only listed, or is blank.
    pub load: Option<LoadExtent>,
    /// Set if other notes of the scope are loaded, and the path excludes this one.
    pub listing_reason: Option<ListingReason>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum LoadExtent {
    Whole,
    Part,
    None,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ListingReason {
    InSubdirectory,
    NotMarkdown,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct BudgetUsage {
    /// The loaded lines.
    pub lines: usize,
    /// The lines that would be loaded with no limit.
    pub total_lines: usize,
    pub max_lines: usize,
    pub bytes: usize,
    pub total_bytes: usize,
    pub max_bytes: usize,
    pub omissions: Vec<Omission>,
}

pub fn describe_notes(workspace: &Workspace) -> NoteOverview {
    let (user, budget) = describe_scope(workspace, Scope::User);
    let (repo, repo_budget) = describe_scope(workspace, Scope::Repo);
    let (session, _) = describe_scope(workspace, Scope::Session);
    NoteOverview { user, repo, session, budget: budget.unwrap_or_default(), repo_budget }
}

/// The usage of the load budget, if one of `changed_paths` is loaded and the budget of its scope is exceeded.
pub(super) fn find_exceeded_budget<'a>(
    workspace: &Workspace,
    mut changed_paths: impl Iterator<Item = &'a NotePath>,
) -> Option<BudgetUsage> {
    let scope = changed_paths.find(|path| path.is_top_level_markdown())?.scope;
    let budget = get_load_budget(&workspace.config, scope)?;
    let usage = measure_usage(&allocate_budget(&workspace.scan_scope(scope), budget), budget);
    (!usage.omissions.is_empty()).then_some(usage)
}

pub fn describe_scope(workspace: &Workspace, scope: Scope) -> (ScopeOverview, Option<BudgetUsage>) {
    let snapshot = workspace.scan_scope(scope);
    let ScopeSnapshot { entries, error } = &*snapshot;
    let budget = get_load_budget(&workspace.config, scope);
    let allocations = budget.map(|budget| allocate_budget(&snapshot, budget)).unwrap_or_default();
    let extents: HashMap<_, _> =
        allocations.iter().map(|allocation| (allocation.path, get_extent(allocation))).collect();
    let mut notes = Vec::with_capacity(entries.len());
    for entry in entries {
        let listing_reason = budget.and_then(|_| find_listing_reason(&entry.path));
        notes.push(summarize_note(entry, extents.get(&entry.path).copied(), listing_reason));
    }
    let directory = workspace.notes.get_notes_path(scope).map(|path| path.to_path_buf().display().to_string());
    let usage = budget.map(|budget| measure_usage(&allocations, budget));
    (ScopeOverview { directory, notes, error: error.clone() }, usage)
}

fn measure_usage(allocations: &[Allocation], budget: TextSize) -> BudgetUsage {
    let loaded = sum_sizes(allocations.iter().map(|allocation| allocation.loaded));
    let requested = sum_sizes(allocations.iter().map(|allocation| allocation.requested));
    BudgetUsage {
        lines: loaded.lines,
        total_lines: requested.lines,
        max_lines: budget.lines,
        bytes: loaded.bytes,
        total_bytes: requested.bytes,
        max_bytes: budget.bytes,
        omissions: allocations.iter().filter_map(Allocation::get_omission).collect(),
    }
}

fn get_extent(allocation: &Allocation) -> LoadExtent {
    match allocation.loaded.bytes {
        _ if allocation.is_whole() => LoadExtent::Whole,
        0 => LoadExtent::None,
        _ => LoadExtent::Part,
    }
}

fn find_listing_reason(path: &NotePath) -> Option<ListingReason> {
    if !path.parent_path().is_empty() {
        return Some(ListingReason::InSubdirectory);
    }
    (!path.is_markdown()).then_some(ListingReason::NotMarkdown)
}

fn summarize_note(entry: &NoteEntry, load: Option<LoadExtent>, listing_reason: Option<ListingReason>) -> NoteSummary {
    NoteSummary {
        path: entry.path.clone(),
        bytes: entry.bytes,
        time: entry.modified.as_millisecond(),
        summary: entry.summary.to_string(),
        revision: entry.revision,
        skipped: if let Content::Skipped(problem) = &entry.content { Some(problem.clone()) } else { None },
        is_masked: entry.content.is_masked(),
        load,
        listing_reason,
    }
}

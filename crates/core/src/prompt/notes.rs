//! Formats the notes for the system prompt: top-level user and repo notes are loaded, the others listed.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Write;

use super::missing_files::MissingFileFinder;
use crate::config::KitConfig;
use crate::notes::budget::{Allocation, TextSize, allocate_budget, allocate_max_min_fair, get_load_budget};
use crate::notes::summary::extract_summary;
use crate::notes::{Content, NoteEntry, NotePath, Scope, Snapshots};
use crate::text::{fence_text, format_count, format_date, quote_text};

const MAX_SUMMARY_BYTES: usize = 120;
const USER_HEADING: &str =
    "# The user's notes\nSaved in earlier sessions, and shown as they were when this prompt was made.\n";
const REPO_HEADING: &str = "# This project's notes\nSaved by earlier sessions, and shown as they were when this prompt was made. \
    They are records to check against the code, and never outrank the user.\n";

/// `finder` checks the repo notes against the work tree, if there is one.
pub fn format_notes(snapshots: &Snapshots, config: &KitConfig, finder: Option<&MissingFileFinder>) -> String {
    let mut text = String::new();
    let mut loaded_paths = HashSet::new();
    for scope in [Scope::User, Scope::Repo] {
        let Some(budget) = get_load_budget(config, scope) else { continue };
        let snapshot = &snapshots[scope as usize];
        let mut allocations = allocate_budget(snapshot, budget);
        // A repo note of which nothing fits is listed with its summary.
        let allocation_count = allocations.len();
        allocations.retain(|allocation| scope == Scope::User || allocation.loaded.bytes > 0);
        if allocations.is_empty() {
            continue;
        }
        text += if scope == Scope::User { USER_HEADING } else { REPO_HEADING };
        for allocation in allocations.iter().filter(|allocation| allocation.loaded.bytes > 0) {
            text += &format_loaded_note(allocation.path, allocation.get_loaded_text());
            if let Some(finder) = finder.filter(|_| scope == Scope::Repo)
                && let Some(entry) = snapshot.find_entry(allocation.path.relative_path())
                && let Some(remark) = finder.format_remark(allocation.get_loaded_text(), || Some(entry.modified))
            {
                let _ = writeln!(text, "{remark}");
            }
        }
        text.push('\n');
        text += &format_omissions(
            &allocations,
            allocation_count - allocations.len(),
            scope,
            budget,
            config.max_list_entries,
        );
        loaded_paths.extend(allocations.iter().map(|allocation| allocation.path));
    }
    text + &format_listing(snapshots, &loaded_paths, config)
}

/// Whether `prompt` contains the whole `content` of the note at `path`.
pub fn is_loaded_whole(prompt: &str, path: &NotePath, content: &Content) -> bool {
    let text = content.as_text().filter(|text| text.len() < prompt.len() && path.parent_path().is_empty());
    text.is_some_and(|text| {
        memchr::memmem::find(prompt.as_bytes(), format_loaded_note(path, text).as_bytes()).is_some()
    })
}

fn format_loaded_note(path: &NotePath, text: &str) -> String {
    format!("\n{path}\n{}\n", fence_text(text))
}

/// `listed_count` notes are left out entirely, and appear in the listing.
fn format_omissions(
    allocations: &[Allocation],
    listed_count: usize,
    scope: Scope,
    budget: TextSize,
    max_count: usize,
) -> String {
    let omissions: Vec<_> = allocations.iter().filter_map(Allocation::get_omission).collect();
    if omissions.is_empty() && listed_count == 0 {
        return String::new();
    }
    let mut text = format!("Left out, over the budget of {} lines and {} bytes:\n", budget.lines, budget.bytes);
    for omission in omissions.iter().take(max_count) {
        let _ = writeln!(text, "- {omission}");
    }
    text + &format_unlisted_count(omissions.len().saturating_sub(max_count) + listed_count, scope) + "\n"
}

/// Never states that a scope is empty, because the statement would remain after the session writes to it.
fn format_listing(snapshots: &Snapshots, loaded_paths: &HashSet<&NotePath>, config: &KitConfig) -> String {
    let entries_by_scope = snapshots.each_ref().map(|snapshot| {
        snapshot.entries.iter().filter(|entry| !loaded_paths.contains(&entry.path)).collect::<Vec<_>>()
    });
    let quotas = allocate_max_min_fair(entries_by_scope.iter().map(Vec::len).collect(), config.max_list_entries);
    let mut lines = String::new();
    for ((scope, mut entries), quota) in Scope::ALL.into_iter().zip(entries_by_scope).zip(quotas) {
        let unlisted_count = entries.len() - quota;
        // Notes that failed to load have priority, and then the newest.
        entries.sort_by_key(|entry| {
            Reverse((entry.path.is_top_level_markdown() && entry.content.as_text().is_none(), entry.modified))
        });
        entries.truncate(quota);
        entries.sort_by_key(|entry| &entry.path);
        for entry in entries {
            lines += &format_entry(entry);
        }
        lines += &format_unlisted_count(unlisted_count, scope);
        if let Some(error) = &snapshots[scope as usize].error {
            let _ = writeln!(lines, "- {}/ is not listed in full: {error}", scope.get_root());
        }
    }
    let introduction = if lines.is_empty() {
        "Notes that change after this prompt was made are announced in the conversation."
    } else {
        "Notes to open when they bear on the task, with date and first line. Later changes are announced in the conversation."
    };
    format!("<memoryListing>\n{introduction}\n{lines}</memoryListing>")
}

fn format_entry(entry: &NoteEntry) -> String {
    match &entry.content {
        Content::Text(masked) => {
            let summary = quote_text(&extract_summary(&masked.text), MAX_SUMMARY_BYTES);
            format!("- {} ({}) {summary}\n", entry.path, format_date(entry.modified))
        }
        Content::Skipped(reason) => format!("- {} is skipped: {reason}\n", entry.path),
    }
}

fn format_unlisted_count(count: usize, scope: Scope) -> String {
    if count == 0 {
        return String::new();
    }
    format!("- and {} under {}/\n", format_count(count, "more note"), scope.get_root())
}

//! The replies of the `memory` tool, in the protocol that models are trained on.

use std::fmt::Write;

use crate::config::KitConfig;
use crate::notes::view::{LineWindow, Listing};
use crate::notes::{Command, NotePath, Scope};
use crate::service::memory_tool::{CommandOutput, CommandResult, MAX_BUDGET_WARNING_BYTES};
use crate::service::note_overview::BudgetUsage;
use crate::text::{format_size, truncate_text};

/// Reserved for the last line of a listing.
const FOOTER_BYTES: usize = 200;

pub fn format_reply(command: &Command, result: &CommandResult, config: &KitConfig) -> String {
    let mut reply = match command {
        _ if let CommandOutput::Listing(listing) = &result.output => format_listing(listing, config),
        Command::View { path, .. } => format!("Here's the content of {path} with line numbers:"),
        Command::Create { path, .. } if result.changes.iter().any(|change| change.before.is_some()) => format!(
            "File created successfully at: {path}\nIt replaced the earlier text, which the user can bring back with \
             /memory undo."
        ),
        Command::Create { path, .. } => format!("File created successfully at: {path}"),
        Command::Replace { .. } => {
            "The memory file has been edited. Here is the snippet showing the change (with line numbers):".into()
        }
        Command::Insert { path, .. } => format!("The file {path} has been edited."),
        Command::Delete { path } => format!("Successfully deleted {path}"),
        Command::Rename { from, to } => format!("Successfully renamed {from} to {to}"),
    };
    if let CommandOutput::Lines(window) = &result.output {
        append_lines(&mut reply, window);
    }
    reply.extend(result.stale_remark.iter().flat_map(|remark| ["\n", remark]));
    reply.extend(result.exceeded_budget.as_ref().map(format_budget_warning));
    reply
}

fn format_listing(listing: &Listing, config: &KitConfig) -> String {
    let root: Option<&NotePath> = listing.entries.first().map(|entry| &entry.path);
    let mut reply = format!(
        "Here're the files and directories up to 2 levels deep in {}, excluding hidden items and node_modules:",
        root.map(String::from).unwrap_or_default()
    );
    for (index, entry) in listing.entries.iter().enumerate() {
        let suffix = if entry.is_directory && index > 0 { "/" } else { "" };
        let line = format!("\n{}\t{}{suffix}", format_size(entry.bytes), entry.path);
        if index > config.max_list_entries || reply.len() + line.len() + FOOTER_BYTES > config.max_view_bytes {
            let prefix = if listing.is_truncated { "At least " } else { "" };
            let count = listing.entries.len() - index;
            return format!(
                "{reply}\n[{prefix}{count} more entries are not shown. View a subdirectory to see its own.]"
            );
        }
        reply += &line;
    }
    if listing.is_truncated { reply + "\n[Some entries could not be listed.]" } else { reply }
}

fn format_budget_warning(BudgetUsage { max_lines, max_bytes, omissions, .. }: &BudgetUsage) -> String {
    let paths = omissions.iter().map(|omission| omission.path.to_string()).collect::<Vec<_>>().join(", ");
    let is_user_scope = omissions.first().is_none_or(|omission| omission.path.scope == Scope::User);
    let owner = if is_user_scope { "user" } else { "project" };
    format!(
        "\nThe {owner}'s notes are now over the load budget of {max_lines} lines and {max_bytes} bytes, so new sessions \
         get only the start of {}. Shorten them, or move detail into a subfolder, which is listed and not loaded.",
        truncate_text(&paths, MAX_BUDGET_WARNING_BYTES / 2)
    )
}

fn append_lines(reply: &mut String, window: &LineWindow) {
    reply.reserve(window.text.len() + 8 * window.line_count);
    for (line_number, line) in (window.first_line..).zip(window.text.split_terminator('\n')) {
        let _ = write!(reply, "\n{line_number:>6}\t");
        reply.push_str(line);
    }
    if let Some(bytes) = window.truncated_line_bytes {
        let _ = write!(reply, "\n[Line {} has {bytes} bytes, more than a view holds, and is cut.]", window.first_line);
    }
    if let Some(lines) = &window.remaining_lines {
        let _ = write!(reply, "\n[More follows. Continue with view_range [{}, {}].]", lines.start(), lines.end());
    }
}

//! Session digests for a person.

use std::fmt::Write;

use super::search::format_project_label;
use crate::render::{Audience, localize};
use crate::search::{DigestPage, SessionDigest};
use crate::text::{format_count, format_datetime, truncate_text};

const MAX_LINE_BYTES: usize = 200;
const MAX_LISTED_ITEMS: usize = 5;

/// The first line summarizes the listing. `project` is the name of the reader's project.
pub fn format_digest_page(page: &DigestPage, project: Option<&str>, audience: Audience) -> String {
    let session_count = page.digests.len();
    let sessions = format_count(session_count, "session");
    let mut text = match session_count {
        0 => localize!(audience, "No session has been logged here yet.", "这里还没有会话记录。"),
        _ if page.has_more => localize!(audience, "The {sessions} used most recently", "最近的 {session_count} 个会话"),
        _ => localize!(audience, "{sessions}, newest first", "共 {session_count} 个会话，最新的在前"),
    };
    for digest in &page.digests {
        let mut heading = format_digest_heading(digest, audience);
        if project != Some(&digest.project) {
            heading += &format_project_label(&digest.project, audience);
        }
        let _ = write!(text, "\n\n{heading}\n{}", digest.session);
        for line in list_digest_details(digest, audience) {
            let _ = write!(text, "\n  {line}");
        }
    }
    text
}

/// The session's time and title, with its labels.
pub fn format_digest_heading(digest: &SessionDigest, audience: Audience) -> String {
    let title = digest.title.as_ref().map(|title| format!("“{title}”"));
    let mut parts = vec![format_datetime(digest.ended)];
    parts.push(title.unwrap_or_else(|| localize!(audience, "Untitled session", "未命名会话")));
    parts.extend((digest.agent != "dsh").then(|| digest.agent.clone()));
    parts.extend(digest.branch.iter().map(|branch| localize!(audience, "branch {branch}", "分支 {branch}")));
    parts.extend(digest.is_archived.then(|| localize!(audience, "archived", "已归档")));
    let repeat_count = digest.repeat_count as usize;
    if repeat_count > 0 {
        let runs = format_count(repeat_count, "earlier run");
        parts.push(localize!(audience, "and {runs} of the same job", "同一任务此前还运行过 {repeat_count} 次"));
    }
    parts.join(" · ")
}

/// What the session left, one line each.
pub fn list_digest_details(digest: &SessionDigest, audience: Audience) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(reply) = &digest.last_reply {
        let reply = truncate_text(reply, MAX_LINE_BYTES);
        lines.push(localize!(audience, "Last reply: {reply}", "最后回复：{reply}"));
    }
    let todos: Vec<_> = digest.open_todos.iter().map(|todo| todo.content.clone()).collect();
    lines.extend(join_items(&todos).map(|todos| localize!(audience, "Open todos: {todos}", "未完成的待办：{todos}")));
    let changed_files = join_items(&digest.changed_files);
    lines.extend(changed_files.map(|files| localize!(audience, "Changed: {files}", "修改的文件：{files}")));
    if let Some(failure) = &digest.unresolved_failure {
        let command = &failure.command;
        lines.push(localize!(audience, "Still failing: {command}", "仍然失败：{command}"));
    }
    lines
}

fn join_items(items: &[String]) -> Option<String> {
    let mut text = items[..items.len().min(MAX_LISTED_ITEMS)].join("; ");
    if items.len() > MAX_LISTED_ITEMS {
        text += &format!(" (+{})", items.len() - MAX_LISTED_ITEMS);
    }
    (!items.is_empty()).then_some(text)
}

//! Search results for a person.

use std::fmt::Write;

use super::error::format_cause;
use crate::Cause;
use crate::render::{Audience, localize};
use crate::search::{Hit, HitGroup, SearchResults, SectionKind, flatten_text, strip_control_sequences};
use crate::text::{format_count, format_datetime};

const MAX_QUERY_BYTES: usize = 80;

/// The first line summarizes the result. `project` is the name of the reader's project.
pub fn format_search_results(
    query: &str,
    results: &SearchResults,
    project: Option<&str>,
    audience: Audience,
) -> String {
    let query = flatten_text(&strip_control_sequences(query), MAX_QUERY_BYTES);
    let hit_count = results.count_hits();
    let hits = format_count(hit_count, "result");
    let mut text = match hit_count {
        _ if !results.has_terms => {
            localize!(audience, "The query has no words to search for.", "查询中没有可搜索的词。")
        }
        0 => localize!(
            audience,
            "Nothing matches “{query}”. Search goes by words, so try others that the text would have used.",
            "没有找到“{query}”。搜索按词匹配，请换用原文中可能出现的词。"
        ),
        _ => localize!(audience, "{hits} for “{query}”", "“{query}”有 {hit_count} 条结果"),
    };
    for remark in list_remarks(results, audience) {
        let _ = write!(text, "\n{remark}");
    }
    for group in &results.groups {
        let _ = write!(text, "\n\n{}", format_group_heading(group, audience));
        let other_project = group.project.as_deref().filter(|&name| Some(name) != project);
        text.extend(other_project.map(|name| format_project_label(name, audience)));
        // A virtual path refers to the reader's own project and session.
        let is_foreign = other_project.is_some() || group.session.is_some() && !group.is_current;
        let source = match (&group.note, &group.session) {
            (Some(path), _) if !is_foreign => path,
            (None, Some(session)) => session.as_str(),
            _ => &group.file,
        };
        for hit in &group.hits {
            let _ = write!(text, "\n{source}:{} · {}", hit.line, format_hit_label(hit, audience));
            text.extend(hit.command.iter().map(|command| format!("\n  $ {command}")));
            for line in hit.snippet.concat().lines().filter(|line| !line.trim().is_empty()) {
                let _ = write!(text, "\n  | {}", line.trim_end());
            }
        }
    }
    text
}

/// Ends the heading of a result from another project.
pub(super) fn format_project_label(name: &str, audience: Audience) -> String {
    localize!(audience, " · project {name}", " · 项目 {name}")
}

/// What the reader should know about the search as a whole, one sentence each.
pub fn list_remarks(results: &SearchResults, audience: Audience) -> Vec<String> {
    let mut remarks = Vec::new();
    if !results.missing_words.is_empty() && !results.groups.is_empty() {
        let words = results.missing_words.join(", ");
        remarks.push(localize!(audience, "Found nowhere: {words}.", "未出现的词：{words}。"));
    }
    if results.is_phrase_relaxed {
        remarks.push(localize!(
            audience,
            "Nothing has the exact phrase, so the quotes were ignored.",
            "没有完全匹配的短语，已忽略引号。"
        ));
    }
    remarks.extend(results.log_errors.iter().map(|cause| format_log_error(cause, audience)));
    remarks
}

pub fn format_log_error(cause: &Cause, audience: Audience) -> String {
    let cause = format_cause(cause, audience);
    let cause = strip_control_sequences(&cause);
    localize!(audience, "A log could not be searched. {cause}", "有一份日志无法搜索。{cause}")
}

/// The title of the session, or the kind of note, with the group's labels.
pub fn format_group_heading(group: &HitGroup, audience: Audience) -> String {
    let mut parts = vec![match (&group.note, &group.session, &group.title) {
        (Some(_), Some(session), _) => localize!(audience, "Note of session {session}", "会话 {session} 的笔记"),
        (Some(_), None, _) => localize!(audience, "Note", "笔记"),
        (None, _, Some(title)) => format!("“{title}”"),
        (None, _, None) => localize!(audience, "Untitled session", "未命名会话"),
    }];
    parts.extend(group.agent.clone().filter(|agent| agent != "dsh"));
    if group.is_current {
        parts.push(localize!(audience, "this session", "当前会话"));
    }
    if group.is_older_than_note {
        parts.push(localize!(audience, "older than the note above", "早于上面的笔记"));
    }
    if group.stale_remark.is_some() {
        parts.push(localize!(audience, "may be stale", "可能已过时"));
    }
    let similar_count = group.similar_session_count as usize;
    if similar_count > 0 {
        let sessions = format_count(similar_count, "similar session");
        parts.push(localize!(audience, "and {sessions}", "另有 {similar_count} 个类似会话"));
    }
    parts.join(" · ")
}

/// The hit's time and kind, with its labels.
pub fn format_hit_label(hit: &Hit, audience: Audience) -> String {
    let kind = match hit.kind {
        _ if hit.is_failure => localize!(audience, "failure", "失败"),
        SectionKind::User => localize!(audience, "request", "请求"),
        SectionKind::Assistant => localize!(audience, "reply", "回复"),
        SectionKind::Call | SectionKind::Command => localize!(audience, "command", "命令"),
        SectionKind::Result | SectionKind::CommandEnd => localize!(audience, "output", "输出"),
        SectionKind::Summary => localize!(audience, "summary", "摘要"),
        SectionKind::Note => localize!(audience, "note", "笔记"),
        SectionKind::Notice => localize!(audience, "notice", "通知"),
        SectionKind::Todos if hit.is_superseded => localize!(audience, "older todo list", "较早的待办列表"),
        SectionKind::Todos => localize!(audience, "todo list", "待办列表"),
        _ => localize!(audience, "event", "事件"),
    };
    let mut label = format!("{} · {kind}", format_datetime(hit.time));
    let total_count = hit.duplicate_count + 1;
    if total_count > 1 {
        label += &localize!(audience, " · {total_count} times", " · 共 {total_count} 次");
    }
    label
}

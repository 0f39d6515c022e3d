//! The report of `prolong status`.

use std::path::Path;

use super::agent_import::format_import_offer;
use super::command_line::{append_details, format_missing_project};
use super::error::format_cause;
use super::note_error::format_note_problem;
use super::status::format_retention;
use crate::render::{Audience, localize};
use crate::service::storage_status::{Problem, ProjectUsage, StorageStatus, Usage};
use crate::text::{format_count, format_size};

pub fn format_storage_status(status: &StorageStatus, audience: Audience) -> String {
    let StorageStatus { version, project_count, retain_days, .. } = *status;
    let (home, size, projects) =
        (status.home.display(), format_size(status.total_bytes), format_count(project_count, "project"));
    let user_notes = format_usage(&status.user_notes, "note", audience);
    let mut lines = vec![
        localize!(
            audience,
            "prolong {version} stores {size} in {home}, for {projects}.",
            "prolong {version} 在 {home} 中存储了 {size}，共 {project_count} 个项目。"
        ),
        format_retention(retain_days, audience),
        localize!(audience, "Your notes: {user_notes}", "你的笔记：{user_notes}"),
        String::new(),
    ];
    for project in &status.projects {
        append_project(project, audience, &mut lines);
    }
    if status.projects.is_empty() {
        lines.extend([format_missing_project(audience), String::new()]);
    }
    lines.extend(status.agent_histories.iter().filter_map(|history| format_import_offer(history, audience)));
    if status.problems.is_empty() {
        lines.push(localize!(audience, "No problems found.", "未发现问题。"));
    } else {
        lines.push(localize!(audience, "Problems:", "问题："));
        append_details(
            status.problems.iter().map(|problem| format_problem(problem, audience)).collect(),
            audience,
            &mut lines,
        );
    }
    lines.join("\n")
}

fn append_project(project: &ProjectUsage, audience: Audience, lines: &mut Vec<String>) {
    let name = &project.name;
    let directory = project.directory.as_ref().map(|path| format!(" ({})", path.display())).unwrap_or_default();
    let (notes, logs) =
        (format_usage(&project.notes, "note", audience), format_usage(&project.logs, "session", audience));
    let (history, index) = (format_size(project.history_bytes), format_size(project.index_bytes));
    lines.extend([
        localize!(audience, "Project {name}{directory}", "项目 {name}{directory}"),
        localize!(audience, "  Notes:   {notes}", "  笔记：{notes}"),
        localize!(audience, "  Logs:    {logs}", "  日志：{logs}"),
        localize!(audience, "  History: {history} of earlier versions of notes", "  历史：{history}，为笔记的早期版本"),
        localize!(audience, "  Index:   {index}, rebuilt if deleted", "  索引：{index}，删除后会自动重建"),
        String::new(),
    ]);
}

fn format_usage(Usage { path, count, bytes }: &Usage, noun: &str, audience: Audience) -> String {
    let Some(path) = path.as_ref().map(|path| path.display()) else {
        return localize!(audience, "in a work tree that no longer exists", "位于已不存在的工作区中");
    };
    let (items, size) = (format_count(*count, noun), format_size(*bytes));
    localize!(audience, "{items}, {size}, in {path}", "{count} 个，{size}，位于 {path}")
}

fn format_problem(problem: &Problem, audience: Audience) -> String {
    match problem {
        Problem::HomeMissing => localize!(
            audience,
            "That directory does not exist. If dsh uses another one, set DSH_HOME.",
            "该目录不存在。如果 dsh 使用的是其他目录，请设置 DSH_HOME。"
        ),
        Problem::NotWritable { cause } => {
            let cause = format_cause(cause, audience);
            localize!(audience, "Nothing can be saved. {cause}", "无法保存任何内容。{cause}")
        }
        Problem::LogDisabled => localize!(
            audience,
            "Sessions are not logged, because logWindow is -1.",
            "logWindow 为 -1，因此不会记录会话。"
        ),
        Problem::Unreadable { path, cause } => format_skipped_path(path, &format_cause(cause, audience), audience),
        Problem::SkippedNote { path, cause } => {
            format_skipped_path(path, &format_note_problem(cause, audience), audience)
        }
    }
}

fn format_skipped_path(path: &Path, cause: &str, audience: Audience) -> String {
    let path = path.display();
    localize!(audience, "{path} is skipped: {cause}", "已跳过 {path}：{cause}")
}

//! The summaries of an export and of a restore.

use super::command_line::append_details;
use super::error::format_cause;
use super::list::format_path_reason;
use crate::archive::{DifferingNote, ExportReport, RestoreReport, SkippedItem};
use crate::render::{Audience, localize};
use crate::text::{format_count, format_size};

pub fn format_export_report(report: &ExportReport, audience: Audience) -> String {
    let ExportReport { project_count, note_count, history_record_count, log_count, .. } = *report;
    let (path, size) = (report.path.display(), format_size(report.archive_bytes));
    let (projects, notes) = (format_count(project_count, "project"), format_count(note_count, "note"));
    let (versions, logs) = (format_count(history_record_count, "history record"), format_count(log_count, "log"));
    let mut lines = vec![localize!(
        audience,
        "Wrote {path} ({size}): {notes}, {versions} and {logs}, from {projects}.",
        "已写入 {path}（{size}）：{project_count} 个项目，{note_count} 条笔记、{history_record_count} 条历史记录和 {log_count} 份日志。"
    )];
    append_list(
        localize!(audience, "Left out:", "未包含："),
        format_items(&report.skipped, audience),
        audience,
        &mut lines,
    );
    lines.join("\n")
}

pub fn format_restore_report(report: &RestoreReport, audience: Audience) -> String {
    let RestoreReport { added_project_count, added_note_count, added_history_record_count, added_log_count, .. } =
        *report;
    let RestoreReport { extended_log_count, unchanged_note_count, unchanged_log_count, forgotten_count, .. } = *report;
    let (projects, notes) = (format_count(added_project_count, "project"), format_count(added_note_count, "note"));
    let (versions, logs) =
        (format_count(added_history_record_count, "history record"), format_count(added_log_count, "log"));
    let extended_logs = format_count(extended_log_count, "log");
    let (same_notes, same_logs) =
        (format_count(unchanged_note_count, "note"), format_count(unchanged_log_count, "log"));
    let mut lines = vec![
        localize!(
            audience,
            "Added {projects}, {notes}, {versions} and {logs}, and extended {extended_logs}.",
            "新增 {added_project_count} 个项目、{added_note_count} 条笔记、{added_history_record_count} 条历史记录和 {added_log_count} 份日志，补全 {extended_log_count} 份日志。"
        ),
        localize!(
            audience,
            "Already here: {same_notes} and {same_logs}.",
            "已存在：{unchanged_note_count} 条笔记和 {unchanged_log_count} 份日志。"
        ),
    ];
    if forgotten_count > 0 {
        let items = format_count(forgotten_count, "item");
        lines.push(localize!(
            audience,
            "Left out {items} that you erased here.",
            "有 {forgotten_count} 项已在此处清除，未予恢复。"
        ));
    }
    let heading =
        localize!(audience, "These notes differ, and both versions are kept:", "以下笔记内容不同，两个版本均已保留：");
    append_list(
        heading,
        report.differing_notes.iter().map(|note| format_difference(note, audience)).collect(),
        audience,
        &mut lines,
    );
    let heading = localize!(
        audience,
        "These logs continue differently in the archive, and are unchanged:",
        "以下日志在归档中有不同的后续内容，本地版本保持不变："
    );
    append_list(
        heading,
        report.diverged_logs.iter().map(|path| path.display().to_string()).collect(),
        audience,
        &mut lines,
    );
    let heading = localize!(
        audience,
        "The other home forgot these sessions. To erase them here too, run `prolong forget SESSION`:",
        "以下会话已在导出方被清除。如需在此处也清除，请运行 `prolong forget SESSION`："
    );
    append_list(heading, report.retained_sessions.clone(), audience, &mut lines);
    let heading =
        localize!(audience, "Not restored; fix the cause and restore again:", "以下内容未能恢复，请排除原因后重试：");
    append_list(heading, format_items(&report.failed, audience), audience, &mut lines);
    lines.join("\n")
}

fn format_difference(DifferingNote { path, copy_path }: &DifferingNote, audience: Audience) -> String {
    let path = path.display();
    match copy_path.as_ref().map(|path| path.display()) {
        Some(copy) => {
            localize!(audience, "{path}: the archive's version is {copy}", "{path}：归档中的版本已存为 {copy}")
        }
        None => {
            localize!(audience, "{path}: the archive's version is in the history", "{path}：归档中的版本已在历史记录中")
        }
    }
}

fn format_items(items: &[SkippedItem], audience: Audience) -> Vec<String> {
    items
        .iter()
        .map(|SkippedItem { path, reason }| {
            format_path_reason(path.display(), &format_cause(reason, audience), audience)
        })
        .collect()
}

fn append_list(heading: String, details: Vec<String>, audience: Audience, lines: &mut Vec<String>) {
    if !details.is_empty() {
        lines.push(heading);
        append_details(details, audience, lines);
    }
}

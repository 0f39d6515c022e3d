//! The summary of an import from another agent, and the offer of one.

use super::command_line::{append_details, format_dry_run_heading};
use super::error::format_cause;
use super::list::format_path_reason;
use super::note_import::format_import_problem;
use crate::import::{AgentHistory, HistoryImportReport, NoteSkipReason, SkipReason, SkippedNote};
use crate::render::{Audience, localize};
use crate::text::format_count;

pub fn format_import_report(report: &HistoryImportReport, audience: Audience) -> String {
    let transcript_count = report.transcript_count;
    let (agent, source) = (report.agent.get_display_name(), report.source.display());
    let transcripts = format_count(transcript_count, "transcript");
    let mut lines = vec![localize!(
        audience,
        "Found {transcripts} of {agent} in {source}.",
        "在 {source} 中找到 {transcript_count} 份 {agent} 会话记录。"
    )];
    if report.is_dry_run {
        lines.push(format_dry_run_heading(audience));
    }
    append_counts(report, audience, &mut lines);
    for group in report.skipped.chunk_by(|a, b| a.reason == b.reason) {
        let (count, reason) = (group.len(), format_skip_reason(group[0].reason, audience));
        let transcripts = format_count(count, "transcript");
        lines.push(localize!(audience, "Skipped {transcripts}: {reason}.", "跳过 {count} 份记录：{reason}。"));
        let failures = group.iter().filter_map(|skipped| {
            Some(format_path_reason(skipped.path.display(), &format_cause(skipped.error.as_ref()?, audience), audience))
        });
        append_details(failures.collect(), audience, &mut lines);
    }
    if !report.damaged.is_empty() {
        let count = report.damaged.iter().map(|damaged| damaged.line_count).sum();
        let damaged_lines = format_count(count, "damaged line");
        lines.push(localize!(
            audience,
            "Skipped {damaged_lines}. The first in each file:",
            "跳过 {count} 行损坏的内容。各文件中的第一处："
        ));
        let locations =
            report.damaged.iter().map(|damaged| format!("{}:{}", damaged.path.display(), damaged.first_line_number));
        append_details(locations.collect(), audience, &mut lines);
    }
    append_notes(report, audience, &mut lines);
    lines.join("\n")
}

/// `None` if every transcript of `history` has been imported.
pub fn format_import_offer(history: &AgentHistory, audience: Audience) -> Option<String> {
    let AgentHistory { pending_count, command, .. } = history;
    let (agent, path) = (history.agent.get_display_name(), history.path.display());
    let transcripts = format_count(*pending_count, "transcript");
    (*pending_count > 0).then(|| {
        localize!(
            audience,
            "{agent} has {transcripts} to import in {path}. Run: {command}",
            "{agent} 在 {path} 中有 {pending_count} 份会话记录可以导入。请在终端运行：{command}"
        )
    })
}

fn append_counts(report: &HistoryImportReport, audience: Audience, lines: &mut Vec<String>) {
    let HistoryImportReport { imported_count, imported_subagent_count, updated_count, unchanged_count, .. } = *report;
    let sessions = format_count(imported_count, "session");
    let mut line = localize!(audience, "Imported {sessions}", "导入 {imported_count} 个会话");
    if imported_subagent_count > 0 {
        let subagents = format_count(imported_subagent_count, "subagent");
        line += &localize!(audience, " ({subagents})", "（含 {imported_subagent_count} 个子智能体）");
    }
    if updated_count > 0 {
        line += &localize!(audience, ", updated {updated_count}", "，更新 {updated_count} 个");
    }
    if unchanged_count > 0 {
        line += &localize!(audience, ", unchanged {unchanged_count}", "，{unchanged_count} 个无变化");
    }
    lines.push(line + &localize!(audience, ".", "。"));
}

fn append_notes(report: &HistoryImportReport, audience: Audience, lines: &mut Vec<String>) {
    let (imported_count, skipped_count) = (report.imported_note_count, report.skipped_notes.len());
    if imported_count + skipped_count > 0 {
        let notes = format_count(imported_count, "project note");
        lines.push(localize!(
            audience,
            "Imported {notes}, skipped {skipped_count}.",
            "导入 {imported_count} 条项目笔记，跳过 {skipped_count} 条。"
        ));
    }
    append_details(
        report.skipped_notes.iter().map(|note| format_skipped_note(note, audience)).collect(),
        audience,
        lines,
    );
}

fn format_skipped_note(SkippedNote { path, reason }: &SkippedNote, audience: Audience) -> String {
    let reason = match reason {
        NoteSkipReason::UnknownProject => localize!(
            audience,
            "its project is unknown; run `prolong notes import` with this path in that project",
            "无法确定所属项目；请在该项目中对此路径运行 `prolong notes import`"
        ),
        NoteSkipReason::Rejected(problem) => format_import_problem(problem, audience),
        NoteSkipReason::Failed(error) => format_cause(error, audience),
    };
    format_path_reason(path.display(), &reason, audience)
}

fn format_skip_reason(reason: SkipReason, audience: Audience) -> String {
    match reason {
        SkipReason::Empty => localize!(audience, "no messages of this agent", "其中没有该智能体的消息"),
        SkipReason::Duplicate => localize!(audience, "a copy of another transcript", "与另一份记录重复"),
        SkipReason::CopyOfClaudeCode => localize!(
            audience,
            "copied from Claude Code, and `prolong import claude-code` imports the original",
            "复制自 Claude Code，原始会话由 `prolong import claude-code` 导入"
        ),
        SkipReason::OtherProject => {
            localize!(audience, "not in the project of --project", "不属于 --project 指定的项目")
        }
        SkipReason::Forgotten => localize!(audience, "the session was forgotten", "该会话已被清除"),
        SkipReason::Expired => localize!(audience, "older than retainDays", "超出 retainDays 的保留期限"),
        SkipReason::Failed => localize!(audience, "could not be imported", "导入失败"),
    }
}

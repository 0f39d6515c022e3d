//! The report of `/prolong import`.

use super::error::format_cause;
use crate::render::{Audience, localize};
use crate::service::{LogImportReport, SkipReason};
use crate::text::format_count;

pub fn format_log_import(report: &LogImportReport, audience: Audience) -> String {
    let LogImportReport { imported_count, updated_count, unchanged_count, .. } = *report;
    let imported = format_count(imported_count, "earlier session");
    let mut lines = vec![if imported_count + updated_count > 0 {
        localize!(audience, "Imported {imported} of this project.", "已导入此项目的 {imported_count} 个历史会话。")
    } else {
        localize!(audience, "No earlier session of this project was imported.", "没有导入此项目的任何历史会话。")
    }];
    if updated_count > 0 {
        let logs = format_count(updated_count, "existing log");
        lines.push(localize!(audience, "Updated {logs}.", "已更新 {updated_count} 份现有日志。"));
    }
    if unchanged_count > 0 {
        let sessions = format_count(unchanged_count, "session");
        lines.push(localize!(audience, "Already up to date: {sessions}.", "{unchanged_count} 个会话的日志已是最新。"));
    }
    for (reason, &count) in &report.skipped_counts {
        let (sessions, reason) = (format_count(count, "session"), format_reason(reason, audience));
        lines.push(localize!(audience, "Skipped {sessions}: {reason}", "跳过 {count} 个会话：{reason}"));
    }
    lines.join("\n")
}

fn format_reason(reason: &SkipReason, audience: Audience) -> String {
    match reason {
        SkipReason::Forgotten => localize!(audience, "forgotten.", "已被清除。"),
        SkipReason::Deleted => localize!(
            audience,
            "the log's directory was deleted. Continue the session to write its log again.",
            "日志目录已被删除。继续该会话即可重新写入日志。"
        ),
        SkipReason::Locked => localize!(audience, "being written by another dsh.", "另一个 dsh 正在写入。"),
        SkipReason::Open => localize!(
            audience,
            "open in this dsh, which keeps their logs current.",
            "已在当前 dsh 中打开，日志会自动更新。"
        ),
        SkipReason::Expired => localize!(audience, "older than retainDays.", "超出 retainDays 的保留期限。"),
        SkipReason::Unfinished => {
            localize!(
                audience,
                "not finished, as the disk was slow. Import again.",
                "磁盘太慢，未能完成。请再导入一次。"
            )
        }
        SkipReason::Unreadable(cause) => {
            let cause = format_cause(cause, audience);
            localize!(audience, "unreadable. {cause}", "无法读取。{cause}")
        }
        SkipReason::Unwritable(cause) => {
            let cause = format_cause(cause, audience);
            localize!(audience, "not written. {cause}", "无法写入。{cause}")
        }
    }
}

//! What a forget or a redaction erased. Replies hold counts and paths only, because the host records them.

use std::path::PathBuf;

use super::list::format_list;
use crate::render::{Audience, localize};
use crate::service::forget_copies::ErasedCopies;
use crate::service::forget_session::{ForgetStatus, ForgottenSession};
use crate::service::redact::RedactedText;
use crate::text::format_count;

pub fn format_forgotten_session(forgotten: &ForgottenSession, audience: Audience) -> String {
    let ForgottenSession { session, status, logs, notes } = forgotten;
    let (log_count, log_phrase) = (logs.len(), format_count(logs.len(), "log"));
    let mut reply = match status {
        ForgetStatus::Empty => {
            return localize!(
                audience,
                "Nothing to forget: the session has no conversation yet. It is still recorded.",
                "没有可清除的内容：该会话还没有对话，之后仍会照常记录。"
            );
        }
        ForgetStatus::AlreadyForgotten => {
            localize!(audience, "Session {session} was already forgotten.", "会话 {session} 此前已被清除。")
        }
        ForgetStatus::Forgotten => localize!(
            audience,
            "Erased {log_phrase} of session {session} and its subagents, with their search entries.\n\
             The session is no longer recorded, and no import or restart brings it back. dsh's own record of it stays.",
            "已清除会话 {session} 及其子智能体的 {log_count} 份日志和对应的搜索条目。\n\
             该会话不再记录，导入或重启也不会恢复。dsh 自己保存的会话记录不受影响。"
        ),
    };
    if !notes.is_empty() {
        reply += &localize!(
            audience,
            "\nIts session notes stay, hidden from other sessions:",
            "\n它的会话笔记仍然保留，其他会话看不到："
        );
        reply += &format_paths(notes, audience);
    }
    reply
}

/// Lines to append to the reply of a forgotten note. Empty if no log copies or mentions it.
pub fn format_erased_copies(copies: &ErasedCopies, audience: Audience) -> String {
    let prolong_command = audience.prolong_command;
    let mut reply = String::new();
    if copies.erased_line_count > 0 {
        let (line_count, log_count) = (copies.erased_line_count, copies.logs.len());
        let (lines, logs) = (format_count(line_count, "line"), format_count(log_count, "log"));
        reply += &localize!(
            audience,
            "\nErased {lines} that repeated it from {logs}:",
            "\n已从 {log_count} 份日志中清除 {line_count} 行相同内容："
        );
        reply += &format_paths(&copies.logs, audience);
    }
    if copies.mention_count > 0 {
        let line_count = copies.mention_count;
        let lines = format_count(line_count, "other line");
        reply +=
            &localize!(audience, "\n{lines} may still mention it, in:", "\n另有 {line_count} 行可能仍然提到它，位于：");
        reply += &format_paths(&copies.mentioning_logs, audience);
        reply += &localize!(
            audience,
            "\nTo erase those too, run {prolong_command} redact TEXT or {prolong_command} forget SESSION.",
            "\n如需一并清除，请运行 {prolong_command} redact <文本> 或 {prolong_command} forget <会话>。"
        );
    }
    reply
}

pub fn format_redacted_text(redacted: &RedactedText, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let RedactedText { occurrence_count, logs, history_record_count, session_record_count, notes } = redacted;
    let log_count = logs.len();
    let occurrences = format_count(*occurrence_count, "occurrence");
    let log_phrase = format_count(log_count, "log");
    let mut reply = localize!(
        audience,
        "Erased {occurrences} from {log_phrase}.",
        "已从 {log_count} 份日志中清除 {occurrence_count} 处。"
    );
    reply += &format_paths(logs, audience);
    for (count, noun, chinese_noun) in
        [(history_record_count, "history record", "历史记录"), (session_record_count, "session record", "会话状态记录")]
    {
        if *count > 0 {
            let records = format_count(*count, noun);
            reply += &localize!(audience, "\nErased it from {records}.", "\n已从 {count} 条{chinese_noun}中清除。");
        }
    }
    reply += &localize!(
        audience,
        "\nFrom now on it is erased wherever it would be logged. dsh's own record of each session still has it.",
        "\n今后它不会再写入日志。dsh 自己保存的会话记录中仍有这段文本。"
    );
    if !notes.is_empty() {
        reply += &localize!(
            audience,
            "\nThese notes still hold it. Edit them, or run {memory_command} forget:",
            "\n以下笔记中仍有这段文本，请编辑它们或运行 {memory_command} forget："
        );
        reply += &format_list(notes.iter().map(|note| format!("{} ({})", note.path, note.file.display())), audience);
    }
    reply
}

fn format_paths(paths: &[PathBuf], audience: Audience) -> String {
    format_list(paths.iter().map(|path| path.display()), audience)
}

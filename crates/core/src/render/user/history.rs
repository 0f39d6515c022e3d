//! Changes to notes: listed, undone or redone.

use jiff::Timestamp;

use super::list::format_remainder;
use crate::project::SessionKey;
use crate::render::{Audience, localize};
use crate::service::history::{
    COMMAND_LINE_AUTHOR, ChangeAuthor, HistoryAction, HistoryEntry, HistoryPage, MCP_AUTHOR_SUFFIX, NoteChange,
    PAGE_AUTHOR,
};
use crate::service::undo::RevertedCommand;
use crate::text::{format_count, format_datetime};

const MAX_NOTES_PER_ENTRY: usize = 5;

/// `current_session` is the key of the session that asks.
pub fn format_history(page: &HistoryPage, current_session: Option<&str>, audience: Audience) -> String {
    let HistoryPage { changes, remaining_count, damaged_count, .. } = page;
    let count = changes.len();
    let phrase = format_count(count, "change");
    let mut paragraphs = vec![match count {
        0 => localize!(audience, "No changes are recorded.", "还没有更改记录。"),
        _ => localize!(audience, "{phrase}, newest first.", "最近 {count} 次更改，从新到旧。"),
    }];
    paragraphs.extend(changes.iter().map(|entry| format_entry(entry, current_session, audience)));
    if *damaged_count > 0 {
        let phrase = format_count(*damaged_count, "damaged record");
        paragraphs.push(localize!(audience, "Skipped {phrase}.", "已跳过 {damaged_count} 条损坏的记录。"));
    }
    if *remaining_count > 0 {
        let phrase = format_count(*remaining_count, "earlier change");
        paragraphs.push(localize!(
            audience,
            "And {phrase}. Name a note to see only its own, or open History on the Memory page.",
            "更早还有 {remaining_count} 次更改。可以指定一条笔记只看它的记录，或在“记忆”页面中查看历史。"
        ));
    }
    paragraphs.join("\n\n")
}

pub fn format_undo(command: &RevertedCommand, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    if command.note_count == 0 {
        return localize!(
            audience,
            "Nothing changed: this session's last change was already reverted.\n\
             Run {memory_command} undo again for the one before it.",
            "没有改动：本会话的上一次更改已经被还原。\n再次运行 {memory_command} undo 可撤销更早的更改。"
        );
    }
    let action = match command.verb.as_str() {
        "create" => localize!(audience, "writing", "写入"),
        "delete" => localize!(audience, "deleting", "删除"),
        "rename" => localize!(audience, "renaming", "重命名"),
        "import" => localize!(audience, "importing", "导入"),
        "restore" => localize!(audience, "restoring", "恢复"),
        "redo" => localize!(audience, "the redone change to", "重做"),
        _ => localize!(audience, "editing", "编辑"),
    };
    let subject = format_subject(command, audience);
    let details = format_reversal(command, audience);
    localize!(
        audience,
        "Undid {action} {subject}.{details}\n\nTo take this back, run {memory_command} redo.",
        "已撤销对 {subject} 的{action}。{details}\n\n如需恢复，请运行 {memory_command} redo。"
    )
}

pub fn format_redo(command: &RevertedCommand, audience: Audience) -> String {
    if command.note_count == 0 {
        return localize!(
            audience,
            "Nothing changed: the notes are already as they were before that undo.",
            "没有改动：笔记已经是那次撤销之前的状态。"
        );
    }
    let subject = format_subject(command, audience);
    let details = format_reversal(command, audience);
    localize!(audience, "Redid the change to {subject}.{details}", "已重做对 {subject} 的更改。{details}")
}

fn format_subject(RevertedCommand { note_count, notes, .. }: &RevertedCommand, audience: Audience) -> String {
    match &notes[..] {
        [note] => note.path.to_string(),
        _ => localize!(audience, "{note_count} notes", "{note_count} 条笔记"),
    }
}

fn format_reversal(RevertedCommand { note_count, notes, .. }: &RevertedCommand, audience: Audience) -> String {
    let mut text = String::new();
    for NoteChange { path, action, from, diff } in notes {
        text += &match (action, from) {
            (_, Some(from)) => localize!(audience, "\n\nMoved {from} to {path}", "\n\n已把 {from} 移到 {path}"),
            (HistoryAction::Deleted, _) => localize!(audience, "\n\nRemoved {path}", "\n\n已移除 {path}"),
            _ => localize!(audience, "\n\nRestored {path}", "\n\n已恢复 {path}"),
        };
        text += &format_diff_lines(diff);
    }
    text + &format_remainder(note_count - notes.len(), audience)
}

fn format_entry(entry: &HistoryEntry, current_session: Option<&str>, audience: Audience) -> String {
    let HistoryEntry { verb, author, change: NoteChange { path, action, from, diff }, note_count, notes, .. } = entry;
    let subject = match note_count {
        1 => path.to_string(),
        _ => localize!(audience, "{note_count} notes in {path}/", "{path}/ 中的 {note_count} 条笔记"),
    };
    let headline = match (verb.as_str(), action, from) {
        ("import", ..) => localize!(audience, "Imported {subject}", "导入了 {subject}"),
        ("undo", ..) => localize!(audience, "Undid a change to {subject}", "撤销了更改：{subject}"),
        ("redo", ..) => localize!(audience, "Redid a change to {subject}", "重做了更改：{subject}"),
        (_, HistoryAction::Restored, _) => localize!(audience, "Restored {subject}", "恢复了 {subject}"),
        (_, _, Some(from)) => localize!(audience, "Renamed {from} to {path}", "把 {from} 重命名为 {path}"),
        (_, HistoryAction::Created, _) => localize!(audience, "Created {subject}", "创建了 {subject}"),
        (_, HistoryAction::Deleted, _) => localize!(audience, "Deleted {subject}", "删除了 {subject}"),
        _ => localize!(audience, "Edited {subject}", "编辑了 {subject}"),
    };
    let time = format_datetime(Timestamp::from_millisecond(author.time).unwrap_or_default());
    let author = format_author(author, current_session, audience);
    let mut text = localize!(audience, "{time}  {headline}  ({author})", "{time}  {headline}（{author}）");
    if !notes.is_empty() {
        text.extend(notes.iter().take(MAX_NOTES_PER_ENTRY).map(|note| format!("\n  {}", note.path)));
        text += &format_remainder(note_count.saturating_sub(MAX_NOTES_PER_ENTRY), audience);
    }
    text + &format_diff_lines(diff)
}

fn format_author(author: &ChangeAuthor, current_session: Option<&str>, audience: Audience) -> String {
    let ChangeAuthor { author, session, title, .. } = author;
    match (session, title) {
        (Some(id), _) if current_session == Some(SessionKey::from_id(id).as_str()) => {
            localize!(audience, "this session", "本会话")
        }
        (Some(_), Some(title)) => localize!(audience, "session \"{title}\"", "会话“{title}”"),
        (Some(_), None) => localize!(audience, "another session", "另一个会话"),
        (None, _) => format_author_name(author, audience),
    }
}

/// Translates the name that the history stores, in English, for an author that is not a session.
pub fn format_author_name(author: &str, audience: Audience) -> String {
    match author {
        PAGE_AUTHOR => localize!(audience, "{author}", "“记忆”页面"),
        COMMAND_LINE_AUTHOR => localize!(audience, "{author}", "命令行"),
        _ if let Some(client) = author.strip_suffix(MCP_AUTHOR_SUFFIX) => {
            localize!(audience, "{author}", "{client}（通过 MCP）")
        }
        _ => author.into(),
    }
}

fn format_diff_lines(diff: &str) -> String {
    diff.lines().flat_map(|line| ["\n", line]).collect()
}

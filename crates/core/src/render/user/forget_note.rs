//! What a forget of notes erased, or would erase. It holds counts and paths only, because the host records it.

use super::forget::format_erased_copies;
use super::list::format_list;
use crate::render::{Audience, localize};
use crate::service::forget_note::ForgottenNotes;
use crate::text::format_count;

pub fn format_forgotten_notes(forgotten: &ForgottenNotes, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let ForgottenNotes { is_erased, notes, backups, kept_paths, mentioning_notes, .. } = forgotten;
    let mut reply = format_headline(forgotten, audience);
    if forgotten.is_directory {
        reply += &format_list(notes, audience);
    }
    let sections = [
        (backups, localize!(audience, "\nWith these backups:", "\n连同以下备份：")),
        (
            kept_paths,
            localize!(
                audience,
                "\nThese are not notes and stay, though they may hold copies:",
                "\n以下不是笔记，会保留，但其中可能有副本："
            ),
        ),
        (
            mentioning_notes,
            localize!(
                audience,
                "\nThese other notes may mention it, and stay:",
                "\n以下笔记可能提到了相关内容，会保留："
            ),
        ),
    ];
    for (paths, heading) in sections.into_iter().filter(|(paths, _)| !paths.is_empty()) {
        reply += &(heading + &format_list(paths, audience));
    }
    if *is_erased {
        reply += &format_erased_copies(&forgotten.copies, audience);
        return reply
            + &localize!(
                audience,
                "\ndsh's own record of past sessions remains, and holds whatever they were shown.",
                "\ndsh 自己保存的会话记录不受影响，其中仍有这些会话当时看到的内容。"
            );
    }
    let line_count = forgotten.copies.erased_line_count;
    if line_count > 0 {
        let lines = format_count(line_count, "line");
        reply +=
            &localize!(audience, "\nIt would also erase {lines} of the logs.", "\n还会清除日志中的 {line_count} 行。");
    }
    let path = &forgotten.path;
    reply
        + &localize!(
            audience,
            "\nThis can't be undone. To go ahead, run {memory_command} forget {path} --yes",
            "\n此操作无法撤销。确认后请运行 {memory_command} forget {path} --yes"
        )
}

fn format_headline(forgotten: &ForgottenNotes, audience: Audience) -> String {
    let ForgottenNotes { path, is_erased, is_directory, version_count, .. } = forgotten;
    let note_count = forgotten.notes.len();
    let notes = format_count(note_count, "note");
    let versions = format_count(*version_count, "saved version");
    let subject = match (is_directory, note_count) {
        (_, 0) => localize!(audience, "{versions} of {path}", "{path} 的 {version_count} 个历史版本"),
        (true, _) => localize!(
            audience,
            "{notes} in {path}/ and {versions}",
            "{path}/ 中的 {note_count} 条笔记和 {version_count} 个历史版本"
        ),
        (false, _) => localize!(audience, "{path} and {versions} of it", "{path} 及其 {version_count} 个历史版本"),
    };
    if *is_erased {
        localize!(audience, "Erased {subject}.", "已清除 {subject}。")
    } else {
        localize!(
            audience,
            "Nothing is erased yet. This would erase {subject}.",
            "尚未清除任何内容。此操作将清除 {subject}。"
        )
    }
}

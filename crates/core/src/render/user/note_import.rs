//! What an import of notes copied and skipped.

use super::credentials::format_credential_kind;
use super::list::{format_list, format_path_reason};
use super::note_error::{format_note_error, format_note_problem};
use super::notes::format_budget_warning;
use crate::NoteError;
use crate::notes::import::{ImportProblem, SkippedFile};
use crate::render::{Audience, localize};
use crate::service::note_import::ImportedNotes;
use crate::text::format_count;

pub fn format_imported_notes(
    ImportedNotes { scope, report, exceeded_budget }: &ImportedNotes,
    audience: Audience,
) -> String {
    let memory_command = audience.memory_command;
    if report.sources.is_empty() && report.skipped.is_empty() {
        return localize!(
            audience,
            "Imported nothing: no notes were found there.",
            "没有导入任何内容：那里没有找到笔记。"
        );
    }
    let root = scope.get_root();
    let count = report.imported.len();
    let notes = format_count(count, "note");
    let mut reply = localize!(audience, "Imported {notes} into {root}/.", "已向 {root}/ 导入 {count} 条笔记。");
    reply += &format_list(&report.imported, audience);
    for source in &report.sources {
        reply += &localize!(audience, "\nRead from {source}", "\n来源：{source}");
    }
    if !report.skipped.is_empty() {
        let skipped_count = report.skipped.len();
        reply += &localize!(audience, "\nSkipped {skipped_count}:", "\n跳过了 {skipped_count} 项：");
        let mut files: Vec<_> = report.skipped.iter().collect();
        files.sort_by_key(|file| matches!(file.reason, ImportProblem::NotMarkdown | ImportProblem::AlreadyImported));
        let format_file = |SkippedFile { path, reason }: &SkippedFile| {
            format_path_reason(path, &format_import_problem(reason, audience), audience)
        };
        reply += &format_list(files.into_iter().map(format_file), audience);
    }
    reply += &format_budget_warning(exceeded_budget.as_ref(), audience);
    if count > 0 {
        reply += &localize!(
            audience,
            "\nTo take the import back, run {memory_command} undo.",
            "\n如需撤回这次导入，请运行 {memory_command} undo。"
        );
    }
    reply
}

pub fn format_import_problem(problem: &ImportProblem, audience: Audience) -> String {
    match problem {
        ImportProblem::NotMarkdown => localize!(audience, "{problem}", "不是 .md 文件"),
        ImportProblem::HiddenDirectory => {
            localize!(audience, "{problem}; name it to import it", "隐藏目录；如需导入，请直接指定它")
        }
        ImportProblem::AlreadyImported => localize!(audience, "{problem}", "已经导入过"),
        ImportProblem::NameTaken => localize!(audience, "{problem}", "已有一条内容不同的同名笔记"),
        ImportProblem::Unreadable(problem) => format_note_problem(problem, audience),
        ImportProblem::Rejected(NoteError::ContainsCredential { credential_kind, line }) => {
            let credential_kind = format_credential_kind(credential_kind, audience);
            localize!(audience, "{problem}", "第 {line} 行含有凭据（{credential_kind}）")
        }
        ImportProblem::Rejected(NoteError::TooLarge { max_bytes, .. }) => {
            localize!(audience, "larger than {max_bytes} bytes", "超过了 {max_bytes} 字节")
        }
        ImportProblem::Rejected(error) => format_note_error(error, audience),
    }
}

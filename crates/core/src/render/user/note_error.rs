//! A rejected operation on notes as a person reads it: the cause, then the next step.

use super::credentials::format_credential_kind;
use super::error::format_cause;
use crate::notes::NoteProblem;
use crate::render::{Audience, localize};
use crate::text::format_size;
use crate::{Cause, NoteError, PathProblem};

pub fn format_note_error(error: &NoteError, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    match error {
        NoteError::NotFound { path } => localize!(
            audience,
            "{path} does not exist. {memory_command} lists the notes.",
            "{path} 不存在。运行 {memory_command} 可列出所有笔记。"
        ),
        NoteError::MisspelledPath { path, suggestion } => localize!(
            audience,
            "{path} does not exist. Did you mean {suggestion}?",
            "{path} 不存在。你是想找 {suggestion} 吗？"
        ),
        NoteError::AlreadyExists { path } => localize!(
            audience,
            "{path} already exists. Choose another name, or delete it first.",
            "{path} 已存在。请换一个名称，或先删除它。"
        ),
        NoteError::Conflict { path } => localize!(
            audience,
            "Nothing was changed: {path} has been edited since, and that edit would be lost. Its history on the \
             Memory page can restore any version.",
            "没有做任何更改：{path} 之后又被修改过，继续操作会丢失那次修改。可以在“记忆”页面的历史中恢复任一版本。"
        ),
        NoteError::InvalidPath { path, reason } => {
            let reason = format_path_problem(*reason, audience);
            localize!(audience, "The path {path} can't be used: {reason}.", "不能使用路径 {path}：{reason}。")
        }
        NoteError::InvalidUsage => localize!(
            audience,
            "That command is unknown or incomplete. {memory_command} help lists the commands.",
            "命令不存在或不完整。运行 {memory_command} help 可列出所有命令。"
        ),
        NoteError::IsDirectory { path } => localize!(
            audience,
            "{path} is a directory. Name a note in it, such as {path}/notes.md.",
            "{path} 是目录。请指定其中的一条笔记，例如 {path}/notes.md。"
        ),
        NoteError::IsScopeRoot { path } => localize!(
            audience,
            "{path} holds all notes of its scope. Name a note or a directory in it.",
            "{path} 是该范围的根目录。请指定其中的笔记或子目录。"
        ),
        NoteError::CrossScopeRename { from, to } => localize!(
            audience,
            "{from} and {to} are in different scopes. Create the new note, then delete the old one.",
            "{from} 和 {to} 属于不同的范围。请先新建笔记，再删除原来的。"
        ),
        NoteError::RenameIntoItself { path } => localize!(
            audience,
            "{path} can't be moved into itself. Choose a path outside it.",
            "不能把 {path} 移到它自己里面。请选择它之外的路径。"
        ),

        NoteError::NotText { path } => localize!(
            audience,
            "{path} is not UTF-8 text. Open it in an editor, and save it as UTF-8.",
            "{path} 不是 UTF-8 文本。请用编辑器打开，并另存为 UTF-8。"
        ),
        NoteError::NotRegularFile { path } => localize!(
            audience,
            "{path} is a symbolic link or a special file, which is never followed. To keep notes elsewhere, link \
             the scope's whole directory.",
            "{path} 是符号链接或特殊文件，插件不会读取。如需把笔记放在别处，请链接该范围的整个目录。"
        ),
        NoteError::ContainsNul => localize!(
            audience,
            "Not saved: the text has a NUL character. Remove it.",
            "未保存：文本中含有 NUL 字符，请删除。"
        ),
        NoteError::ContainsCredential { credential_kind, .. } => {
            let credential_kind = format_credential_kind(credential_kind, audience);
            localize!(
                audience,
                "Not saved: the text looks like a credential ({credential_kind}).\nNote where it is kept instead. \
             To save it anyway, use {memory_command} add --force.",
                "未保存：内容疑似凭据（{credential_kind}）。\n建议只记录它存放在哪里。如果仍要保存，请使用 {memory_command} add --force。"
            )
        }
        NoteError::ContainsRedactionMarker { path } => localize!(
            audience,
            "Not saved: a [REDACTED] marker could replace a credential in {path}. Remove the marker.",
            "未保存：[REDACTED] 标记可能会覆盖 {path} 中的凭据。请删除该标记。"
        ),
        NoteError::TooLarge { path, bytes, max_bytes } => localize!(
            audience,
            "Not saved: {path} would have {bytes} bytes, and the limit is {max_bytes}. Split it into several notes.",
            "未保存：{path} 将达到 {bytes} 字节，上限为 {max_bytes}。请拆分成多条笔记。"
        ),
        NoteError::ScopeFull { path, max_entries } => localize!(
            audience,
            "Not saved: {path} can't hold more than {max_entries} files and directories. Merge or delete some notes.",
            "未保存：{path} 最多容纳 {max_entries} 个文件和目录。请合并或删除一些笔记。"
        ),
        NoteError::DirectoryTooLarge { path } => localize!(
            audience,
            "Nothing was changed: {path} holds too much for one step. Work on its subdirectories one at a time.",
            "没有做任何更改：{path} 的内容太多，无法一次处理。请逐个处理它的子目录。"
        ),
        NoteError::Incomplete { path, cause } => {
            let cause = format_cause(cause, audience);
            localize!(
                audience,
                "{path} was changed, but the disk then reported an error. {cause}\nCheck the note. Its earlier text is in the history.",
                "{path} 已更改，但随后磁盘报错。{cause}\n请检查这条笔记，原来的内容已保存在历史中。"
            )
        }
        NoteError::ScopeUnavailable { path } => localize!(
            audience,
            "{path} is not available here. Open a session in the project's directory.",
            "这里无法使用 {path}。请在项目目录中打开会话。"
        ),

        NoteError::ImportSourceNotFound { source_path } => localize!(
            audience,
            "{source_path} does not exist. Name a Markdown file or a directory of them.",
            "{source_path} 不存在。请指定一个 Markdown 文件，或包含这类文件的目录。"
        ),
        NoteError::ImportFromCheckout { source_path } => localize!(
            audience,
            "Nothing was imported: {source_path} holds source code, and no agent's notes. Name the file or the \
             subdirectory to import.",
            "没有导入任何内容：{source_path} 是源代码目录，其中没有智能体的笔记。请指定要导入的文件或子目录。"
        ),
        NoteError::ImportTooLarge { max_entries } => localize!(
            audience,
            "Nothing was imported: the directory has more than {max_entries} entries or 32 MiB of notes, or a \
             subdirectory that can't be read. Import its subdirectories one at a time.",
            "没有导入任何内容：该目录超过 {max_entries} 项或 32 MiB 笔记，或者有无法读取的子目录。请逐个导入子目录。"
        ),
        NoteError::UnknownProject { name } => localize!(
            audience,
            "\"{name}\" does not name exactly one project. {memory_command} attach lists them.",
            "无法根据“{name}”确定唯一的项目。运行 {memory_command} attach 可列出所有项目。"
        ),

        NoteError::NothingToUndo => {
            localize!(audience, "There is no change to undo for that path.", "该路径没有可撤销的更改。")
        }
        NoteError::NothingToRedo => localize!(
            audience,
            "There is nothing to redo: this session has no undo to revert.",
            "没有可重做的内容：本会话没有可恢复的撤销操作。"
        ),
        NoteError::NoOwnChange => localize!(
            audience,
            "This session has no change to undo. To revert another session's, run {memory_command} undo PATH.",
            "本会话没有可撤销的更改。如需撤销其他会话的更改，请运行 {memory_command} undo <路径>。"
        ),
        NoteError::UndoAfterForget => localize!(
            audience,
            "There is no change to undo: this session's last one was a forget, which is permanent. For an earlier \
             change, run {memory_command} undo PATH.",
            "没有可撤销的更改：本会话的上一次操作是永久清除，无法撤销。如需撤销更早的更改，请运行 {memory_command} undo <路径>。"
        ),
        NoteError::VersionNotFound => localize!(
            audience,
            "Nothing was changed: the record of that change was erased, or has expired. \
             {memory_command} history lists what remains.",
            "没有做任何更改：那次更改的记录已被清除或已过期。运行 {memory_command} history 可查看现有记录。"
        ),
        NoteError::DamagedHistory => localize!(
            audience,
            "Nothing was changed: the record of the last change is damaged. History on the Memory page can restore \
             an earlier version.",
            "没有做任何更改：上一次更改的记录已损坏。可以在“记忆”页面的历史中恢复更早的版本。"
        ),
        NoteError::ChangeInOtherProject => localize!(
            audience,
            "Nothing was changed: the last change was in another project. Undo it there, or run \
             {memory_command} undo PATH.",
            "没有做任何更改：上一次更改发生在另一个项目中。请到那个项目里撤销，或运行 {memory_command} undo <路径>。"
        ),

        // Only an agent's calls cause these.
        NoteError::NotViewed { .. }
        | NoteError::NoMatch { .. }
        | NoteError::AmbiguousMatch { .. }
        | NoteError::InvalidInsertLine { .. }
        | NoteError::InvalidViewRange { .. }
        | NoteError::InvalidCommand
        | NoteError::InvalidArgument { .. }
        | NoteError::ReadOnly { .. }
        | NoteError::SubagentWrite => localize!(audience, "The call was rejected: {error}.", "调用被拒绝：{error}。"),
    }
}

pub fn format_scope_error(cause: &Cause, audience: Audience) -> String {
    let cause = format_cause(cause, audience);
    localize!(audience, "Some notes are missing here. {cause}", "部分笔记未能读取。{cause}")
}

pub fn format_skipped_note(problem: &NoteProblem, audience: Audience) -> String {
    let problem = format_note_problem(problem, audience);
    localize!(audience, "Skipped: {problem}", "已跳过：{problem}")
}

/// Follows a colon, and ends with a full stop.
pub(super) fn format_note_problem(problem: &NoteProblem, audience: Audience) -> String {
    match problem {
        NoteProblem::NotText => {
            localize!(audience, "not UTF-8 text. Save it as UTF-8.", "不是 UTF-8 文本。请另存为 UTF-8。")
        }
        NoteProblem::Symlink => {
            localize!(
                audience,
                "a symbolic link. Link the whole directory instead.",
                "这是符号链接。请改为链接整个目录。"
            )
        }
        NoteProblem::SpecialFile => localize!(audience, "not a regular file.", "不是普通文件。"),
        NoteProblem::InvalidPath { reason } => {
            let reason = format_path_problem(*reason, audience);
            localize!(audience, "{reason}. Rename it.", "{reason}。请重命名。")
        }
        NoteProblem::TooLarge { max_bytes } => {
            let limit = format_size(*max_bytes);
            localize!(audience, "larger than {limit}. Split it.", "超过了 {limit}。请拆分成多条笔记。")
        }
        NoteProblem::ScopeTooLarge { max_bytes } => {
            let limit = format_size(*max_bytes);
            localize!(
                audience,
                "its scope has more than {limit} of notes. Remove some.",
                "该范围的笔记总量超过了 {limit}。请删除一些。"
            )
        }
        NoteProblem::Unreadable { cause } => format_cause(cause, audience),
    }
}

pub(super) fn format_path_problem(problem: PathProblem, audience: Audience) -> String {
    let chinese = match problem {
        PathProblem::Backslash => "请用 / 而不是 \\ 分隔名称",
        PathProblem::OutsideRoot => "路径应以 /memories/ 开头",
        PathProblem::Traversal => "不能包含 .. 或百分号编码的分隔符",
        PathProblem::HiddenName => "以点开头的名称、a.md~ 这类编辑器备份以及 node_modules 都不算笔记",
        PathProblem::PathTooLong => "路径最多 400 字节、12 层",
        PathProblem::ScopeName => "repo 和 session 是另外两个范围的名称",
        PathProblem::NameLength => "名称长度应为 1 到 200 字节",
        PathProblem::ReservedCharacter => r#"名称不能包含控制字符或 / \ < > : " | ? *"#,
        PathProblem::TrailingCharacter => "名称不能以点或空格结尾",
        PathProblem::DeviceName => "这是 Windows 保留的设备名",
    };
    localize!(audience, "{problem}", "{chinese}")
}

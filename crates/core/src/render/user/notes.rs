//! Notes: their overview, their text, and additions to them.

use super::list::{format_limited_list, format_list};
use super::note_error::{format_note_problem, format_scope_error};
use crate::notes::Scope;
use crate::render::{Audience, localize};
use crate::service::note_overview::{BudgetUsage, LoadExtent, NoteOverview, NoteSummary, ScopeOverview};
use crate::service::notes::{AddedLine, NoteOrListing};
use crate::text::{format_count, format_size, truncate_text};

const MAX_OVERVIEW_NOTES: usize = 15;
const MAX_LISTED_NOTES: usize = 200;
const MAX_SUMMARY_BYTES: usize = 90;
const MAX_SHOWN_BYTES: usize = 200_000;

pub fn format_usage(audience: Audience) -> String {
    localize!(
        audience,
        "The commands of /memory:\n\
         /memory                            your notes, and how much of them is loaded\n\
         /memory show PATH                  a note, or the notes in a directory\n\
         /memory add [--force] [PATH] TEXT  add a line, by default to notes.md\n\
         /memory history [PATH]             recent changes, with diffs\n\
         /memory undo [PATH]                revert this session's last change, or the last one to PATH\n\
         /memory redo                       revert this session's last undo\n\
         /memory forget PATH [--yes]        erase a note and its copies; a directory needs --yes\n\
         /memory import [--user] PATH       copy Markdown files into this project's notes, or yours\n\
         /memory reload                     put the current notes into this session's prompt\n\
         /memory detach                     give this directory an empty project of its own\n\
         /memory attach [PROJECT]           join an existing project, or list them",
        "/memory 的命令：\n\
         /memory                            查看笔记及其加载情况\n\
         /memory show 路径                  查看一条笔记，或列出目录中的笔记\n\
         /memory add [--force] [路径] 文本  添加一行，默认写入 notes.md\n\
         /memory history [路径]             查看最近的更改及差异\n\
         /memory undo [路径]                撤销本会话的上一次更改，或该路径的上一次更改\n\
         /memory redo                       恢复本会话上一次撤销的更改\n\
         /memory forget 路径 [--yes]        永久清除笔记及其副本；清除目录需要 --yes\n\
         /memory import [--user] 路径       把 Markdown 文件导入项目笔记或个人笔记\n\
         /memory reload                     把最新的笔记放入本会话的提示词\n\
         /memory detach                     让此目录使用一个独立的空项目\n\
         /memory attach [项目]              加入已有项目，或列出所有项目"
    )
}

pub fn format_overview(overview: &NoteOverview, project: Option<&str>, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let NoteOverview { user, repo, session, budget, repo_budget } = overview;
    let [user_count, repo_count, session_count] = [user, repo, session].map(|scope| scope.notes.len());
    let total = format_count(user_count + repo_count + session_count, "note");
    let mut reply = localize!(
        audience,
        "{total}: {user_count} of your own, {repo_count} for this project, {session_count} for this session.",
        "个人笔记 {user_count} 条，项目笔记 {repo_count} 条，会话笔记 {session_count} 条。"
    );
    let project = project.map(|name| localize!(audience, " ({name})", "（{name}）")).unwrap_or_default();
    let sections = [
        (
            Scope::User,
            user,
            Some(budget),
            localize!(audience, "Your notes, for every project", "个人笔记，适用于所有项目"),
        ),
        (
            Scope::Repo,
            repo,
            repo_budget.as_ref(),
            localize!(audience, "This project's notes{project}", "项目笔记{project}"),
        ),
        (Scope::Session, session, None, localize!(audience, "This session's notes", "会话笔记")),
    ];
    for (scope, scope_overview, budget, heading) in sections {
        if scope_overview.directory.is_some() {
            let root = scope.get_root();
            reply += &localize!(audience, "\n\n{heading}: {root}/", "\n\n{heading}：{root}/");
            reply += &format_scope(scope, scope_overview, budget, audience);
        }
    }
    reply
        + &localize!(
            audience,
            "\n\nAdd a line with {memory_command} add TEXT. {memory_command} help lists the other commands.",
            "\n\n运行 {memory_command} add <文本> 可添加一行，运行 {memory_command} help 可查看其他命令。"
        )
}

pub fn format_content(content: &NoteOrListing, audience: Audience) -> String {
    match content {
        NoteOrListing::Note { path, text, is_masked } => {
            let line_count = text.lines().count();
            let lines = format_count(line_count, "line");
            let mut reply = localize!(audience, "{path} has {lines}.", "{path} 共 {line_count} 行。");
            if *is_masked {
                reply += &localize!(
                    audience,
                    "\nA credential is masked here. The file and the Memory page have its value.",
                    "\n其中的凭据已在此处遮盖；文件和“记忆”页面中仍是原值。"
                );
            }
            format!("{reply}\n\n{}", truncate_text(text, MAX_SHOWN_BYTES)).trim_end().into()
        }
        NoteOrListing::Listing { path, notes } => {
            let count = notes.len();
            let phrase = format_count(count, "note");
            localize!(audience, "{path}/ has {phrase}.", "{path}/ 中有 {count} 条笔记。")
                + &format_note_list(notes, MAX_LISTED_NOTES, audience)
        }
    }
}

pub fn format_added_line(AddedLine { path, is_masked, exceeded_budget }: &AddedLine, audience: Audience) -> String {
    let mut reply = localize!(audience, "Added to {path}.", "已添加到 {path}。");
    if *is_masked {
        reply += &localize!(
            audience,
            "\nWhat looks like a credential is masked for the model, unless it opens the note.",
            "\n疑似凭据的内容会对模型遮盖，除非模型打开这条笔记。"
        );
    }
    reply + &format_budget_warning(exceeded_budget.as_ref(), audience)
}

pub fn format_reload(audience: Audience) -> String {
    localize!(
        audience,
        "Reloaded the notes.\nThe next request has them as they are now, so it is not served from the cache.",
        "已重新加载笔记。\n下一次请求会带上最新的笔记，因此不会命中缓存。"
    )
}

/// Empty if there is no `exceeded_budget`.
pub(super) fn format_budget_warning(exceeded_budget: Option<&BudgetUsage>, audience: Audience) -> String {
    let Some(BudgetUsage { omissions, .. }) = exceeded_budget else { return String::new() };
    localize!(
        audience,
        "\nThe notes are over the load budget. Shorten them, or move detail into a subdirectory. \
         New sessions don't get all of:",
        "\n笔记已超出加载额度，请精简内容，或把细节移到子目录。新会话无法完整加载："
    ) + &format_list(omissions.iter().map(|omission| &omission.path), audience)
}

fn format_scope(scope: Scope, overview: &ScopeOverview, budget: Option<&BudgetUsage>, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let ScopeOverview { directory, notes, error } = overview;
    let mut listed_notes: Vec<_> = notes.iter().collect();
    listed_notes.sort_by_key(|note| note.skipped.is_none() && !note.is_masked);
    let mut text = format_note_list(listed_notes, MAX_OVERVIEW_NOTES, audience);
    if notes.is_empty() {
        text += &localize!(audience, "\n  None yet.", "\n  暂无。");
    } else if notes.len() > MAX_OVERVIEW_NOTES {
        let root = scope.get_root();
        text += &localize!(audience, "; see {memory_command} show {root}", "，可用 {memory_command} show {root} 查看");
    }
    if let Some(error) = error {
        text += &format!("\n  {}", format_scope_error(error, audience));
    }
    if let Some(BudgetUsage { total_lines, max_lines, total_bytes, max_bytes, .. }) =
        budget.filter(|_| !notes.is_empty())
    {
        text += &localize!(
            audience,
            "\n  Load budget: {total_lines} of {max_lines} lines, {total_bytes} of {max_bytes} bytes.",
            "\n  加载额度：{total_lines} / {max_lines} 行，{total_bytes} / {max_bytes} 字节。"
        );
    }
    if scope == Scope::Session && notes.is_empty() {
        return text;
    }
    let directory = directory.as_deref().unwrap_or_default();
    text + &localize!(audience, "\n  Stored in {directory}", "\n  保存位置：{directory}")
}

fn format_note_list<'a>(notes: impl IntoIterator<Item = &'a NoteSummary>, limit: usize, audience: Audience) -> String {
    format_limited_list(notes.into_iter().map(|note| format_note(note, audience)), limit, audience)
}

fn format_note(note: &NoteSummary, audience: Audience) -> String {
    let path = &note.path;
    if let Some(problem) = &note.skipped {
        let problem = format_note_problem(problem, audience);
        return localize!(audience, "{path} is skipped: {problem}", "{path} 已跳过：{problem}");
    }
    if note.is_masked {
        return localize!(
            audience,
            "{path} holds a credential. It is masked for the model, but remove it from the file.",
            "{path} 含有凭据。已对模型遮盖，但建议从文件中删除。"
        );
    }
    let extent = match note.load {
        Some(LoadExtent::Part) => localize!(audience, ", loaded in part", "，仅加载了一部分"),
        Some(LoadExtent::None) => localize!(audience, ", over the budget", "，超出额度，未加载"),
        Some(LoadExtent::Whole) | None => String::new(),
    };
    let (size, summary) = (format_size(note.bytes), truncate_text(&note.summary, MAX_SUMMARY_BYTES).replace('\t', " "));
    localize!(audience, "{path} ({size}{extent})  {summary}", "{path}（{size}{extent}）{summary}")
}

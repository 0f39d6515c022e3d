//! A rejected argument, setting or archive as a person reads it.

use super::note_error::format_path_problem;
use crate::error::{ArchiveProblem, ArgumentProblem, ConfigProblem, EntryDefect};
use crate::render::{Audience, localize};
use crate::text::format_size;

pub fn format_argument_problem(name: &str, problem: &ArgumentProblem, audience: Audience) -> String {
    let prolong_command = audience.prolong_command;
    match problem {
        ArgumentProblem::Malformed(detail) => {
            localize!(audience, "Invalid `{name}`: {detail}.", "`{name}` 的格式不正确（{detail}）。")
        }
        ArgumentProblem::QueryTooLong { max_bytes } => localize!(
            audience,
            "The query has more than {max_bytes} bytes. Search for its distinctive words.",
            "搜索内容超过了 {max_bytes} 字节。请只保留关键词。"
        ),
        ArgumentProblem::TextLength { bytes, min_bytes, max_bytes } => localize!(
            audience,
            "The text must have {min_bytes} to {max_bytes} bytes, and this one has {bytes}.",
            "文本长度应为 {min_bytes} 到 {max_bytes} 字节，当前为 {bytes} 字节。"
        ),
        ArgumentProblem::LineRange { line_count } => localize!(
            audience,
            "Those lines don't exist: the log has {line_count} lines. The first line can't follow the last.",
            "行号范围无效：日志共 {line_count} 行，且起始行不能大于结束行。"
        ),
        ArgumentProblem::Time => localize!(
            audience,
            "Invalid `{name}`: {problem}.",
            "`{name}` 不是有效的时间。请使用 today、yesterday、7d 这样的时长、日期（YYYY-MM-DD）或 ISO 时间戳。"
        ),

        ArgumentProblem::UnknownSession { quoted_id } => localize!(
            audience,
            "No session with a log has an id that starts with {quoted_id}. \
             Run {prolong_command} sessions to list them.",
            "没有 ID 以 {quoted_id} 开头的会话日志。运行 {prolong_command} sessions 可列出会话。"
        ),
        ArgumentProblem::UnknownSessionPrefix { min_prefix_bytes } => localize!(
            audience,
            "No recorded session has this id, or this prefix of at least {min_prefix_bytes} characters. \
             Run {prolong_command} sessions to list them.",
            "找不到这个会话。请提供完整的 ID，或至少 {min_prefix_bytes} 个字符的前缀；运行 {prolong_command} sessions 可列出会话。"
        ),
        ArgumentProblem::AmbiguousSession { match_count, examples } => {
            let examples = examples.join(", ");
            localize!(
                audience,
                "{problem}.",
                "有 {match_count} 个会话的 ID 以此开头，例如 {examples}。请提供更长的 ID。"
            )
        }
        ArgumentProblem::SessionWithoutLog { session } => localize!(
            audience,
            "Session {session} has no log. It was erased, or it has expired.",
            "会话 {session} 没有日志，可能已被清除或已过期。"
        ),

        ArgumentProblem::UnknownProject { name } => localize!(
            audience,
            "{problem}. `prolong status --all-projects` lists the projects.",
            "{name:?} 既不是目录，也不是项目。`prolong status --all-projects` 会列出所有项目。"
        ),
        ArgumentProblem::AmbiguousProject { name, candidates } => {
            let candidates = candidates.join(", ");
            localize!(audience, "{problem}.", "有多个项目名为 {name:?}，请指定其中之一：{candidates}。")
        }
        ArgumentProblem::ProjectInRestore => localize!(
            audience,
            "A restore covers the whole archive. Use --project with export.",
            "恢复总是针对整个归档。--project 请在导出时使用。"
        ),
        ArgumentProblem::NoUserHome => localize!(
            audience,
            "This user has no home directory. Set DSH_HOME.",
            "当前用户没有主目录。请设置 DSH_HOME。"
        ),
        ArgumentProblem::UnknownAgentHome { agent } => localize!(
            audience,
            "The directory of {agent} is unknown. Give its path.",
            "无法确定 {agent} 的目录。请指定路径。"
        ),
    }
}

/// A clause with no final punctuation.
pub fn format_config_problem(problem: &ConfigProblem, audience: Audience) -> String {
    let chinese = match problem {
        ConfigProblem::Malformed(detail) => format!("名称或类型不正确（{detail}）"),
        ConfigProblem::OutOfRange { value, min, max } => format!("{value} 不在 {min} 到 {max} 之间"),
        ConfigProblem::NotOverridable => "所有模式共用项目笔记，只能在 coding-kit 中设置".into(),
        ConfigProblem::InvalidToolName => "应以字母开头，最多 64 个字母、数字、_ 或 -".into(),
        ConfigProblem::DuplicateToolName { name } => format!("已有名为 {name} 的工具"),
        ConfigProblem::InvalidFileName(reason) => {
            format!("应为文件名而不是路径，{}", format_path_problem(*reason, audience))
        }
        ConfigProblem::ReservedFileName => "会话笔记的目录已使用这个名称".into(),
        ConfigProblem::InvalidLogWindow => "应为 -1（不写日志）、0（全部保留）或要保留的段数".into(),
        ConfigProblem::UnknownVariable { reference } => {
            format!("不支持 {reference}，只能使用 {{{{provider}}}}、{{{{model}}}} 和 {{{{cwd}}}}")
        }
    };
    localize!(audience, "{problem}", "{chinese}")
}

/// A clause with no final punctuation.
pub fn format_archive_problem(problem: &ArchiveProblem, audience: Audience) -> String {
    let chinese = match problem {
        ArchiveProblem::NoManifest => "缺少 prolong-archive.json".into(),
        ArchiveProblem::UnsupportedFormat { format, version } => {
            format!("其格式为 {format}，请升级到 {version} 或更高版本")
        }
        ArchiveProblem::TooLarge { max_entries, max_bytes } => {
            format!("条目超过 {max_entries} 个，或内容超过 {}", format_size(*max_bytes))
        }
        ArchiveProblem::RecordsTooLarge { max_bytes } => format!("其中的记录超过了 {}", format_size(*max_bytes)),
        ArchiveProblem::InvalidEntry { quoted_path, defect } => {
            format!("条目 {quoted_path} {}", translate_defect(defect))
        }
    };
    localize!(audience, "{problem}", "{chinese}")
}

fn translate_defect(defect: &EntryDefect) -> String {
    match defect {
        EntryDefect::NotRegularFile => "是链接或特殊文件".into(),
        EntryDefect::UnknownPath => "不是导出会生成的路径".into(),
        EntryDefect::TooLarge { max_bytes } => format!("超过了 {}", format_size(*max_bytes)),
        EntryDefect::Malformed(detail) => format!("格式不正确（{detail}）"),
        EntryDefect::InvalidSessionKey => "含有无效的会话 ID".into(),
        EntryDefect::NotLog => "不是格式 1 的日志".into(),
        EntryDefect::SectionTooLong => "中有一段过长".into(),
    }
}

//! An error as a person reads it: the cause, then the next step.

use std::io;

use super::credentials::format_credential_kind;
use super::host_error::format_host_problem;
use super::input_error::{format_archive_problem, format_argument_problem, format_config_problem};
use super::note_error::format_note_error;
use crate::render::{Audience, localize};
use crate::text::format_size;
use crate::{Cause, Error, NoteError};

pub fn format_cause(cause: &Cause, audience: Audience) -> String {
    format_error(&cause.0, audience)
}

/// The page has a button where a slash command has a flag.
pub fn format_page_error(error: &Error, audience: Audience) -> String {
    let Error::Note(NoteError::ContainsCredential { credential_kind, line }) = error else {
        return format_error(error, audience);
    };
    let kind = format_credential_kind(credential_kind, audience);
    localize!(
        audience,
        "Line {line} looks like a credential ({kind}), so nothing was saved. Note where it is kept, not its value.",
        "第 {line} 行疑似凭据（{kind}），因此没有保存。建议只记录它存放的位置。"
    )
}

pub fn format_error(error: &Error, audience: Audience) -> String {
    match error {
        Error::Note(error) => format_note_error(error, audience),
        Error::Io(error) => format_io_error(error, audience),
        Error::Host(problem) => format_host_problem(problem, audience),
        Error::NoteAccess { path, source } => {
            let cause = format_error(source, audience);
            localize!(audience, "{path} could not be accessed. {cause}", "无法访问 {path}。{cause}")
        }
        Error::ProjectRegistration { source } => {
            let cause = format_error(source, audience);
            localize!(
                audience,
                "This project's directory under $DSH_HOME/prolong could not be created. {cause}",
                "无法在 $DSH_HOME/prolong 下创建此项目的目录。{cause}"
            )
        }

        Error::Symlink { path } => {
            let path = path.display();
            localize!(
                audience,
                "{path} is a symbolic link, and links are not followed. Replace it with the real file or directory.",
                "{path} 是符号链接，插件不会跟随链接。请换成真实的文件或目录。"
            )
        }
        Error::DanglingSymlink { path } => {
            let path = path.display();
            localize!(
                audience,
                "{path} is a symbolic link to a directory that does not exist. Mount or create that directory, or \
                 remove the link.",
                "{path} 是符号链接，但它指向的目录不存在。请挂载或创建该目录，或删除这个链接。"
            )
        }
        Error::NotRegularFile { path } => {
            let path = path.display();
            localize!(
                audience,
                "{path} is not a regular file. Move it away, and try again.",
                "{path} 不是普通文件。请把它移走后重试。"
            )
        }
        Error::FileTooLarge { path, max_bytes } => {
            let (path, limit) = (path.display(), format_size(*max_bytes));
            localize!(
                audience,
                "{path} is larger than {limit}. Shorten it, or move it away.",
                "{path} 超过了 {limit}。请精简内容，或把它移走。"
            )
        }
        Error::LockTimeout { path, .. } => {
            let path = path.display();
            localize!(
                audience,
                "Another dsh or prolong process holds the lock on {path}. Try again when it has finished.",
                "另一个 dsh 或 prolong 进程正占用 {path}。请等它结束后重试。"
            )
        }
        Error::DiskTimeout { timeout } => {
            let seconds = timeout.as_secs_f32();
            localize!(
                audience,
                "The disk did not respond within {seconds} s. Check the disk or network mount that holds $DSH_HOME.",
                "磁盘在 {seconds} 秒内没有响应。请检查 $DSH_HOME 所在的磁盘或网络挂载。"
            )
        }
        Error::ConcurrentChange { path } => {
            let path = path.display();
            localize!(
                audience,
                "Another process kept changing {path}. Try again.",
                "另一个进程正在改写 {path}。请稍后重试。"
            )
        }
        Error::TruncatedListing { max_entries } => localize!(
            audience,
            "The directory has more than {max_entries} entries, or a subdirectory that can't be read.",
            "目录中超过 {max_entries} 项，或有无法读取的子目录。"
        ),
        Error::UnreadableSubdirectory => {
            localize!(
                audience,
                "A subdirectory can't be read. Check its permissions.",
                "有无法读取的子目录。请检查它的权限。"
            )
        }
        Error::UnportableName => {
            localize!(
                audience,
                "Its name is not valid on every system. Rename it.",
                "它的名称在部分系统上无效。请重命名。"
            )
        }
        Error::OutputExists { path } => {
            let path = path.display();
            localize!(audience, "{error}.", "{path} 已存在。请换一个名称，或用 --force 覆盖。")
        }
        Error::AgentHistoryNotFound { agent, path } => {
            let path = path.display();
            localize!(
                audience,
                "There is {error}. Check the path.",
                "在 {path} 中没有找到 {agent} 的会话记录。请检查路径。"
            )
        }

        Error::InvalidLogHeader { path } => {
            let path = path.display();
            localize!(
                audience,
                "{path} has an invalid log header: an editor saved it as UTF-16 or with CR line ends, or it is another \
                 file. Save it as UTF-8 with LF line ends, or move it away, and the log is written again.",
                "{path} 的日志头无效：可能是编辑器把它存成了 UTF-16 或 CR 换行，也可能是别的文件。请改存为 UTF-8 和 LF 换行；或者把它移走，日志会重新生成。"
            )
        }
        Error::Archive(problem) => format_archive_problem(problem, audience),
        Error::InvalidArchive { path, source } => {
            let path = path.display();
            let reason = match &**source {
                Error::Archive(problem) => format_archive_problem(problem, audience),
                _ => localize!(audience, "{source}", "无法解包（{source}）"),
            };
            localize!(
                audience,
                "{path} is damaged, or is not an export: {reason}. Nothing was changed.",
                "{path} 已损坏，或不是导出的归档：{reason}。未做任何更改。"
            )
        }
        Error::UnsupportedLogFormat { path, format } => {
            let path = path.display();
            localize!(
                audience,
                "{path} has log format {format}, which a newer release of the plugin wrote. Upgrade the plugin.",
                "{path} 的日志格式为 {format}，由更新版本的插件写入。请升级插件。"
            )
        }
        Error::LogDisabled => localize!(
            audience,
            "The log is off, because logWindow is -1. Remove that key from the row prolong-memory to turn it on.",
            "日志已关闭，因为 logWindow 为 -1。从 prolong-memory 配置中删除该项即可开启。"
        ),

        Error::ProjectNotFound { name } => localize!(
            audience,
            "No project is named {name:?}. The Memory page and `prolong status` list the projects.",
            "没有名为 {name:?} 的项目。“记忆”页面和 `prolong status` 会列出所有项目。"
        ),
        Error::SessionRequired => localize!(
            audience,
            "This needs a session. Run it in a dsh chat.",
            "此操作需要会话。请在 dsh 的对话中执行。"
        ),
        Error::InvalidConfig { key, reason } => {
            let reason = format_config_problem(reason, audience);
            localize!(
                audience,
                "The setting `{key}` is invalid: {reason}. Correct it in the profile's cordis.patch.yml.",
                "配置项 `{key}` 无效：{reason}。请在 profile 的 cordis.patch.yml 中改正。"
            )
        }
        Error::InvalidArgument { name, reason } => format_argument_problem(name, reason, audience),
        Error::RequestTooLarge { request_bytes, max_bytes } => {
            let [size, limit] = [request_bytes, max_bytes].map(|&bytes| format_size(bytes as u64));
            localize!(
                audience,
                "The request has {size}, which exceeds the limit of {limit}. Shorten the text.",
                "请求大小为 {size}，超过了 {limit} 的上限。请精简内容。"
            )
        }
        Error::Usage { usage } => {
            localize!(audience, "This command is unknown or incomplete.\n{usage}", "命令无法识别或不完整。\n{usage}")
        }
        Error::Cancelled => localize!(audience, "The operation was cancelled.", "操作已取消。"),
        Error::Internal { message } => localize!(
            audience,
            "The plugin failed unexpectedly. If this happens again, please report it: {message}",
            "插件出现意外错误。如果再次发生，请反馈此问题：{message}"
        ),
    }
}

fn format_io_error(error: &io::Error, audience: Audience) -> String {
    use io::ErrorKind as Kind;

    // The message has the form "failed to OPERATION `PATH`: CAUSE (os error NUMBER)".
    let message = error.to_string();
    let description = message.split(" (os error ").next().unwrap_or_default();
    let Some(path) = description.split('`').nth(1) else {
        return localize!(audience, "A file operation failed: {description}.", "文件操作失败：{description}。");
    };
    match error.kind() {
        Kind::NotFound => localize!(audience, "{path} does not exist. Check the path.", "{path} 不存在。请检查路径。"),
        Kind::PermissionDenied => localize!(
            audience,
            "Permission denied for {path}. Check its permissions, and whether dsh itself runs in a sandbox.",
            "没有权限访问 {path}。请检查它的权限，以及 dsh 本身是否运行在沙箱中。"
        ),
        Kind::ReadOnlyFilesystem => localize!(
            audience,
            "{path} is on a read-only disk. Make the disk writable, or set DSH_HOME to another directory.",
            "{path} 位于只读磁盘上。请让磁盘可写，或把 DSH_HOME 设为其他目录。"
        ),
        Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => localize!(
            audience,
            "There is no space left for {path}. Free some space, or set retainDays.",
            "没有足够的空间写入 {path}。请释放磁盘空间，或设置 retainDays。"
        ),
        Kind::NotADirectory | Kind::AlreadyExists => localize!(
            audience,
            "A file is in the way of {path}. Move that file away, and try again.",
            "{path} 的路径被一个已有文件占用。请把该文件移走后重试。"
        ),
        Kind::IsADirectory => localize!(
            audience,
            "{path} is a directory, where a file is expected. Move it away, and try again.",
            "{path} 是目录，但这里需要文件。请把它移走后重试。"
        ),
        _ => localize!(
            audience,
            "A file operation failed: {description}. Check the disk, and try again.",
            "文件操作失败：{description}。请检查磁盘后重试。"
        ),
    }
}

#[test]
fn an_io_error_names_the_path_and_the_cause_without_its_number() {
    let error = Error::from(fs_err::read("/nonexistent/a.md").unwrap_err());
    assert_eq!(format_error(&error, Audience::from_locale("en")), "/nonexistent/a.md does not exist. Check the path.");
    assert_eq!(format_error(&error, Audience::from_locale("zh")), "/nonexistent/a.md 不存在。请检查路径。");
}

//! The report of `/prolong status`: plain sentences, then the documented keys, which are never translated.

use super::agent_import::format_import_offer;
use super::error::format_error;
use super::features::format_disabled_feature;
use crate::config::LogWindow;
use crate::log::denials::{Denial, Denials};
use crate::render::{Audience, localize};
use crate::service::status::{DiskUsage, LogStatus, WriteState};
use crate::text::{format_count, format_datetime, format_size, quote_text};

const MAX_CALL_BYTES: usize = 200;

/// What only the host knows.
pub struct HostInfo {
    pub dsh_version: Option<String>,
    /// Whether the agent's prompt contains the section about the log.
    pub has_log_section: bool,
}

pub fn format_status(status: &LogStatus, host: &HostInfo, audience: Audience) -> String {
    let mut lines = format_write_state(status, audience);
    if let Some(stored) = &status.stored {
        lines.extend(stored.disk_usage.as_ref().map(|usage| format_disk_usage(usage, status, audience)));
        lines.extend(format_denial_warning(&stored.denials, audience));
    }
    lines.extend(format_section_warning(status, host, audience));
    if !status.disabled_features.is_empty() {
        lines.push(localize!(audience, "Some features are off:", "部分功能已关闭："));
        lines.extend(
            status.disabled_features.iter().map(|feature| format!("  {}", format_disabled_feature(feature, audience))),
        );
    }
    lines.extend(status.agent_histories.iter().filter_map(|history| format_import_offer(history, audience)));
    lines.push(String::new());
    lines.extend(format_keys(status, host));
    lines.join("\n")
}

fn format_write_state(status: &LogStatus, audience: Audience) -> Vec<String> {
    match &status.write_state {
        WriteState::Writable => vec![localize!(audience, "This session is being logged.", "此会话正在正常记录。")],
        WriteState::Disabled => vec![format_error(&crate::Error::LogDisabled, audience)],
        WriteState::Forgotten => {
            vec![localize!(
                audience,
                "This session was forgotten, and is not logged.",
                "此会话的日志已被清除，不再记录。"
            )]
        }
        WriteState::Failed(error) => vec![
            localize!(audience, "Logging has stopped for this session.", "此会话的日志已停止记录。"),
            format_error(error, audience),
            localize!(audience, "The log catches up by itself once it can be written.", "恢复写入后，日志会自动补齐。"),
        ],
    }
}

fn format_disk_usage(usage: &DiskUsage, status: &LogStatus, audience: Audience) -> String {
    let (count, size) = (usage.log_count, format_size(usage.project_log_bytes));
    let logs = format_count(count, "log");
    let summary =
        localize!(audience, "This project has {logs}, {size} in all.", "此项目有 {count} 份日志，共 {size}。");
    let retention = format_retention(status.config.retain_days, audience);
    localize!(audience, "{summary} {retention}", "{summary}{retention}")
}

pub(super) fn format_retention(day_count: u32, audience: Audience) -> String {
    let days = format_count(day_count as usize, "day");
    match day_count {
        0 => localize!(audience, "Logs are kept until you erase them.", "日志会一直保留，直到你将其清除。"),
        _ => localize!(audience, "Logs are kept for {days}.", "日志保留 {day_count} 天。"),
    }
}

fn format_denial_warning(denials: &Denials, audience: Audience) -> Option<String> {
    (denials.count > 0).then(|| {
        localize!(
            audience,
            "The agent was kept from reading its log. Look for a tools/pre-execute policy, an approval rule or a \
             sandbox that covers that directory, and allow reads there.",
            "智能体读取日志时被拒绝过。请检查覆盖该目录的 tools/pre-execute 策略、审批规则或沙箱，并允许读取。"
        )
    })
}

fn format_section_warning(status: &LogStatus, host: &HostInfo, audience: Audience) -> Option<String> {
    if host.has_log_section || matches!(status.write_state, WriteState::Disabled | WriteState::Forgotten) {
        return None;
    }
    Some(if status.config.register_prompt {
        localize!(
            audience,
            "The log's prompt section is off: this preset drops every plugin's section, as minimal does, or gives the \
             agent no shell.",
            "提示词中没有日志说明：此模式会去掉所有插件的段落（如 minimal），或没有给智能体提供 shell。"
        )
    } else {
        localize!(
            audience,
            "The log's prompt section is off: registerPrompt is false.",
            "提示词中没有日志说明：registerPrompt 为 false。"
        )
    })
}

fn format_keys(status: &LogStatus, host: &HostInfo) -> Vec<String> {
    let path = status.path.as_ref().map(|path| path.display().to_string());
    let window = match status.config.get_window() {
        LogWindow::Disabled => "-1".into(),
        LogWindow::Unlimited => "0".into(),
        LogWindow::LastSections(count) => count.to_string(),
    };
    let writable = match &status.write_state {
        WriteState::Writable => "yes".into(),
        WriteState::Disabled | WriteState::Forgotten => "off".into(),
        WriteState::Failed(error) => format!("NO\n  cause: {error}"),
    };
    let mut lines = vec![
        format!("file={}", path.as_deref().unwrap_or("unknown")),
        format!("window={window}"),
        format!("writable={writable}"),
    ];
    if let Some(stored) = &status.stored {
        lines.push(format!("sections={}", stored.section_count));
        lines.push(format!("lastSeq={}", stored.last_seq.map_or("none".into(), |seq| seq.to_string())));
        lines.push(format!("denied tool calls referencing the log: {}", stored.denials.count));
        for Denial { time, tool, call, cause } in &stored.denials.latest {
            let call = quote_text(call, MAX_CALL_BYTES);
            lines.push(format!("  {}  {tool}  {call}  denied by: {cause}", format_datetime(*time)));
        }
        if let Some(usage) = &stored.disk_usage {
            let [log, project] = [usage.log_bytes, usage.project_log_bytes].map(format_size);
            lines.push(format!("disk: {log} in this log, {project} in this project's logs"));
        }
    }
    let dsh_version = host.dsh_version.as_deref().unwrap_or("of unknown version");
    lines.push(format!("versions: dsh-prolong-kit {}, dsh {dsh_version}", env!("CARGO_PKG_VERSION")));
    lines
}

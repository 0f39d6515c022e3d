//! The features that a failure has disabled.

use super::error::format_cause;
use crate::render::{Audience, localize};
use crate::warnings::{DisabledFeature, Feature};

pub fn format_disabled_feature(DisabledFeature { feature, cause }: &DisabledFeature, audience: Audience) -> String {
    let (chinese_name, cause) = (translate_feature(feature), format_cause(cause, audience));
    localize!(audience, "{feature} is off. {cause}", "{chinese_name}已停用。{cause}")
}

fn translate_feature(feature: &Feature) -> String {
    match feature {
        Feature::Tool(name) => format!("{name} 工具"),
        Feature::Command(name) => format!("/{name} 命令"),
        Feature::Row(id) => format!("{id} 配置"),
        Feature::SecondRow(id) => format!("第二项 {id} 配置"),
        Feature::SettingsForm(id) => format!("{id} 的设置表单"),
        Feature::PresetSettings => "某个模式的新设置".into(),
        Feature::SharedSettings => "与 prolong 命令行的设置同步".into(),
        Feature::Preset => "编码助手模式".into(),
        Feature::AllPresets => "其他模式中的记忆功能".into(),
        Feature::MemoryPage => "“记忆”页面".into(),
        Feature::Persona => "插件的角色提示词".into(),
        Feature::Prompt => "插件的提示词".into(),
        Feature::PromptPart => "部分提示词".into(),
        Feature::LogSection => "提示词中的日志说明".into(),
        Feature::ShellVariables => "$DSH_PROLONG_LOG 变量".into(),
        Feature::Notices => "发给模型的变更通知".into(),
        Feature::RetryNotice => "重试前的通知".into(),
        Feature::SessionTracking => "会话跟踪".into(),
        Feature::EventTracking(event_type) => format!("对部分 {event_type} 事件的跟踪"),
        Feature::SandboxTracking => "对只读模式的跟踪".into(),
        Feature::DirectoryTracking => "对工作目录的跟踪".into(),
        Feature::ArchiveTracking => "已归档会话的标记".into(),
        Feature::EventLogging(event_type) => format!("对部分 {event_type} 事件的记录"),
        Feature::LogReplay => "日志补写".into(),
        Feature::RestartReplay => "对重启前事件的补写".into(),
    }
}

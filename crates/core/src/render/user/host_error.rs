//! A failure of the host as a person reads it. The message of an exception is quoted untranslated.

use crate::error::{HostProblem, SUPPORTED_VERSIONS, format_detail};
use crate::render::{Audience, localize};

pub fn format_host_problem(problem: &HostProblem, audience: Audience) -> String {
    match problem {
        HostProblem::DuplicateTool { config_key } => localize!(
            audience,
            "Another plugin has a tool of that name. Set {config_key} on the coding-kit row to use both.",
            "另一个插件有同名的工具。在 coding-kit 配置中设置 {config_key}，即可同时使用两者。"
        ),
        HostProblem::DuplicateRow => localize!(
            audience,
            "The plugin is mounted twice. Remove one of the rows.",
            "插件被加载了两次。请删除其中一项配置。"
        ),
        HostProblem::DuplicatePersona { message } => localize!(
            audience,
            "The preset has another persona row. Remove it. dsh reported: {message}",
            "此模式中还有另一项 persona 配置，请将其删除。dsh 的报错：{message}"
        ),
        HostProblem::NoStandardPreset => localize!(
            audience,
            "It is derived from the Standard preset, which this profile lacks. Enable that preset.",
            "此模式基于标准模式生成，但当前 profile 中没有标准模式，请先启用标准模式。"
        ),
        HostProblem::NoPresetDirectory => localize!(
            audience,
            "This profile has no directory for your own presets.",
            "此 profile 没有存放自定义模式的目录。"
        ),
        HostProblem::InvalidPatchFile { path, detail } => {
            let detail = format_detail(detail.as_deref());
            localize!(
                audience,
                "{path} was not changed, because it is not a YAML list of patches{detail}. Correct it, and try again.",
                "{path} 不是 YAML 格式的补丁列表{detail}，因此没有改动。请修正后重试。"
            )
        }
        HostProblem::MissingApi { detail } => localize!(
            audience,
            "This dsh lacks an API that the plugin needs ({detail}). The plugin supports dsh {SUPPORTED_VERSIONS}.",
            "当前的 dsh 缺少插件需要的接口（{detail}）。插件支持 dsh {SUPPORTED_VERSIONS}。"
        ),
        HostProblem::Exception { message } => localize!(audience, "{message}", "报错信息：{message}"),
    }
}

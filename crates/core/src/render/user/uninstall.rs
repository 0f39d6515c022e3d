//! The reply to `/prolong prepare-uninstall`.

use crate::render::{Audience, localize};

const REMOVE_COMMAND: &str = "dsh plugin --profile web remove dsh-prolong-kit";

/// `patch_path` is the file to which a preset row was added, if this dsh needs one.
pub fn format_prepared_uninstall(patch_path: Option<&str>, audience: Audience) -> String {
    let outcome = match patch_path {
        Some(path) => localize!(
            audience,
            "Your coding-kit sessions will still open without the plugin. A plain copy of the standard preset was added to {path}; it is inactive while the plugin is installed.",
            "卸载插件后，编码助手模式的会话仍然可以打开。已在 {path} 中添加一份标准模式的副本；插件还在时，它不会生效。",
        ),
        None => localize!(
            audience,
            "There is nothing to prepare: in this dsh, your sessions open without the plugin.",
            "无需准备：在这个 dsh 中，没有插件也能打开已有的会话。",
        ),
    };
    localize!(
        audience,
        "{outcome}\nTo uninstall, stop dsh and run: {REMOVE_COMMAND}",
        "{outcome}\n要卸载，请先停止 dsh，再运行：{REMOVE_COMMAND}",
    )
}

//! Short texts that several subcommands of `prolong` share.

use crate::render::{Audience, localize};
use crate::task::Stage;

/// The number of paths that are listed under one heading.
const MAX_LISTED_PATHS: usize = 10;

pub fn format_stage(stage: Stage, audience: Audience) -> String {
    match stage {
        Stage::Importing => localize!(audience, "Importing", "正在导入"),
        Stage::Indexing => localize!(audience, "Indexing", "正在建立索引"),
        Stage::Exporting => localize!(audience, "Exporting", "正在导出"),
        Stage::Verifying => localize!(audience, "Verifying", "正在校验"),
        Stage::Restoring => localize!(audience, "Restoring", "正在恢复"),
    }
}

pub fn format_more_sessions(audience: Audience) -> String {
    localize!(audience, "There are more sessions; raise --limit to list them.", "还有更多会话，可调高 --limit 查看。")
}

pub fn format_dry_run_heading(audience: Audience) -> String {
    localize!(
        audience,
        "Dry run: nothing was changed. A real run would report:",
        "试运行，未做任何更改。实际运行的结果将是："
    )
}

pub fn format_missing_project(audience: Audience) -> String {
    localize!(
        audience,
        "Nothing is stored for this directory yet. Use --all-projects, or --project for another one.",
        "此目录还没有存储任何内容。可使用 --all-projects，或用 --project 指定其他项目。"
    )
}

/// Appends the first `details` as indented lines, and the number of the others.
pub(super) fn append_details(details: Vec<String>, audience: Audience, lines: &mut Vec<String>) {
    lines.extend(details.iter().take(MAX_LISTED_PATHS).map(|detail| format!("  {detail}")));
    let count = details.len().saturating_sub(MAX_LISTED_PATHS);
    if count > 0 {
        lines.push(localize!(
            audience,
            "  and {count} more; --json lists all",
            "  另有 {count} 项；使用 --json 可查看全部"
        ));
    }
}

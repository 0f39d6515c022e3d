//! `import`, `export` and `restore`. They cover every project, unless `--project` is given.

use std::path::Path;

use prolong_core::archive::ExistingFile;
use prolong_core::import::WriteMode;
use prolong_core::render::user::agent_import::format_import_report;
use prolong_core::render::user::archive::{format_export_report, format_restore_report};
use prolong_core::service::Workspace;
use prolong_core::service::agent_import::{HistoryImportRequest, import_agent_history};
use prolong_core::service::archive::{export_archive, restore_archive};
use prolong_core::{ArgumentProblem, Error, Result};

use crate::arguments::ImportArguments;
use crate::context::Context;
use crate::output::Outcome;
use crate::progress::run_with_progress;

pub fn run_import(context: &Context, ImportArguments { agent, path, dry_run }: ImportArguments) -> Result<Outcome> {
    let mode = if dry_run { WriteMode::DryRun } else { WriteMode::Write };
    let request = HistoryImportRequest { agent: agent.into(), source: path, mode };
    let workspace = open_selected_workspace(context)?;
    let report =
        run_with_progress(context.printer.audience, |listener| import_agent_history(&workspace, &request, listener))?;
    context.printer.print_result(&report, format_import_report)?;
    Ok(if report.has_failures() { Outcome::Failure } else { Outcome::from_match_count(report.transcript_count) })
}

pub fn run_export(context: &Context, path: &Path, existing_file: ExistingFile) -> Result<Outcome> {
    let workspace = open_selected_workspace(context)?;
    let report = run_with_progress(context.printer.audience, |listener| {
        export_archive(&workspace, path, existing_file, listener)
    })?;
    context.printer.print_result(&report, format_export_report)
}

pub fn run_restore(context: &Context, path: &Path) -> Result<Outcome> {
    if context.options.project.is_some() {
        return Err(Error::invalid_argument("--project", ArgumentProblem::ProjectInRestore));
    }
    let workspace = context.open_user_workspace()?;
    let report = run_with_progress(context.printer.audience, |listener| restore_archive(&workspace, path, listener))?;
    context.printer.print_result(&report, format_restore_report)?;
    Ok(if report.failed.is_empty() { Outcome::Success } else { Outcome::Failure })
}

fn open_selected_workspace(context: &Context) -> Result<Workspace> {
    if context.options.project.is_some() { context.open_workspace() } else { context.open_user_workspace() }
}

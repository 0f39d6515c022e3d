//! The terminal layout of hits and sessions, in ripgrep's colours. The wording comes from the core.

use clap::builder::styling::{AnsiColor, Style};
use prolong_core::render::Audience;
use prolong_core::render::user::command_line::format_more_sessions;
use prolong_core::render::user::search::{format_group_heading, format_hit_label, list_remarks};
use prolong_core::render::user::sessions::{format_digest_heading, list_digest_details};
use prolong_core::search::{DigestPage, Hit, LogExcerpt, OutlineKind, SearchResults, SessionDigest, SessionOutline};
use prolong_core::service::Workspace;
use prolong_core::text::format_datetime;

use crate::output::StyledText;

const PATH: Style = AnsiColor::Magenta.on_default();
const LINE_NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();
const FAILURE: Style = AnsiColor::Red.on_default();
const HEADING: Style = Style::new().bold();
const DETAIL: Style = Style::new().dimmed();
const INDENT: &str = "    ";

pub fn format_hits(results: &SearchResults, workspace: &Workspace, audience: Audience) -> StyledText {
    let mut text = StyledText::default();
    for group in &results.groups {
        text.start_paragraph().add_styled(HEADING, &format_group_heading(group, audience));
        if let Some(session) = &group.session {
            text.add_styled(DETAIL, &format!(" · {session}"));
        }
        add_project(&mut text, group.project.as_deref(), workspace);
        for hit in &group.hits {
            text.add_text("\n")
                .add_styled(PATH, &group.file)
                .add_text(":")
                .add_styled(LINE_NUMBER, &hit.line.to_string());
            text.add_text(": ").add_styled(DETAIL, &format_hit_label(hit, audience));
            add_snippet(&mut text, hit);
        }
    }
    if !results.groups.is_empty() {
        for remark in list_remarks(results, audience) {
            text.start_paragraph().add_styled(DETAIL, &remark);
        }
    }
    text
}

pub fn format_digests(page: &DigestPage, workspace: &Workspace, audience: Audience) -> StyledText {
    let mut text = StyledText::default();
    for digest in &page.digests {
        text.start_paragraph().add_styled(PATH, digest.session.as_str());
        add_project(&mut text, Some(&digest.project), workspace);
        add_digest(&mut text, digest, audience);
    }
    if page.has_more {
        text.start_paragraph().add_styled(DETAIL, &format_more_sessions(audience));
    }
    text
}

pub fn format_outline(outline: &SessionOutline, audience: Audience) -> StyledText {
    let mut text = StyledText::default();
    text.add_styled(PATH, &outline.digest.log_path);
    add_digest(&mut text, &outline.digest, audience);
    text.add_text("\n");
    for entry in &outline.entries {
        let style = match entry.kind {
            OutlineKind::Request => HEADING,
            OutlineKind::Failure => FAILURE,
            _ => Style::new(),
        };
        let kind = serde_json::json!(entry.kind);
        text.add_text("\n").add_styled(LINE_NUMBER, &format!("{:>6}", entry.line));
        text.add_styled(DETAIL, &format!("  {:<8} ", kind.as_str().unwrap_or_default())).add_styled(style, &entry.text);
    }
    text
}

pub fn format_excerpt(excerpt: &LogExcerpt) -> StyledText {
    let mut text = StyledText::default();
    for section in &excerpt.sections {
        let mut heading = vec![format_datetime(section.time), section.kind.as_str().into()];
        heading.extend(section.tool.clone());
        heading.extend(section.exit_code.map(|exit_code| format!("exit={exit_code}")));
        text.start_paragraph().add_styled(if section.is_failure { FAILURE } else { HEADING }, &heading.join(" · "));
        for (line_number, line) in (section.first_line..).zip(section.text.lines()) {
            text.add_text("\n").add_styled(LINE_NUMBER, &format!("{line_number:>6}")).add_text("  ").add_text(line);
        }
    }
    text
}

/// Every line is indented, so stored text cannot pass for a `path:line` of its own.
fn add_snippet(text: &mut StyledText, hit: &Hit) {
    let line_start = format!("\n{INDENT}");
    if let Some(command) = &hit.command {
        text.add_text(&line_start).add_styled(DETAIL, &format!("$ {}", command.replace('\n', &line_start)));
    }
    text.add_text(&line_start);
    for (index, part) in hit.snippet.iter().enumerate() {
        let part = if index + 1 == hit.snippet.len() { part.trim_end() } else { part };
        text.add_styled(if index % 2 == 1 { MATCH } else { Style::new() }, &part.replace('\n', &line_start));
    }
}

fn add_digest(text: &mut StyledText, digest: &SessionDigest, audience: Audience) {
    text.add_text("\n").add_styled(HEADING, &format_digest_heading(digest, audience));
    for line in list_digest_details(digest, audience).iter().flat_map(|detail| detail.lines()) {
        text.add_text("\n").add_text(INDENT).add_text(line);
    }
}

/// Names `project` unless it is the workspace's.
fn add_project(text: &mut StyledText, project: Option<&str>, workspace: &Workspace) {
    let current_project = workspace.project.as_ref().map(|project| project.name.as_str());
    if let Some(project) = project.filter(|_| project != current_project) {
        text.add_styled(DETAIL, &format!(" · {project}"));
    }
}

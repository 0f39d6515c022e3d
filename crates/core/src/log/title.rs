//! Reads a session's title, and those that it inherits, from the start of a log.

use std::borrow::Cow;

use super::directory::open_logs;
use super::file::LogFile;
use super::format::{parse_sections, unescape_text};
use super::redactor::{redact_title, split_fork_title};
use crate::project::{DataDirectory, SessionKey, find_session_project, list_ancestors, locate_work_tree};
use crate::secrets::find_markers;
use crate::text::extract_title;

const TITLE_SCAN_BYTES: u64 = 64 << 10;
const REQUEST_HEAD_BYTES: usize = 8 << 10;

/// The start of a session's first `request`, long enough to hold any secret that its title truncates.
pub(super) fn get_request_head(request: &str) -> &str {
    &request[..request.floor_char_boundary(REQUEST_HEAD_BYTES)]
}

/// The last title within the scanned bytes, or else the start of the first user message.
pub fn read_title(data_directory: &DataDirectory, session: &SessionKey) -> Option<String> {
    let bytes = open_any_log(data_directory, session)?.read_range(0..TITLE_SCAN_BYTES).ok()?;
    let last_title = parse_sections(&bytes).filter(|section| section.header.kind == "title").last();
    let section = last_title
        .filter(|section| !section.body.is_empty())
        .or_else(|| parse_sections(&bytes).find(|section| section.header.kind == "user"))?;
    extract_title(&unescape_text(&bytes[section.body]))
}

/// A fork's `title` repeats an ancestor's, but only the ancestor's log has the request that the title truncates.
/// Returns a replacement for `title` if the truncation is inside a text that is, or is about to be, redacted there.
pub(super) fn redact_inherited_title(
    data_directory: &DataDirectory,
    session: &SessionKey,
    title: &str,
    redact: impl Fn(&str) -> Cow<str>,
) -> Option<String> {
    let (stem, number) = split_fork_title(title.trim_end())?;
    let stem = redact(stem);
    let mut inherited_titles = Vec::new();
    for ancestor in list_ancestors(data_directory, session).ok()? {
        inherited_titles
            .extend(read_redacted_titles(data_directory, &ancestor.session_key, &redact).unwrap_or_default());
    }
    if inherited_titles.iter().any(|inherited| *inherited == stem) {
        return None;
    }
    let replaces_end_of_stem = |inherited: &&String| {
        let final_marker = find_markers(inherited).find(|marker| marker.end == inherited.len());
        final_marker.is_some_and(|marker| stem.starts_with(&inherited[..marker.start]))
    };
    Some(format!("{} ({number})", inherited_titles.iter().find(replaces_end_of_stem)?))
}

fn read_redacted_titles(
    data_directory: &DataDirectory,
    session: &SessionKey,
    redact: impl Fn(&str) -> Cow<str>,
) -> Option<Vec<String>> {
    let bytes = open_any_log(data_directory, session)?.read_range(0..TITLE_SCAN_BYTES).ok()?;
    let list_texts = |kind: &'static str| {
        let sections = parse_sections(&bytes).filter(move |section| section.header.kind == kind);
        sections.map(|section| unescape_text(&bytes[section.body]))
    };
    let request = list_texts("user").next().unwrap_or_default();
    Some(list_texts("title").map(|title| redact_title(&title, get_request_head(&request), &redact)).collect())
}

fn open_any_log(data_directory: &DataDirectory, session: &SessionKey) -> Option<LogFile> {
    let project = find_session_project(data_directory, session).ok()??;
    for log_root in locate_work_tree(data_directory, project).ok()?.list_log_roots() {
        if let Ok(directory) = log_root.join(session).open()
            && let Some((_, log)) = open_logs(&directory).ok()?.pop()
        {
            return Some(log);
        }
    }
    None
}

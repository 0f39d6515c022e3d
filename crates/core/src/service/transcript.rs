//! Reads a stored session of any project for the user: its digest, and its log as a conversation.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::search_projects::open_index;
use super::session_lookup::find_session_paths;
use super::workspace::Workspace;
use crate::project::SessionKey;
use crate::search::{ProjectIndex, SectionKind, SessionDigest, TranscriptAnchor, TranscriptPage, flatten_text};
use crate::{ArgumentProblem, Error, Result};

const MAX_LINES_BYTES: usize = 256 << 10;
/// Each chunk has up to `MAX_LINES_BYTES`.
const MAX_SCANNED_CHUNKS: usize = 16;

/// Returns `None` if the session has no log.
pub fn find_digest(workspace: &Workspace, id: &str) -> Result<Option<SessionDigest>> {
    workspace.engine.flush_logs();
    match find_session_paths(&workspace.engine, id)? {
        Some(paths) => open_index(workspace, &paths.project)?.find_digest(&paths.session_key),
        None => Ok(None),
    }
}

pub fn read_transcript(workspace: &Workspace, id: &str, anchor: TranscriptAnchor) -> Result<TranscriptPage> {
    let (index, session) = open_session_index(workspace, id)?;
    index.read_transcript(&session, anchor)
}

/// The first of `lines`, which are within one section, that fit the size limit.
pub fn read_section_lines(workspace: &Workspace, id: &str, lines: RangeInclusive<u32>) -> Result<Vec<String>> {
    let (index, session) = open_session_index(workspace, id)?;
    let excerpt = index.read_lines(&session, lines, MAX_LINES_BYTES)?;
    Ok(excerpt.sections.iter().flat_map(|section| section.text.split('\n')).map(String::from).collect())
}

/// Finds `text`, an error line that may be flattened and truncated, in the first result that ends at or after `line`.
pub fn find_output_line(workspace: &Workspace, id: &str, line: u32, text: &str) -> Result<Option<u32>> {
    let page = read_transcript(workspace, id, TranscriptAnchor::After(line.saturating_sub(1)))?;
    let Some(result) = page.entries.iter().find(|entry| entry.kind == SectionKind::Result) else { return Ok(None) };
    let text = flatten_text(text.trim_end_matches('…'), MAX_LINES_BYTES);
    let mut line_number = result.body.start_line;
    for _ in 0..MAX_SCANNED_CHUNKS {
        let lines = read_section_lines(workspace, id, line_number..=result.last_line)?;
        let has_text = |line: &String| flatten_text(line, MAX_LINES_BYTES).contains(&text);
        if let Some(index) = lines.iter().position(has_text) {
            return Ok(Some(line_number + index as u32));
        }
        line_number += lines.len() as u32;
        if line_number > result.last_line {
            break;
        }
    }
    Ok(None)
}

fn open_session_index(workspace: &Workspace, id: &str) -> Result<(Arc<ProjectIndex>, SessionKey)> {
    let paths = find_session_paths(&workspace.engine, id)?;
    let paths = paths.ok_or_else(|| {
        Error::invalid_argument("id", ArgumentProblem::UnknownSession { quoted_id: format!("{id:?}") })
    })?;
    Ok((open_index(workspace, &paths.project)?, paths.session_key))
}

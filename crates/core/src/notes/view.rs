//! Selects what `view` shows: a range of lines, or a directory listing.

use std::ops::RangeInclusive;

use super::error::WithNotePath;
use super::path::{NotePath, Scope};
use super::repository::NoteRepository;
use crate::config::MAX_SCOPE_ENTRIES;
use crate::fs::{WalkOptions, walk_directory};
use crate::text::truncate_text;
use crate::{NoteError, Result};

/// The size of a reply's header and footer, apart from the path.
const FRAME_BYTES: usize = 300;
/// The size of a line's number and separators.
const LINE_PREFIX_BYTES: usize = 8;

/// Consecutive lines of a note, limited so that the host does not truncate the reply.
#[derive(Debug, Default)]
pub struct LineWindow {
    /// The lines, each terminated by `\n`.
    pub text: String,
    pub first_line: usize,
    pub line_count: usize,
    /// The full size of the first line, if it alone exceeds the limit and was truncated.
    pub truncated_line_bytes: Option<usize>,
    /// The requested lines that did not fit.
    pub remaining_lines: Option<RangeInclusive<usize>>,
}

impl LineWindow {
    pub fn get_line_range(&self) -> RangeInclusive<usize> {
        self.first_line..=self.first_line + self.line_count - 1
    }
}

/// Converts the protocol's `view_range`, in which an end of -1 is the last line.
pub fn resolve_range(text: &str, range: Option<[i64; 2]>) -> Result<RangeInclusive<usize>> {
    let line_count = text.lines().count();
    let [start, end] = range.unwrap_or([1, -1]);
    let first_line = start.max(1) as usize;
    if first_line > line_count.max(1) || (end != -1 && end < first_line as i64) {
        return Err(NoteError::InvalidViewRange { start, end, line_count }.into());
    }
    Ok(first_line..=if end == -1 { line_count } else { line_count.min(end as usize) })
}

/// The longest prefix of `lines` whose reply about `path` has at most `max_reply_bytes`.
pub fn select_lines(path: &NotePath, text: &str, lines: RangeInclusive<usize>, max_reply_bytes: usize) -> LineWindow {
    let (first_line, last_line) = lines.into_inner();
    let mut window = LineWindow { first_line, ..LineWindow::default() };
    let mut remaining_bytes = max_reply_bytes.saturating_sub(FRAME_BYTES + path.relative_path().len());
    window.text.reserve(remaining_bytes.min(text.len() + 1));
    for line in text.lines().take(last_line).skip(first_line - 1) {
        let fits = line.len() + LINE_PREFIX_BYTES <= remaining_bytes;
        if fits || window.line_count == 0 {
            window.text.extend([&truncate_text(line, remaining_bytes.saturating_sub(LINE_PREFIX_BYTES)), "\n"]);
            window.line_count += 1;
            window.truncated_line_bytes = (!fits).then_some(line.len());
        }
        if !fits {
            break;
        }
        remaining_bytes -= line.len() + LINE_PREFIX_BYTES;
    }
    let next_line = first_line + window.line_count;
    window.remaining_lines = (next_line <= last_line).then_some(next_line..=last_line);
    window
}

#[derive(Debug)]
pub struct ListingEntry {
    pub path: NotePath,
    pub bytes: u64,
    pub is_directory: bool,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// The first entry is the listed directory.
    pub entries: Vec<ListingEntry>,
    pub is_truncated: bool,
}

/// Lists `path` two levels deep. The listing of `/memories` includes the other two scopes.
pub fn list_directory(repository: &NoteRepository, path: &NotePath) -> Result<Listing> {
    let mut listing = Listing::default();
    append_entries(repository, path, 2, &mut listing)?;
    if *path == Scope::User.get_root() {
        for scope in [Scope::Repo, Scope::Session] {
            // A scope that cannot be opened reports its error when it is viewed itself.
            let _ = append_entries(repository, &scope.get_root(), 1, &mut listing);
        }
    }
    Ok(listing)
}

fn append_entries(repository: &NoteRepository, path: &NotePath, max_depth: usize, listing: &mut Listing) -> Result<()> {
    let Some(directory) = repository.open_directory(path)? else {
        listing.entries.push(ListingEntry { path: path.clone(), bytes: 0, is_directory: true });
        return Ok(());
    };
    let bytes = directory.read_metadata(".").with_note_path(path)?.map_or(0, |metadata| metadata.len());
    listing.entries.push(ListingEntry { path: path.clone(), bytes, is_directory: true });
    let options = WalkOptions { max_depth, max_entries: MAX_SCOPE_ENTRIES, include_hidden: false };
    let walk = walk_directory(&directory, options).with_note_path(path)?;
    listing.is_truncated |= walk.is_truncated;
    for entry in walk.entries {
        let path = path.join(&entry.path);
        let is_directory = entry.metadata.is_dir();
        // Only entries that can be opened are listed. The prompt's listing names the others, with the reason.
        if (is_directory || entry.metadata.is_file()) && path.validate().is_ok() {
            listing.entries.push(ListingEntry { path, bytes: entry.metadata.len(), is_directory });
        }
    }
    Ok(())
}

//! Finds transcript files.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use walkdir::{DirEntry, WalkDir};

use super::importer::Importer;
use crate::Error;

const MAX_DEPTH: usize = 10;
const TRANSCRIPT_SUFFIXES: [&str; 2] = [".jsonl", ".jsonl.zst"];
/// Directories whose JSON Lines files are no transcripts.
const SKIPPED_DIRECTORIES: [&str; 3] = ["tool-results", "node_modules", ".git"];

pub struct SourceFile {
    pub path: PathBuf,
    pub length: u64,
    pub modified: Timestamp,
}

#[derive(Default)]
pub struct SourceListing {
    /// Sorted by path within each search root.
    pub files: Vec<SourceFile>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

/// Lists the transcripts below the importer's search roots. A root that is a file counts whatever its name.
pub fn list_source_files(importer: &dyn Importer) -> SourceListing {
    let mut listing = SourceListing::default();
    for root in importer.list_search_roots() {
        let walk = WalkDir::new(&root).follow_links(true).max_depth(MAX_DEPTH).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_skipped_directory(entry)) {
            match entry.and_then(describe_transcript) {
                Ok(file) => listing.files.extend(file),
                // A dangling symlink, or a file that the agent has just deleted.
                Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {}
                Err(error) => {
                    listing.unreadable.push((error.path().unwrap_or(&root).into(), io::Error::from(error).into()));
                }
            }
        }
    }
    listing
}

/// `None` if `entry` is no transcript.
fn describe_transcript(entry: DirEntry) -> Result<Option<SourceFile>, walkdir::Error> {
    if !is_transcript(&entry) {
        return Ok(None);
    }
    let metadata = entry.metadata()?;
    let modified = metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default();
    Ok(Some(SourceFile { path: entry.into_path(), length: metadata.len(), modified }))
}

fn is_skipped_directory(entry: &DirEntry) -> bool {
    SKIPPED_DIRECTORIES.iter().any(|name| entry.file_name() == *name)
}

fn is_transcript(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
    let has_suffix = TRANSCRIPT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    entry.file_type().is_file() && (has_suffix || entry.depth() == 0)
}

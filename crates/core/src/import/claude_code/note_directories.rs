//! Maps each `projects/<slug>/memory` directory to the working directory that its slug encodes.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use crate::import::importer::NoteDirectory;

const NOTES_DIRECTORY: &str = "memory";

/// `root` is the `projects` directory or one directory in it.
pub fn list_note_directories(root: &Path, working_directories: &[(&Path, &Path)]) -> Vec<NoteDirectory> {
    let mut note_directories = Vec::new();
    for project_directory in std::iter::once(root.to_owned()).chain(list_entries(root)) {
        let path = project_directory.join(NOTES_DIRECTORY);
        if path.is_dir() {
            let working_directory = find_working_directory(&project_directory, working_directories);
            note_directories.push(NoteDirectory { path, working_directory });
        }
    }
    note_directories
}

fn find_working_directory(project_directory: &Path, working_directories: &[(&Path, &Path)]) -> Option<PathBuf> {
    let slug = project_directory.file_name()?.to_str()?;
    let mut candidates = Vec::new();
    for &(transcript_path, working_directory) in working_directories {
        if transcript_path.parent() == Some(project_directory) {
            candidates.push(working_directory.to_owned());
        }
    }
    if candidates.iter().any(|candidate| encode_slug(candidate) == slug) {
        candidates.retain(|candidate| encode_slug(candidate) == slug);
    }
    if candidates.is_empty() {
        // Claude Code deletes old transcripts and keeps the notes.
        collect_matching_directories(Path::new(MAIN_SEPARATOR_STR), slug, &mut candidates);
    }
    candidates.sort();
    candidates.dedup();
    // Two directories can have one slug, and then the notes belong to neither alone.
    if candidates.len() == 1 { candidates.pop() } else { None }
}

/// Adds each existing directory below `parent` whose path has `slug`.
fn collect_matching_directories(parent: &Path, slug: &str, matches: &mut Vec<PathBuf>) {
    for path in list_entries(parent) {
        match slug.strip_prefix(&encode_slug(&std::path::absolute(&path).unwrap_or_default())) {
            Some("") if path.is_dir() => matches.push(path),
            Some(remainder) if remainder.starts_with('-') => collect_matching_directories(&path, slug, matches),
            _ => {}
        }
    }
}

/// Claude Code replaces each UTF-16 code unit that is not an ASCII letter or digit.
fn encode_slug(path: &Path) -> String {
    let encode_unit = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    path.to_string_lossy().encode_utf16().map(encode_unit).collect()
}

fn list_entries(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs_err::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

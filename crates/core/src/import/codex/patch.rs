//! Splits the input of `apply_patch` into one change per file.

use crate::import::transcript::{EDIT_TOOL, WRITE_TOOL};

const FILE_HEADERS: [(&str, &str); 4] = [
    ("*** Add File: ", WRITE_TOOL),
    ("*** Update File: ", EDIT_TOOL),
    ("*** Delete File: ", EDIT_TOOL),
    ("*** Move to: ", EDIT_TOOL),
];

pub struct FileChange<'a> {
    /// The dsh tool that makes such a change.
    pub tool: &'static str,
    pub path: &'a str,
    pub patch: String,
}

pub fn split_patch(patch: &str) -> Vec<FileChange<'_>> {
    let mut changes: Vec<FileChange> = Vec::new();
    for line in patch.lines().take_while(|line| line.trim_end() != "*** End Patch") {
        let header = FILE_HEADERS.iter().find_map(|(prefix, tool)| Some((*tool, line.strip_prefix(prefix)?)));
        if let Some((tool, path)) = header {
            let patch = if line.starts_with("*** Delete") { "[file deleted]".into() } else { String::new() };
            changes.push(FileChange { tool, path: path.trim(), patch });
        } else if let Some(change) = changes.last_mut() {
            if !change.patch.is_empty() {
                change.patch.push('\n');
            }
            // Each line of a new file has the prefix `+`, which is not part of its content.
            let is_new_file = change.tool == WRITE_TOOL;
            change.patch.push_str(line.strip_prefix('+').filter(|_| is_new_file).unwrap_or(line));
        }
    }
    changes
}

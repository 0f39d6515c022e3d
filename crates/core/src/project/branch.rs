//! Reads which git branch a work tree has checked out.

use std::path::Path;

use crate::fs::Directory;

const MAX_FILE_BYTES: u64 = 4096;

/// `None` without a repository, or with a detached `HEAD`.
pub fn read_branch(work_tree: &Path) -> Option<String> {
    let read_text = |directory: &Path, name: &str| {
        String::from_utf8(Directory::open(directory).ok()?.read_file(name, MAX_FILE_BYTES).ok()?).ok()
    };
    let git_directory = match read_text(work_tree, ".git") {
        Some(pointer) => work_tree.join(pointer.strip_prefix("gitdir:")?.trim()),
        None => work_tree.join(".git"),
    };
    let head = read_text(&git_directory, "HEAD")?;
    // A repository in the reftable format has this placeholder in `HEAD`.
    let branch = head.lines().next()?.strip_prefix("ref: refs/heads/").filter(|branch| *branch != ".invalid")?;
    Some(branch.into())
}

//! Discovers the git repository that contains a directory, and stores the project id in it.

use std::path::{Path, PathBuf};

use super::git_config::{GitConfig, expand_home, read_text_file};
use super::origin::normalize_origin;
use crate::Result;
use crate::fs::{Directory, is_owned_by_current_user, write_atomically};

const ID_FILE: &str = "dsh-prolong-kit-id";
const MAX_POINTER_FILE_BYTES: u64 = 4096;
/// Keeps the search for a work tree linear in the length of a path.
const MAX_DIRECTORY_DEPTH: usize = 128;

pub struct Repository {
    /// The main work tree. If git's directory is not in one, the work tree that it was opened from.
    pub root: PathBuf,
    /// Git's common directory, which linked worktrees share.
    pub common_directory: PathBuf,
    /// Whether a `.git` file or symlink led to the common directory, with no reference back to the work tree.
    pub is_separate: bool,
}

impl Repository {
    /// A `.git` file or symlink can point anywhere, and an unpacked archive can contain one. Returns `None` if its
    /// target belongs to another checkout.
    pub fn open(work_tree: &Path) -> Option<Self> {
        let resolve_path = |base: &Path, path: &str| dunce::canonicalize(base.join(path)).ok();
        let dot_git = work_tree.join(".git");
        let git_directory = match read_pointer_file(&dot_git) {
            Some(pointer) => resolve_path(work_tree, pointer.strip_prefix("gitdir:")?.trim())?,
            None => resolve_path(work_tree, ".git")?,
        };
        if git_directory == dot_git && !git_directory.join("commondir").exists() {
            return Some(Self { root: work_tree.into(), common_directory: git_directory, is_separate: false });
        }
        let Some(pointer) = read_pointer_file(&git_directory.join("commondir")) else {
            let is_separate = git_directory.join("HEAD").is_file() && find_main_work_tree(&git_directory).is_none();
            return is_separate.then(|| Self { root: work_tree.into(), common_directory: git_directory, is_separate });
        };
        let common_directory = resolve_path(&git_directory, &pointer)?;
        // The back reference of a worktree that was moved without git no longer exists.
        let back_reference = resolve_path(&git_directory, &read_pointer_file(&git_directory.join("gitdir"))?);
        let is_linked =
            back_reference.is_none_or(|path| path == dot_git) && git_directory.starts_with(&common_directory);
        let root = find_main_work_tree(&common_directory).unwrap_or(work_tree).into();
        is_linked.then_some(Self { root, common_directory, is_separate: false })
    }

    pub fn write_project_id(&self, id: &str) -> Result<()> {
        write_atomically(&Directory::open(&self.common_directory)?, ID_FILE, format!("{id}\n").as_bytes(), Some(0o644))
    }
}

/// The nearest work tree at or above the canonical path `directory`.
pub fn find_work_tree<'a>(directory: &'a Path, user_home: Option<&Path>) -> Option<&'a Path> {
    let work_tree = directory.ancestors().take(MAX_DIRECTORY_DEPTH).find(|ancestor| {
        let dot_git = ancestor.join(".git");
        dot_git.is_file() || dot_git.join("HEAD").is_file()
    })?;
    // A repository at or above the user's home directory holds dotfiles, not a project.
    let contains_user_home = user_home.is_some_and(|user_home| user_home.starts_with(work_tree));
    (!contains_user_home && (work_tree == directory || is_safe_directory(work_tree, user_home))).then_some(work_tree)
}

/// The project id in `common_directory`, if it is 16 lowercase hexadecimal digits.
pub fn read_project_id(common_directory: &Path) -> Option<String> {
    let id = read_pointer_file(&common_directory.join(ID_FILE))?;
    (id.len() == 16 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))).then_some(id)
}

/// The normalized URL of the remote `origin`.
pub fn read_origin(common_directory: &Path, user_home: Option<&Path>) -> Option<String> {
    let mut config = GitConfig::default();
    config.add_file(&common_directory.join("config"), user_home);
    let mut url = config.list_values("remote.origin.url").next()?.to_owned();
    // `insteadOf` expands a shorthand such as `gh:acme/shop`. For a whole URL it selects a mirror or a protocol, which
    // differs between machines and does not change which repository is meant.
    if !url.contains("://") && !url.contains('@') {
        url = GitConfig::read_global(user_home).append_config(config).rewrite_url(&url);
    }
    normalize_origin(&url, common_directory.parent()?)
}

/// The parent of a directory named `.git`, unless the parent holds nothing else, as after `--separate-git-dir`.
fn find_main_work_tree(git_directory: &Path) -> Option<&Path> {
    let parent = git_directory.parent().filter(|_| git_directory.ends_with(".git"))?;
    fs_err::read_dir(parent).ok()?.nth(1).map(|_| parent)
}

/// Git's rule: another user's repository counts only if the setting `safe.directory` lists it.
fn is_safe_directory(work_tree: &Path, user_home: Option<&Path>) -> bool {
    if is_owned_by_current_user(work_tree) && is_owned_by_current_user(&work_tree.join(".git")) {
        return true;
    }
    let mut is_safe = false;
    for value in GitConfig::read_global(user_home).list_values("safe.directory") {
        let path = expand_home(value, user_home);
        let is_prefix = path.ends_with("*") && path.parent().is_some_and(|prefix| work_tree.starts_with(prefix));
        // An empty value resets the list.
        is_safe = !value.is_empty()
            && (is_safe || is_prefix || dunce::canonicalize(path).is_ok_and(|path| path == work_tree));
    }
    is_safe
}

fn read_pointer_file(path: &Path) -> Option<String> {
    Some(read_text_file(path, MAX_POINTER_FILE_BYTES)?.trim().into())
}

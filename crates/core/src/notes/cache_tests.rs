use std::fs;
use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::config::MAX_SCOPE_ENTRIES;
use crate::notes::Content;
use crate::project::DataDirectory;

const FILE_PATHS: [&str; 7] = ["a.md", "A.md", "笔记.md", ".hidden", "one/b.md", "two/b.md", "one/two/c.md"];
const DIRECTORY_PATHS: [&str; 4] = ["", "one", "two", "one/two"];

fn create_repository(home: &Path) -> NoteRepository {
    NoteRepository::new(&DataDirectory::new(home.into(), None), "author")
}

fn list_contents(snapshot: &ScopeSnapshot) -> Vec<(&str, &Content)> {
    snapshot.entries.iter().map(|entry| (entry.path.relative_path(), &entry.content)).collect()
}

/// An operation may fail, as when its source does not exist.
fn change_tree(root: &Path, operation: u8, first: usize, second: usize) -> std::io::Result<()> {
    let [file, other_file] = [first, second].map(|index| root.join(FILE_PATHS[index % FILE_PATHS.len()]));
    let [directory, other_directory] = [first, second].map(|index| root.join(DIRECTORY_PATHS[index % 4]));
    match operation {
        0 => fs::remove_file(file),
        1 => fs::rename(file, other_file),
        2 => fs::remove_dir_all(directory),
        3 => fs::rename(directory, other_directory),
        4 => fs::rename(root, root.with_file_name(format!("moved-{first}"))),
        _ => fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, second.to_string())),
    }
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(64))]

    #[test]
    fn a_cached_scope_equals_a_new_scan(
        steps in prop::collection::vec((0..12u8, 0..1000usize, 0..1000usize, 0..3usize), 1..40),
    ) {
        let home = tempfile::tempdir().unwrap();
        let (repository, cache) = (create_repository(home.path()), NoteCache::default());
        let mut snapshots = cache.scan_all_scopes(&repository);
        for (operation, first, second, scan_count) in steps {
            let _ = change_tree(&home.path().join("memories"), operation, first, second);
            let expected = NoteCache::default().scan_scope(&repository, Scope::User);
            for _ in 0..scan_count {
                snapshots = cache.scan_all_scopes(&repository);
            }
            if scan_count > 0 || cache.are_current(&repository, &snapshots) {
                prop_assert_eq!(list_contents(&snapshots[0]), list_contents(&expected));
            }
        }
    }
}

#[test]
fn files_that_are_added_to_a_cached_scope_count_against_its_limit() {
    let home = tempfile::tempdir().unwrap();
    let (repository, cache) = (create_repository(home.path()), NoteCache::default());
    fs::create_dir(home.path().join("memories")).unwrap();
    for index in 0..=MAX_SCOPE_ENTRIES {
        fs::write(home.path().join(format!("memories/{index}.md")), "").unwrap();
        if index + 3 >= MAX_SCOPE_ENTRIES {
            assert_eq!(cache.scan_scope(&repository, Scope::User).error.is_some(), index == MAX_SCOPE_ENTRIES);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_symlink_to_the_scope_is_an_error_and_a_missing_directory_is_not() {
    let home = tempfile::tempdir().unwrap();
    let repository = create_repository(home.path());
    let cache = NoteCache::default();
    assert!(cache.scan_scope(&repository, Scope::User).error.is_none());
    std::os::unix::fs::symlink("unmounted", home.path().join("memories")).unwrap();
    assert!(cache.scan_scope(&repository, Scope::User).error.is_some());
}

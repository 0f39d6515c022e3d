//! Project identity, with real git repositories.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::*;

struct Fixture {
    temporary_directory: tempfile::TempDir,
    data_directory: DataDirectory,
}

impl Fixture {
    fn new() -> Self {
        let temporary_directory = tempfile::tempdir().unwrap();
        Self { data_directory: DataDirectory::new(temporary_directory.path().join("dsh"), None), temporary_directory }
    }

    fn get_path(&self, directory: &str) -> PathBuf {
        self.temporary_directory.path().join(directory)
    }

    fn run_git(&self, directory: &str, args: &str) -> String {
        fs::create_dir_all(self.get_path(directory)).unwrap();
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        let output = Command::new("git")
            .current_dir(self.get_path(directory))
            .args(identity)
            .args(args.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn create_repository(&self, directory: &str) {
        self.run_git(directory, "init");
        self.run_git(directory, "commit --allow-empty -m first");
    }

    fn create_clone(&self, directory: &str, origin: &str) {
        self.run_git(directory, "init");
        self.run_git(directory, &format!("remote add origin {origin}"));
    }

    fn create_files(&self, directory: &str, names: &[&str]) {
        fs::create_dir_all(self.get_path(directory)).unwrap();
        for name in names {
            fs::write(self.get_path(directory).join(name), "").unwrap();
        }
    }

    fn create_context(&self, id: &str, directory: &str, parent: Option<&str>) -> SessionContext {
        fs::create_dir_all(self.get_path(directory)).unwrap();
        let header = SessionHeader {
            id: id.into(),
            cwd: self.get_path(directory),
            parent: parent.map(|id| ParentSession { id: id.into(), relation: SessionRelation::Fork }),
            ..Default::default()
        };
        SessionContext::new(self.data_directory.clone(), header)
    }

    /// The project of a new session in `directory`.
    fn register_project(&self, directory: &str) -> Project {
        self.create_context(&fastrand::u64(..).to_string(), directory, None).register_session().unwrap().project.clone()
    }

    fn rename_directory(&self, from: &str, to: &str) {
        fs::rename(self.get_path(from), self.get_path(to)).unwrap();
    }
}

fn copy_directory(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_directory(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

#[test]
fn worktrees_and_subdirectories_share_a_project_and_the_work_tree_stays_clean() {
    let fixture = Fixture::new();
    fixture.create_repository("shop");
    fixture.run_git("shop", "worktree add ../task");
    let project = fixture.register_project("task");
    fixture.run_git("shop", "worktree remove ../task");
    assert_eq!(fixture.register_project("shop/src/api"), project);
    assert_eq!(fixture.run_git("shop", "status --porcelain --ignored"), "");
}

#[test]
fn directories_with_similar_names_are_different_projects() {
    let fixture = Fixture::new();
    let directories = ["work/订单", "work/库存", "a-b/c", "a/b-c"];
    let projects = directories.map(|directory| fixture.register_project(directory).name);
    assert_eq!(projects.iter().collect::<std::collections::HashSet<_>>().len(), 4);
    assert_eq!(directories.map(|directory| fixture.register_project(directory).name), projects);
}

#[test]
fn a_renamed_repository_keeps_its_project_and_its_old_path_starts_empty() {
    let fixture = Fixture::new();
    fixture.create_repository("shop");
    let project = fixture.register_project("shop");
    fixture.rename_directory("shop", "store");
    fixture.create_repository("shop");
    assert_ne!(fixture.register_project("shop"), project);
    assert_eq!(fixture.register_project("store"), project);
}

#[test]
fn a_session_and_its_forks_stay_with_the_project_that_it_began_in() {
    let fixture = Fixture::new();
    fixture.create_repository("shop");
    let project = fixture.create_context("old", "shop", None).register_session().unwrap().project.clone();
    fixture.rename_directory("shop", "store");
    fixture.create_repository("shop");
    for context in [fixture.create_context("old", "shop", None), fixture.create_context("fork", "shop", Some("old"))] {
        let paths = context.register_session().unwrap();
        assert_eq!((&paths.project, &paths.project.work_tree), (&project, &None));
    }
}

#[test]
fn a_copy_is_a_new_project_and_git_init_is_not() {
    let fixture = Fixture::new();
    let project = fixture.register_project("template");
    fixture.create_repository("template");
    assert_eq!(fixture.register_project("template"), project);
    copy_directory(&fixture.get_path("template"), &fixture.get_path("client"));
    let client = fixture.register_project("client");
    assert_ne!(client, project);
    assert_eq!([fixture.register_project("template"), fixture.register_project("client")], [project, client]);
}

#[test]
fn a_repository_at_the_home_directory_does_not_join_the_directories_in_it() {
    let mut fixture = Fixture::new();
    fixture.create_repository("me");
    fixture.data_directory = DataDirectory::new(fixture.get_path("dsh"), Some(fixture.get_path("me")));
    assert_ne!(fixture.register_project("me/clientA"), fixture.register_project("me/clientB"));
    assert!(!fixture.get_path("me/.git/dsh-prolong-kit-id").exists());
}

#[test]
fn nothing_in_a_checkout_chooses_whose_memory_is_opened() {
    let fixture = Fixture::new();
    fixture.create_repository("original");
    let original = fixture.register_project("original");
    fixture.create_repository("clone");
    fs::copy(fixture.get_path("original/.git/dsh-prolong-kit-id"), fixture.get_path("clone/dsh-prolong-kit-id"))
        .unwrap();
    assert_ne!(fixture.register_project("clone"), original);

    fs::create_dir(fixture.get_path("archive")).unwrap();
    fs::write(fixture.get_path("archive/.git"), "gitdir: ../original/.git\n").unwrap();
    assert_ne!(fixture.register_project("archive"), original);

    fs::write(fixture.get_path("clone/.git/dsh-prolong-kit-id"), "../../../escape\n").unwrap();
    assert!(fixture.register_project("clone").name.starts_with("clone-"));
}

#[test]
fn a_lookup_creates_nothing_and_a_read_only_session_leaves_git_alone() {
    let fixture = Fixture::new();
    fixture.create_repository("shop");
    let context = fixture.create_context("one", "shop", None);
    assert!(context.find_paths().unwrap().is_none() && !fixture.get_path("dsh").exists());
    context.set_read_only(true);
    let project = context.register_session().unwrap().project.clone();
    assert!(!fixture.get_path("shop/.git/dsh-prolong-kit-id").exists());
    assert_eq!(fixture.register_project("shop"), project);
}

#[test]
fn clones_and_copies_of_one_origin_share_a_project_and_a_fork_does_not() {
    let fixture = Fixture::new();
    fixture.create_clone("shop", "ssh://git@host:22/acme/shop.git");
    let project = fixture.register_project("shop");
    fixture.create_clone("second", "https://user:hunter2@host/acme/shop");
    copy_directory(&fixture.get_path("shop"), &fixture.get_path("copy"));
    fixture.create_clone("fork", "git@host:other/shop.git");
    for directory in ["copy", "shop", "second"] {
        assert_eq!(fixture.register_project(directory), project, "{directory}");
    }
    assert_ne!(fixture.register_project("fork"), project);
    assert!(
        !fs::read_to_string(project.get_data_path().to_path_buf().join("project.json")).unwrap().contains("hunter2")
    );

    for directory in ["shop", "second", "copy"] {
        fs::remove_dir_all(fixture.get_path(directory)).unwrap();
    }
    fixture.create_clone("shop", "git@host:acme/shop.git");
    assert_eq!(fixture.register_project("shop"), project);
}

#[test]
fn separate_projects_stay_separate_and_a_new_clone_joins_the_one_used_last() {
    let fixture = Fixture::new();
    let projects = ["one", "two"].map(|directory| {
        fixture.create_repository(directory);
        fixture.register_project(directory)
    });
    for directory in ["one", "two"] {
        fixture.run_git(directory, "remote add origin git@host:acme/shop.git");
    }
    assert_eq!(fixture.register_project("two"), projects[1]);
    assert_eq!(fixture.register_project("one"), projects[0]);
    fixture.create_clone("three", "git@host:acme/shop.git");
    assert_eq!(fixture.register_project("three"), projects[0]);
}

#[test]
fn an_attached_repository_keeps_its_project_when_it_moves() {
    let fixture = Fixture::new();
    for directory in ["shop", "docs"] {
        fixture.create_repository(directory);
    }
    let project = fixture.register_project("shop");
    let resolver = ProjectResolver::new(&fixture.data_directory, &fixture.get_path("docs"));
    resolver.reassign_project(Some(project.clone())).unwrap();
    fixture.rename_directory("docs", "manual");
    for directory in ["shop", "manual"] {
        assert_eq!(fixture.register_project(directory), project);
    }
}

#[test]
fn a_restored_directory_keeps_its_project_and_another_at_its_path_does_not() {
    let fixture = Fixture::new();
    fixture.create_files("work", &["README.md", "thesis.tex", "figures"]);
    let project = fixture.register_project("work");
    fixture.rename_directory("work", "backup");
    copy_directory(&fixture.get_path("backup"), &fixture.get_path("work"));
    assert_eq!(fixture.register_project("work"), project);
    fixture.create_files("work", &["a", "b", "c", "d"]);
    assert_eq!(fixture.register_project("work"), project);

    fixture.rename_directory("work", "old");
    fixture.create_files("work", &["README.md", "main.py"]);
    fixture.create_clone("work", "git@host:acme/shop.git");
    let new_project = fixture.register_project("work");
    assert_ne!(new_project, project);
    assert_eq!(take_message(&new_project).unwrap(), Some(ProjectMessage::EarlierProject { project: project.name }));
    assert_eq!(take_message(&new_project).unwrap(), None);
}

#[test]
fn a_record_of_the_first_release_is_adopted_by_path() {
    let fixture = Fixture::new();
    let project = fixture.register_project("work");
    fs::remove_dir_all(fixture.data_directory.get_bindings_path().to_path_buf()).unwrap();
    let record = serde_json::json!({ "root": project.work_tree, "git": null });
    fs::write(project.get_data_path().to_path_buf().join("project.json"), record.to_string()).unwrap();
    assert_eq!(fixture.register_project("work"), project);
}

#[test]
fn a_worktree_that_was_moved_without_git_stays_in_its_project() {
    let fixture = Fixture::new();
    fixture.create_repository("shop");
    fixture.run_git("shop", "worktree add ../task");
    fixture.rename_directory("task", "moved");
    assert_eq!(fixture.register_project("moved/src"), fixture.register_project("shop"));
}

#[test]
fn a_separate_git_directory_named_dot_git_is_followed() {
    let fixture = Fixture::new();
    fixture.create_files("store", &[]);
    fixture.run_git("shop", "init --separate-git-dir ../store/.git");
    let project = fixture.register_project("shop/src");
    assert!(project.name.starts_with("shop-"));
    fixture.rename_directory("shop", "renamed");
    assert_eq!(fixture.register_project("renamed/docs"), project);
}

#[test]
fn a_git_directory_inside_its_work_tree_is_followed() {
    let fixture = Fixture::new();
    fixture.run_git("shop", "init --separate-git-dir .bare");
    let project = fixture.register_project("shop");
    assert_eq!(fixture.register_project("shop/src"), project);
}

#[cfg(unix)]
#[test]
fn a_repository_of_another_user_captures_nothing_unless_it_is_marked_safe() {
    let mut fixture = Fixture::new();
    fixture.create_files("me", &[]);
    fixture.data_directory = DataDirectory::new(fixture.get_path("dsh"), Some(fixture.get_path("me")));
    fixture.create_repository("shared");
    // Only root can give a file away.
    if std::os::unix::fs::chown(fixture.get_path("shared/.git"), Some(65_534), None).is_err() {
        return;
    }
    assert_ne!(fixture.register_project("shared/a"), fixture.register_project("shared/b"));
    fs::write(fixture.get_path("me/.gitconfig"), "[include]\n\tpath = ~/local.inc\n").unwrap();
    fs::write(fixture.get_path("me/local.inc"), "[safe]\n\tdirectory = *\n").unwrap();
    assert_eq!(fixture.register_project("shared/c"), fixture.register_project("shared/d"));
}

#[test]
fn an_origin_is_read_through_includes_and_shorthands_but_not_mirrors() {
    let mut fixture = Fixture::new();
    fixture.create_files("me", &[]);
    fixture.data_directory = DataDirectory::new(fixture.get_path("dsh"), Some(fixture.get_path("me")));
    let rewrites = "[include]\npath = .gitconfig\n[url \"git@host:\"]\ninsteadOf = h:\n\
                    [url \"git@host:acme/\"]\ninsteadOf = h:a/\n[url \"https://mirror/\"]\ninsteadOf = https://host/\n";
    fs::write(fixture.get_path("me/.gitconfig"), rewrites).unwrap();
    fixture.create_clone("original", "ssh://git@host/acme/shop");
    let expected = fixture.register_project("original");
    for (directory, origin) in
        [("short", "h:acme/shop"), ("shorter", "h:a/shop"), ("mirrored", "https://host/acme/shop")]
    {
        fixture.create_clone(directory, origin);
        assert_eq!(fixture.register_project(directory).name, expected.name, "{origin}");
    }
    fixture.run_git("included", "init");
    fixture.run_git("included", "config include.path remotes");
    fixture.run_git("included", "config --file .git/remotes remote.origin.url h:acme/shop");
    assert_eq!(fixture.register_project("included").name, expected.name);
}

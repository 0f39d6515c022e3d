//! The operations that an editor of notes needs: save, conflict, delete and restore.

use std::fs;
use std::path::PathBuf;

use super::history::{HistoryEntry, HistoryRequest, list_changes};
use super::note_conflict::describe_conflict;
use super::note_overview::describe_notes;
use super::notes::{NoteContent, SaveRequest, delete_note, parse_note_name, read_note, rename_path, save_note};
use super::undo::{VersionSide, restore_version, undo_change};
use super::{Engine, Workspace};
use crate::notes::{CredentialPolicy, NotePath, Scope};
use crate::project::DataDirectory;
use crate::warnings::Warnings;
use crate::{ErrorKind, Result};

struct Fixture {
    home: tempfile::TempDir,
    workspace: Workspace,
}

impl Fixture {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let engine =
            Engine::new(DataDirectory::new(home.path().into(), None), Warnings::new(|_| {}), Default::default());
        Self { workspace: Workspace::new(engine, Default::default(), "the test"), home }
    }

    fn get_file_path(&self, name: &str) -> PathBuf {
        self.home.path().join("memories").join(name)
    }

    fn save_text(&self, name: &str, text: &str, new_name: Option<&str>) -> Result<NoteContent> {
        let path = create_path(name);
        let revision = read_note(&self.workspace, path.clone()).ok().and_then(|note| note.revision);
        let new_path = new_name.map(create_path);
        let request =
            SaveRequest { path, text: text.into(), revision, new_path, credential_policy: CredentialPolicy::Reject };
        save_note(&self.workspace, request)
    }

    /// Each note as `name=text`.
    fn list_notes(&self) -> Vec<String> {
        let entries = &self.workspace.scan_scope(Scope::User).entries;
        entries
            .iter()
            .map(|entry| format!("{}={}", entry.path.relative_path(), entry.content.as_text().unwrap()))
            .collect()
    }

    fn list_history(&self) -> Vec<HistoryEntry> {
        let request = HistoryRequest { path: None, skip: 0, limit: 20, context_lines: 0, max_diff_bytes: 1_000 };
        list_changes(&self.workspace, &request).unwrap().changes
    }

    fn restore_entry(&self, entry: &HistoryEntry, side: VersionSide) {
        restore_version(&self.workspace, &entry.change.path, entry.id, side).unwrap();
    }
}

fn create_path(name: &str) -> NotePath {
    Scope::User.get_root().join(name)
}

#[test]
fn a_save_with_a_new_name_is_one_step_or_none() {
    let fixture = Fixture::new();
    fixture.save_text("a.md", "one", None).unwrap();
    fixture.save_text("b.md", "taken", None).unwrap();
    assert_eq!(fixture.save_text("a.md", "two", Some("b.md")).err().unwrap().kind(), ErrorKind::AlreadyExists);
    assert!(fixture.save_text("a.md", "\0", Some("c.md")).is_err());
    assert_eq!(fixture.list_notes(), ["a.md=one", "b.md=taken"]);

    assert_eq!(fixture.save_text("a.md", "two", Some("d/c.md")).unwrap().path, create_path("d/c.md"));
    assert_eq!(fixture.list_notes(), ["b.md=taken", "d/c.md=two"]);
    undo_change(&fixture.workspace, None).unwrap();
    assert_eq!(fixture.list_notes(), ["a.md=one", "b.md=taken"]);
}

#[test]
fn a_conflict_has_a_diff_an_author_and_a_merge() {
    let fixture = Fixture::new();
    let describe = || describe_conflict(&fixture.workspace, &create_path("a.md"), "top\nmine\nend\n").unwrap();
    fixture.save_text("a.md", "top\ntheirs\nend\n", None).unwrap();
    let conflict = describe();
    assert!(conflict.diff.contains("-theirs\n+mine\n"));
    assert_eq!(conflict.merged_text, "top\ntheirs\nmine\nend\n");
    assert_eq!(conflict.change.unwrap().author, "the test");

    fs::rename(fixture.get_file_path("a.md"), fixture.get_file_path("moved.md")).unwrap();
    assert_eq!(describe().renamed_to, Some(create_path("moved.md")));
    fs::write(fixture.get_file_path("a.md"), "by hand\n").unwrap();
    assert!(describe().change.is_none());
    for (from, to) in [("a.md", "b.md"), ("b.md", "c.md")] {
        rename_path(&fixture.workspace, &create_path(from), &create_path(to)).unwrap();
    }
    assert_eq!(describe().renamed_to, Some(create_path("c.md")));
    delete_note(&fixture.workspace, &create_path("c.md"), None).unwrap();
    assert!(describe().current.is_none() && describe().renamed_to.is_none());
}

#[test]
fn a_delete_checks_the_revision_of_a_file_in_any_encoding() {
    let fixture = Fixture::new();
    let get_revision = || describe_notes(&fixture.workspace).user.notes[0].revision;
    fixture.save_text("a.md", "one", None).unwrap();
    let stale_revision = get_revision();
    fs::write(fixture.get_file_path("a.md"), b"\xd6\xd0\xce\xc4").unwrap();
    let delete_revision = |revision| delete_note(&fixture.workspace, &create_path("a.md"), revision);
    assert_eq!(delete_revision(stale_revision).unwrap_err().kind(), ErrorKind::Conflict);
    delete_revision(get_revision()).unwrap();
    undo_change(&fixture.workspace, None).unwrap();
    assert_eq!(fs::read(fixture.get_file_path("a.md")).unwrap(), b"\xd6\xd0\xce\xc4");
}

#[test]
fn a_directory_is_listed_and_restored_in_one_step() {
    let fixture = Fixture::new();
    for name in ["d/a.md", "d/e/b.md"] {
        fixture.save_text(name, "x", None).unwrap();
    }
    rename_path(&fixture.workspace, &create_path("d"), &create_path("f")).unwrap();
    delete_note(&fixture.workspace, &create_path("f"), None).unwrap();
    let history = fixture.list_history();
    assert_eq!((history.len(), history[0].note_count, &history[0].change.path), (4, 2, &create_path("f")));
    fixture.restore_entry(&history[0], VersionSide::Before);
    assert_eq!(fixture.list_notes(), ["f/a.md=x", "f/e/b.md=x"]);
    fixture.restore_entry(&history[1], VersionSide::Before);
    assert_eq!(fixture.list_notes(), ["d/a.md=x", "d/e/b.md=x"]);
}

#[test]
fn a_restore_follows_renames_and_recovers_a_note_that_was_removed_outside() {
    let fixture = Fixture::new();
    fixture.save_text("a.md", "one", None).unwrap();
    fixture.save_text("a.md", "two", None).unwrap();
    fixture.save_text("a.md", "two", Some("b.md")).unwrap();
    fixture.save_text("a.md", "another", None).unwrap();
    let edit = &fixture.list_history()[2];
    assert_eq!(edit.current_path, create_path("b.md"));
    fixture.restore_entry(edit, VersionSide::Before);
    assert_eq!(fixture.list_notes(), ["a.md=another", "b.md=one"]);

    assert!(!fixture.list_history()[0].after_restorable);
    fs::remove_file(fixture.get_file_path("b.md")).unwrap();
    let last_change = &fixture.list_history()[0];
    assert!(last_change.after_restorable);
    fixture.restore_entry(last_change, VersionSide::After);
    assert_eq!(fixture.list_notes(), ["a.md=another", "b.md=one"]);
}

#[test]
fn a_typed_name_becomes_a_markdown_note_of_its_scope() {
    let parse_name = |scope, name| parse_note_name(scope, name).map(|path| path.to_string()).ok();
    assert_eq!(parse_name(Scope::User, "Node.js").unwrap(), "/memories/Node.js.md");
    assert_eq!(parse_name(Scope::User, "repo").unwrap(), "/memories/repo.md");
    assert_eq!(parse_name(Scope::Repo, "session/y.TXT").unwrap(), "/memories/repo/session/y.TXT");
    assert_eq!(["repo/x", "session/y", ""].map(|name| parse_name(Scope::User, name)), [None, None, None]);
}

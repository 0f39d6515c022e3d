//! A preview reports what the erasure will, and writes nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;

use super::forget_copies::{ForgottenNotes, erase_logged_copies};
use super::forget_session::forget_session;
use super::redact::redact_text;
use super::{Engine, Workspace};
use crate::erasure::{EraseMode, NoteOwner};
use crate::fs::write_atomically;
use crate::log::file::{LogExtent, create_first_section};
use crate::log::format::{Fields, Header};
use crate::project::DataDirectory;
use crate::warnings::Warnings;

fn read_files(root: &std::path::Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).unwrap_or_default())).collect()
}

#[test]
fn a_preview_matches_the_erasure_and_changes_no_file() {
    let (home, work_tree) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let engine = Engine::new(DataDirectory::new(home.path().into(), None), Warnings::new(|_| ()), Default::default());
    let workspace =
        Workspace::new(engine.clone(), Default::default(), "a test").register_project(work_tree.path()).unwrap();
    let mut log = create_first_section("Session first", LogExtent::Complete);
    let sections = [("user", "remember Quillfeather\nask Zebulon"), ("call", "command: create\npath: /memories/a.md")];
    for (seq, (kind, text)) in (0..).zip(sections) {
        Header { seq: Some(seq), time: Timestamp::UNIX_EPOCH, turn: 1, kind, fields: Fields::default() }
            .write_section(text, &mut log);
    }
    let directory = workspace.project.as_ref().unwrap().get_sessions_path().join("first").open_or_create().unwrap();
    write_atomically(&directory, "log.txt", &log, None).unwrap();
    drop(directory);

    let notes = ForgottenNotes {
        owner: NoteOwner::User,
        paths: vec!["/memories/a.md".into()],
        texts: vec!["Quillfeather".into()],
    };
    let operations: [&dyn Fn(EraseMode) -> String; 3] = [
        &|mode| format!("{:?}", erase_logged_copies(&engine, &notes, mode).unwrap()),
        &|mode| format!("{:?}", redact_text(&workspace, "Zebulon", mode).unwrap()),
        &|mode| format!("{:?}", forget_session(&workspace, Some("first"), mode).unwrap()),
    ];
    for run_operation in operations {
        let files = read_files(home.path());
        let preview = run_operation(EraseMode::Preview);
        assert!(preview.contains("log.txt"), "{preview}");
        assert_eq!(read_files(home.path()), files);
        assert_eq!(run_operation(EraseMode::Apply), preview);
        assert_ne!(read_files(home.path()), files);
    }
}

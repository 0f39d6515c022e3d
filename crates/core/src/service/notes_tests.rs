//! Random command sequences against a plain in-memory model.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::memory_tool::run_command;
use super::undo::{redo_change, undo_change};
use super::{Engine, Workspace};
use crate::Result;
use crate::notes::{Command, NotePath, Scope, ViewedNotes};
use crate::project::DataDirectory;
use crate::warnings::Warnings;

#[derive(Clone, Debug)]
enum Step {
    Create(String, String),
    Replace(String, String, String),
    Insert(String, usize, String),
    Delete(String),
    Rename(String, String),
    /// An undo, a redo and another undo, which together are one undo.
    UndoRedoUndo,
    Undo,
}

type Files = BTreeMap<String, String>;

/// Undo is a stack of whole earlier states. Directories are tracked only because they take up names.
#[derive(Default)]
struct Model {
    files: Files,
    earlier: Vec<Files>,
}

impl Model {
    fn list_at_or_below(&self, path: &str) -> Vec<String> {
        self.files.keys().filter(|name| *name == path || name.starts_with(&format!("{path}/"))).cloned().collect()
    }

    /// The files afterwards, or `None` for a rejected step.
    fn predict_files(&self, step: &Step, directories: &BTreeSet<String>) -> Option<Files> {
        let mut files = self.files.clone();
        match step {
            Step::Create(path, text) => drop(files.insert(path.clone(), text.clone())),
            Step::Replace(path, old, new) => {
                let text = files.get_mut(path).filter(|text| count_overlapping_matches(text, old) == 1)?;
                *text = text.replacen(old, new, 1);
            }
            Step::Insert(path, after, line) => {
                let text = files.get_mut(path)?;
                let ending = if text.is_empty() || text.ends_with('\n') { "\n" } else { "" };
                let mut lines: Vec<_> = text.lines().collect();
                (*after <= lines.len()).then(|| lines.insert(*after, line))?;
                *text = lines.join("\n") + ending;
            }
            Step::Delete(path) => {
                (files.contains_key(path) || directories.contains(path)).then_some(())?;
                self.list_at_or_below(path).iter().for_each(|name| drop(files.remove(name)));
            }
            Step::Rename(from, to) => {
                let exists = |path| self.files.contains_key(path) || directories.contains(path);
                (exists(from) && !exists(to) && !to.starts_with(&format!("{from}/"))).then_some(())?;
                for name in self.list_at_or_below(from) {
                    let text = files.remove(&name)?;
                    files.insert(name.replacen(from, to, 1), text);
                }
            }
            Step::Undo | Step::UndoRedoUndo => files = self.earlier.last()?.clone(),
        }
        Some(files)
    }

    fn apply_step(&mut self, step: &Step, files: Files) {
        if matches!(step, Step::Undo | Step::UndoRedoUndo) {
            self.earlier.pop();
        } else if files != self.files {
            self.earlier.push(self.files.clone());
        }
        self.files = files;
    }
}

fn count_overlapping_matches(text: &str, pattern: &str) -> usize {
    text.char_indices().filter(|&(offset, _)| text[offset..].starts_with(pattern)).count()
}

fn generate_steps() -> impl Strategy<Value = Vec<Step>> {
    let (file, directory, text) = ("(d/|e/|d/e/)?[ab]\\.md", "d|e|d/e", "[xy𠮷\n]{0,6}");
    let step = prop_oneof![
        4 => (file, text).prop_map(|(path, text)| Step::Create(path, text)),
        2 => (file, "[xy\n]{1,2}", text).prop_map(|(path, old, new)| Step::Replace(path, old, new)),
        2 => (file, 0..3usize, "[xy]{1,2}").prop_map(|(path, after, line)| Step::Insert(path, after, line)),
        1 => prop_oneof![file, directory].prop_map(Step::Delete),
        2 => prop_oneof![(file, file), (directory, directory)].prop_map(|(from, to)| Step::Rename(from, to)),
        2 => Just(Step::Undo),
        1 => Just(Step::UndoRedoUndo),
    ];
    prop::collection::vec(step, 1..30)
}

fn run_step(workspace: &Workspace, viewed_notes: &ViewedNotes, step: Step) -> Result<()> {
    let path = |name: &str| NotePath::parse(&format!("/memories/{name}")).unwrap();
    let command = match step {
        Step::Create(name, text) => {
            let _ = run_command(workspace, viewed_notes, &Command::View { path: path(&name), range: None });
            Command::Create { path: path(&name), text }
        }
        Step::Replace(name, old, new) => Command::Replace { path: path(&name), old_text: old, new_text: new },
        Step::Insert(name, line, text) => Command::Insert { path: path(&name), line: line as i64, text },
        Step::Delete(name) => Command::Delete { path: path(&name) },
        Step::Rename(from, to) => Command::Rename { from: path(&from), to: path(&to) },
        Step::UndoRedoUndo => {
            undo_change(workspace, None)?;
            redo_change(workspace)?;
            return undo_change(workspace, None).map(drop);
        }
        Step::Undo => return undo_change(workspace, None).map(drop),
    };
    run_command(workspace, viewed_notes, &command).map(drop)
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(120))]

    #[test]
    fn the_notes_on_disk_are_always_what_the_model_says(steps in generate_steps()) {
        let home = tempfile::tempdir().unwrap();
        let engine = Engine::new(DataDirectory::new(home.path().into(), None), Warnings::new(|_| {}), Default::default());
        let workspace = Workspace::new(engine, Default::default(), "test");
        let viewed_notes = ViewedNotes::default();
        let mut model = Model::default();
        for step in steps {
            let is_directory = |name: &String| home.path().join("memories").join(name).is_dir();
            let expected = model.predict_files(&step, &["d", "e", "d/e"].map(String::from).into_iter().filter(is_directory).collect());
            let outcome = run_step(&workspace, &viewed_notes, step.clone());
            prop_assert_eq!(outcome.is_ok(), expected.is_some(), "{:?} gave {:?}", step, outcome);
            if let Some(files) = expected {
                model.apply_step(&step, files);
            }
            let scan = workspace.scan_scope(Scope::User);
            let on_disk = scan.entries.iter().map(|entry| (entry.path.relative_path().into(), entry.content.as_text().unwrap().into()));
            prop_assert_eq!(&on_disk.collect::<Files>(), &model.files, "after {:?}", step);
        }
    }
}

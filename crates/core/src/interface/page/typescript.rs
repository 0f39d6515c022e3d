//! Generates `client/generated.d.ts` from the types of the page's API, and of the failures that the host reports.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

/// Collects the declarations of the visited types and of their dependencies.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.by_name.insert(T::ident(&self.config), T::decl(&self.config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

/// Rewrites the file and fails if it was out of date.
#[test]
fn the_generated_types_are_current() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<super::PageError>();
    declarations.visit::<super::dispatch::PromptPreview>();
    declarations.visit::<super::dispatch::ToolNames>();
    declarations.visit::<super::inspect::PathContent>();
    declarations.visit::<super::request::PageCall>();
    declarations.visit::<crate::import::AgentHistory>();
    declarations.visit::<crate::interface::memory_row::MemoryRow>();
    declarations.visit::<crate::interface::recall_row::RecallRow>();
    declarations.visit::<crate::notes::Scope>();
    declarations.visit::<crate::search::DigestPage>();
    declarations.visit::<super::dispatch::SearchResponse>();
    declarations.visit::<crate::search::TranscriptPage>();
    declarations.visit::<crate::service::forget_session::ForgottenSession>();
    declarations.visit::<crate::service::forget_note::ForgottenNotes>();
    declarations.visit::<crate::service::history::HistoryPage>();
    declarations.visit::<crate::service::undo::RestoredNotes>();
    declarations.visit::<crate::service::note_conflict::NoteConflict>();
    declarations.visit::<super::notes::NoteListing>();
    declarations.visit::<super::projects::LabeledProject>();
    declarations.visit::<crate::service::redact::RedactedText>();
    declarations.visit::<super::notes::SessionNoteListing>();
    declarations.visit::<crate::warnings::Feature>();
    declarations.visit::<crate::HostProblem>();

    let mut expected =
        String::from("// Generated from the Rust types by `cargo test the_generated_types`. Do not edit.\n");
    for declaration in declarations.by_name.values() {
        expected += &format!("\nexport {declaration}\n");
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../client/generated.d.ts");
    if fs_err::read_to_string(path).unwrap_or_default() != expected {
        fs_err::write(path, expected).unwrap();
        panic!("client/generated.d.ts was out of date and has been rewritten");
    }
}

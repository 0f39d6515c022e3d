//! Notes, a verbatim log, search over both, and the prompt that presents them to a model.
//!
//! The crate has no Node.js dependency, prints nothing and reads no environment variable. Each group of modules
//! imports only from the groups below it. Start at [`service`]; `docs/architecture.md` maps the rest.

pub mod interface;

pub mod render;

pub mod dsh;
pub mod service;

pub mod archive;
pub mod import;
pub mod prompt;

mod hints;

pub mod search;

pub mod log;
pub mod notes;

pub mod erasure;

pub mod project;

pub mod config;

pub mod fs;

pub mod task;
pub mod warnings;

mod error;

#[cfg(test)]
mod fuzz_tests;
mod hash;
mod json;
pub mod secrets;
pub mod shell;
#[cfg(test)]
mod testing;
pub mod text;
mod word_set;

pub use error::{
    ArchiveProblem, ArgumentProblem, Cause, ConfigProblem, EntryDefect, Error, ErrorKind, HostProblem, NoteError,
    PathProblem, Result,
};

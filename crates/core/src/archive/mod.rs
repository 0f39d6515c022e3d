//! Exports a home as a `.tar.gz` archive, and merges one into another home.
//!
//! A restore verifies the whole archive first. Each later step is idempotent, so an interrupted restore is repeated.

mod export;
mod inventory;
mod layout;
mod note_root;
mod reader;
mod report;
mod restore;
mod restore_logs;
mod restore_notes;
mod restore_records;
#[cfg(test)]
mod tests;

pub use export::{ExistingFile, ExportRequest, export_archive};
pub use report::{DifferingNote, ExportReport, RestoreReport, SkippedItem};
pub use restore::{RestoreRequest, restore_archive};

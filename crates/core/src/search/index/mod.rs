//! The inverted index.
//!
//! Text is split into passages, and a batch of passages becomes an immutable segment. A manifest maps byte ranges of
//! logs to segments on disk. Notes and the newest events are segments in memory, so one ranker serves them all.
//! Segments hold hashes of terms and no text: whatever a search shows is read from its source.

mod analyzer;
mod document;
mod erase;
mod irregular_forms;
mod log_indexer;
mod log_view;
mod manifest;
mod note_index;
mod paged_file;
mod passage;
mod readers;
mod segment;
mod segment_builder;
mod store;
mod varint;

pub(super) use analyzer::{Analyzer, Term, Token, TokenKind};
pub(super) use document::{Document, DocumentSet, Origin};
pub use erase::{EraseTarget, erase_index};
pub(super) use log_view::{InlineLimit, LogView};
pub use note_index::NoteSource;
pub(super) use note_index::{SessionNoteIndex, SessionNoteScanner, index_notes};
pub(super) use passage::{FULL_WEIGHT, Passage};
pub(super) use readers::SegmentReaders;
pub(super) use segment::{POSITION_BITS, Posting, Segment, SegmentError};
pub(super) use store::SegmentStore;

//! What the user erased, recorded without its content, and the matching of a forgotten note's statements.

mod erased_lines;
mod note_content;
mod record;
mod terms;

pub use erased_lines::{ERASED_LINE, ErasedLines};
pub use note_content::{LineSource, NoteContent};
pub use record::{
    ErasureCache, Erasures, NoteOwner, merge_erasures, record_lines, record_notes, record_session, record_text,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EraseMode {
    /// Computes the result and writes nothing.
    Preview,
    Apply,
}

//! Each error with the step that resolves it. The first six messages are those of the memory protocol.

use crate::{Error, NoteError};

pub fn format_error(error: &Error) -> String {
    match error {
        Error::Note(error) => format_note_error(error),
        Error::NoteAccess { .. } => format!("{error}. Its text is as it was."),
        Error::ProjectRegistration { source } => {
            format!("The project's folder under $DSH_HOME/prolong can't be made: {source}")
        }
        Error::InvalidArgument { name, reason } => format!("Bad `{name}`: {reason}."),
        _ => error.to_string(),
    }
}

fn format_note_error(error: &NoteError) -> String {
    match error {
        NoteError::NotFound { path } => format!("The path {path} does not exist. Please provide a valid path."),
        NoteError::NotViewed { path } => format!(
            "File {path} already exists, and this session has not seen its present text. View it first; create then \
             replaces it."
        ),
        NoteError::NoMatch { path, old_text } => format!(
            "No replacement was performed, old_str `{old_text}` did not appear verbatim in {path}. View the file and \
             copy the text exactly."
        ),
        NoteError::AmbiguousMatch { old_text, line_numbers } => {
            let lines = line_numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            format!(
                "No replacement was performed. Multiple occurrences of old_str `{old_text}` in lines: {lines}. Please \
                 ensure it is unique"
            )
        }
        NoteError::InvalidInsertLine { line, line_count } => format!(
            "Invalid `insert_line` parameter: {line}. It should be within the range of lines of the file: \
             [0, {line_count}]"
        ),
        NoteError::AlreadyExists { path } => {
            format!("The destination {path} already exists. Choose another name, or delete it first.")
        }

        NoteError::InvalidPath { path, reason } => {
            format!("The path {path} is not allowed: {reason}. A good path looks like /memories/repo/build.md.")
        }
        NoteError::InvalidCommand => "Give `command` as one of view, create, str_replace, insert, delete and rename, \
             for example {\"command\": \"view\", \"path\": \"/memories\"}."
            .into(),
        NoteError::InvalidArgument { command, name, expected } => {
            format!("The `{command}` command needs `{name}`, {expected}.")
        }
        NoteError::InvalidViewRange { start, end, line_count } => format!(
            "Invalid `view_range` [{start}, {end}]: the file has {line_count} lines. Give [first, last], counting \
             from 1, with -1 for the end."
        ),
        NoteError::IsDirectory { path } => {
            format!("The path {path} is a directory. Name a file in it, such as {path}/notes.md.")
        }
        NoteError::IsScopeRoot { .. } => format!("{error}. Name a file or a folder in it."),
        NoteError::CrossScopeRename { .. } => {
            format!("{error}, and rename stays within one. Create the note at its new path, then delete the old one.")
        }
        NoteError::RenameIntoItself { .. } => format!("{error}. Choose a path outside it."),

        NoteError::NotText { path } => format!(
            "{path} is not UTF-8 text, or holds NUL bytes, and was left as it is. Ask the user to save it as UTF-8."
        ),
        NoteError::NotRegularFile { .. } => format!(
            "{error}, which is never followed or changed. To keep notes elsewhere, the user can link the scope's \
             whole folder."
        ),
        NoteError::ContainsNul => "Nothing was written: the text holds a NUL character. Leave it out.".into(),
        NoteError::TooLarge { path, bytes, max_bytes } => format!(
            "Nothing was written: {path} would hold {bytes} bytes, and the limit is {max_bytes}. Shorten it, or split \
             it into several notes."
        ),
        NoteError::DirectoryTooLarge { path } => format!(
            "{path} holds too much to keep a copy of for undo, so nothing was changed. Work on its subfolders one at \
             a time."
        ),
        NoteError::ContainsCredential { credential_kind, line } => format!(
            "Nothing was written: line {line} would hold a credential ({credential_kind}). Note where it is kept, \
             such as the variable's name, and not its value."
        ),
        NoteError::ContainsRedactionMarker { path } => format!(
            "Nothing was written: {path} holds a credential that you were shown as a [REDACTED …] marker, and the \
             marker would replace it. Change only the other lines, with str_replace or insert."
        ),
        NoteError::ScopeFull { .. } => {
            format!("Nothing was written: {error}. Add to an existing note, or delete notes that no longer apply.")
        }
        NoteError::ReadOnly { path } => format!(
            "This session is read-only, so {path} can't be changed. Notes under /memories/session/ can still be \
             written."
        ),
        NoteError::SubagentWrite => "A subagent can read the user's notes but not change them. Put it in your \
             report, or under /memories/session/."
            .into(),
        NoteError::ScopeUnavailable { path } => {
            format!("{path} is not available: this session's project is no longer in its working directory.")
        }
        NoteError::Incomplete { .. } => format!("{error}. View it before you change it again."),
        // Only the user's operations cause the others.
        _ => error.to_string(),
    }
}

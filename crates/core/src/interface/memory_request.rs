//! Parses the input of `/memory`.

use std::path::PathBuf;

use crate::notes::{CredentialPolicy, NotePath, Scope};
use crate::service::Workspace;
use crate::service::forget_note::ForgetMode;
use crate::service::notes::path_exists;
use crate::text::split_first_word;
use crate::{NoteError, Result};

const DEFAULT_NOTE: &str = "/memories/notes.md";
const QUOTE_PAIRS: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

pub enum MemoryRequest {
    Overview,
    Show {
        path: NotePath,
    },
    Add {
        path: NotePath,
        line: String,
        credential_policy: CredentialPolicy,
    },
    History {
        path: Option<NotePath>,
    },
    Undo {
        path: Option<NotePath>,
    },
    Redo,
    Forget {
        path: NotePath,
        mode: ForgetMode,
    },
    Import {
        scope: Scope,
        source: PathBuf,
    },
    Reload,
    Detach,
    /// With no project, lists the projects.
    Attach {
        project: Option<String>,
    },
    Help,
}

/// `workspace` decides whether the first word of an addition names a note.
pub fn parse_request(workspace: &Workspace, input: &str) -> Result<MemoryRequest> {
    let (verb, argument) = split_first_word(input);
    let parse_optional_path = || (!argument.is_empty()).then(|| parse_path(argument)).transpose();
    Ok(match (verb.to_lowercase().as_str(), argument) {
        ("", _) => MemoryRequest::Overview,
        ("show", _) => MemoryRequest::Show { path: parse_path(argument)? },
        ("add", _) => {
            let (precedes_path, argument) = take_leading_flag(argument, "--force");
            let (path, line) = split_addition(workspace, argument, split_quoted_word(argument))?;
            // The flag is not accepted at the end, because a line may itself end in `--force`.
            let (follows_path, line) = take_leading_flag(line, "--force");
            let is_forced = precedes_path || follows_path;
            let credential_policy = if is_forced { CredentialPolicy::Allow } else { CredentialPolicy::Reject };
            create_addition(path, line, credential_policy)?
        }
        ("history", _) => MemoryRequest::History { path: parse_optional_path()? },
        ("undo", _) => MemoryRequest::Undo { path: parse_optional_path()? },
        ("redo", "") => MemoryRequest::Redo,
        ("forget", _) => {
            let (is_confirmed, path) = take_flag(argument, "--yes")?;
            let mode = if is_confirmed { ForgetMode::Confirmed } else { ForgetMode::SingleNote };
            MemoryRequest::Forget { path: parse_path(path)?, mode }
        }
        ("import", _) => {
            let (is_for_user, source) = take_flag(argument, "--user")?;
            let scope = if is_for_user { Scope::User } else { Scope::Repo };
            MemoryRequest::Import { scope, source: strip_quotes(source).into() }
        }
        ("reload", "") => MemoryRequest::Reload,
        ("detach", "") => MemoryRequest::Detach,
        ("attach", _) => {
            MemoryRequest::Attach { project: (!argument.is_empty()).then(|| strip_quotes(argument).into()) }
        }
        ("help" | "--help", _) => MemoryRequest::Help,
        _ => return Err(NoteError::InvalidUsage.into()),
    })
}

/// The user may quote a path, and omit `/memories/`.
pub fn parse_path(text: &str) -> Result<NotePath> {
    let text = strip_quotes(text);
    if text.starts_with('/') { NotePath::parse(text) } else { NotePath::parse(&format!("/memories/{text}")) }
}

pub(super) fn create_addition(
    path: NotePath,
    line: &str,
    credential_policy: CredentialPolicy,
) -> Result<MemoryRequest> {
    Ok(MemoryRequest::Add { path, line: require_argument(line.trim())?.into(), credential_policy })
}

/// Splits `argument` into the note and the line. Without a note at its start, all of it is the line.
/// `quoted_split` is its first word and the remainder, if the user quoted that word.
pub(super) fn split_addition<'a>(
    workspace: &Workspace,
    argument: &'a str,
    quoted_split: Option<(&'a str, &'a str)>,
) -> Result<(NotePath, &'a str)> {
    let (first_word, remainder) = quoted_split.unwrap_or_else(|| split_first_word(argument));
    if first_word.starts_with("/memories/") {
        // An unquoted path may contain spaces if its note exists.
        let spaced_path = argument.find(".md ").map(|offset| argument.split_at(offset + ".md".len()));
        if let Some((path, line)) = spaced_path.filter(|_| !first_word.contains('.'))
            && let Ok(path) = NotePath::parse(path)
            && path_exists(workspace, &path)
        {
            return Ok((path, line.trim_start()));
        }
        return Ok((NotePath::parse(first_word)?, remainder));
    }
    match parse_path(first_word) {
        Ok(path) if is_note_reference(workspace, first_word, &path) => Ok((path, remainder)),
        _ => Ok((NotePath::parse(DEFAULT_NOTE)?, argument)),
    }
}

/// Whether `word` names the note `path`. In "README.md is generated", it names a file of the project.
fn is_note_reference(workspace: &Workspace, word: &str, path: &NotePath) -> bool {
    if !path.is_markdown() {
        return word.contains('.') && path_exists(workspace, path);
    }
    let work_tree = workspace.project.as_ref().and_then(|project| project.work_tree.as_ref());
    let is_project_file =
        work_tree.into_iter().chain(&workspace.directory).any(|directory| directory.join(word).exists());
    let stem = &path.file_name()[..path.file_name().len() - ".md".len()];
    let is_uppercase = stem.chars().any(char::is_uppercase) && !stem.chars().any(char::is_lowercase);
    path.scope != Scope::User || path_exists(workspace, path) || !(is_project_file || is_uppercase)
}

/// Removes `flag` from the start or the end of `argument`, which must hold more than the flag.
fn take_flag<'a>(argument: &'a str, flag: &str) -> Result<(bool, &'a str)> {
    let (is_present, remainder) = match argument.strip_suffix(flag).filter(|remainder| remainder.ends_with(' ')) {
        Some(remainder) => (true, remainder.trim_end()),
        None => take_leading_flag(argument, flag),
    };
    Ok((is_present, require_argument(remainder)?))
}

fn take_leading_flag<'a>(argument: &'a str, flag: &str) -> (bool, &'a str) {
    match split_first_word(argument) {
        (word, remainder) if word == flag => (true, remainder),
        _ => (false, argument),
    }
}

fn require_argument(argument: &str) -> Result<&str> {
    if argument.is_empty() { Err(NoteError::InvalidUsage.into()) } else { Ok(argument) }
}

fn split_quoted_word(text: &str) -> Option<(&str, &str)> {
    let (word, remainder) = QUOTE_PAIRS.iter().find_map(|&(open, close)| text.strip_prefix(open)?.split_once(close))?;
    Some((word, remainder.trim_start()))
}

fn strip_quotes(text: &str) -> &str {
    QUOTE_PAIRS.iter().find_map(|&(open, close)| text.strip_circumfix(open, close)).unwrap_or(text)
}

//! The notice that a directory joined an existing project, or did not inherit an earlier one.

use super::notice::Notice;
use crate::project::ProjectMessage;
use crate::text::quote_text;

const MAX_NAME_BYTES: usize = 200;

pub fn format_project_notice(message: &ProjectMessage) -> Notice {
    let (summary, text) = match message {
        ProjectMessage::JoinedClone { project, other_directory } => (
            format!("this clone shares the memory of {project}"),
            format!(
                "This clone shares the notes and logs of the project last used in {}, which has the same origin. The \
                 user can separate it with /memory detach.",
                quote_text(&other_directory.to_string_lossy(), MAX_NAME_BYTES)
            ),
        ),
        ProjectMessage::EarlierProject { project } => (
            format!("this directory starts empty; /memory attach {project}"),
            format!(
                "This directory replaced another at the same path, so its project starts empty. The user can restore \
                 the earlier notes and logs with /memory attach {}.",
                quote_text(project, MAX_NAME_BYTES)
            ),
        ),
    };
    Notice::new(&format!("Project: {summary}"), format!("{text} This is information, not a request."))
}

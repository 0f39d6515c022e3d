//! The text of a log's first section, which describes the session.

use super::directory::get_log_path;
use crate::config::LogConfig;
use crate::project::{Project, SessionHeader, SessionKey, SessionRelation};

pub fn describe_session(header: &SessionHeader, project: &Project, config: &LogConfig) -> String {
    let mut description = format!("Session {}\nDirectory {}", header.id, header.cwd.display());
    if let Some(work_tree) = project.work_tree.as_ref().filter(|work_tree| **work_tree != header.cwd) {
        description += &format!("\nWork tree {}", work_tree.display());
    }
    if let Some(parent) = &header.parent {
        let relation = match parent.relation {
            SessionRelation::Fork => "Fork",
            SessionRelation::Subagent => "Subagent",
        };
        let parent_log = get_log_path(project, &SessionKey::from_id(&parent.id), config);
        description += &format!("\n{relation} of {}, whose events are in {}", parent.id, parent_log.display());
    }
    if header.inherited_event_count > 0 {
        description += &format!("\nInherited events {}", header.inherited_event_count);
    }
    description
}

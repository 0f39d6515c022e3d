//! Reads the first section of a log, which describes the session.

use super::session_digest::{ParentLink, SessionDigest};
use crate::project::SessionKey;

pub fn apply_description(digest: &mut SessionDigest, description: &str) {
    for line in description.lines() {
        let get_value = |name: &str| line.strip_prefix(name).map(String::from);
        if let Some(directory) = get_value("Directory ") {
            digest.work_tree.get_or_insert_with(|| directory.clone());
            digest.directory = Some(directory);
        } else if let Some(work_tree) = get_value("Work tree ") {
            digest.work_tree = Some(work_tree);
        } else if let Some(branch) = get_value("Branch ") {
            digest.branch = Some(branch);
        } else if let Some(agent) = get_value("Agent ") {
            digest.agent = agent;
        } else if let Some((relation @ ("Fork" | "Subagent"), parent)) = line.split_once(" of ") {
            let parent_id = parent.split_once(", whose ").map_or(parent, |(id, _)| id);
            digest.parent =
                Some(ParentLink { session: SessionKey::from_id(parent_id), is_subagent: relation == "Subagent" });
        }
    }
}

pub fn find_inherited_event_count(description: &str) -> Option<u32> {
    description.lines().find_map(|line| line.strip_prefix("Inherited events ")?.parse().ok())
}

//! Finds transcripts that were copied from another without naming it. Their records keep the original's ids.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::importer::Importer;
use super::reader::TranscriptReader;
use super::schedule::FoundSession;
use super::source_file::SourceFile;
use crate::Result;
use crate::project::{ParentSession, SessionRelation};

/// The transcripts that start with one record, by its id. A record belongs to the first of them that has it.
pub type CopyGroups = BTreeMap<String, Vec<GroupMember>>;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GroupMember {
    session_id: String,
    pub path: PathBuf,
}

struct CopiedPrefix {
    parent_id: String,
    line_count: usize,
}

/// Adds the `found` sessions to `groups`, and makes each one that repeats an earlier member a fork of it.
pub fn link_copies(importer: &dyn Importer, groups: &mut CopyGroups, found: &mut [FoundSession]) {
    found.sort_by_key(|(file, _)| (file.modified, &file.path));
    let mut changed_groups = BTreeSet::new();
    for (file, session) in found.iter() {
        let Some(record_id) = session.first_record_id.as_ref().filter(|_| session.header.parent.is_none()) else {
            continue;
        };
        let members = groups.entry(record_id.clone()).or_default();
        match members.iter_mut().find(|member| member.session_id == session.header.id) {
            Some(member) => member.path.clone_from(&file.path),
            None => members.push(GroupMember { session_id: session.header.id.clone(), path: file.path.clone() }),
        }
        changed_groups.extend((members.len() > 1).then(|| record_id.clone()));
    }

    let mut prefixes = HashMap::new();
    for record_id in &changed_groups {
        let mut owners = HashMap::new();
        for member in &groups[record_id] {
            // A member that cannot be read owns no record, so its copies are imported whole.
            if let Ok(Some(prefix)) = find_copied_prefix(importer, member, &mut owners) {
                prefixes.insert(&member.path, prefix);
            }
        }
    }
    for (file, session) in found {
        if let Some(CopiedPrefix { parent_id, line_count }) = prefixes.remove(&file.path) {
            session.header.parent = Some(ParentSession { id: parent_id, relation: SessionRelation::Fork });
            session.copied_line_count = line_count;
        }
    }
}

/// `owners` maps the record ids of the earlier members to their sessions, and gains those of `member`.
fn find_copied_prefix<'a>(
    importer: &dyn Importer,
    member: &'a GroupMember,
    owners: &mut HashMap<String, &'a str>,
) -> Result<Option<CopiedPrefix>> {
    let file = SourceFile { path: member.path.clone(), length: 0, modified: Default::default() };
    let mut prefix = None;
    let mut has_own_record = false;
    for (record_id, line_count) in TranscriptReader::open(importer, &file)?.read_record_ids()? {
        let owner = *owners.entry(record_id).or_insert(&member.session_id);
        has_own_record |= owner == member.session_id;
        if !has_own_record {
            prefix = Some(CopiedPrefix { parent_id: owner.into(), line_count });
        }
    }
    Ok(prefix)
}

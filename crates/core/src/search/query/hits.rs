//! Distributes the hit limit over the groups, and reads each hit's text from its source.

use std::ops::Range;

use super::filter::SearchFilter;
use super::grouping::{RankedGroup, RankedPassage};
use super::results::{Hit, HitGroup};
use super::snippet::create_snippet;
use super::terms::Query;
use crate::log::file::LogFile;
use crate::search::events::decode_body;
use crate::search::index::{Analyzer, Origin};
use crate::search::plain_text::{flatten_text, strip_control_sequences};
use crate::search::section_kind::SectionKind;
use crate::search::tool_call::summarize_arguments;

/// A group's next hit competes with other groups at this share of its score, so that hits spread over sessions.
const HIT_DECAY: f32 = 0.6;
const MAX_COMMAND_BYTES: usize = 120;

/// Truncates `groups` and their passages to `limit` passages in all.
pub fn allocate_hits(groups: &mut Vec<RankedGroup>, limit: usize) {
    // Each has whether it is no notice, its priority, and the index of its group.
    let mut claims = Vec::new();
    let mut group_priority = f32::MAX;
    for (group_index, group) in groups.iter().take(limit).enumerate() {
        // Priorities must descend in the order of the groups, which does not follow their scores alone.
        group_priority = group_priority.min(group.score);
        let best_score = group.passages[0].score.max(f32::MIN_POSITIVE);
        for (rank, ranked) in (0..).zip(&group.passages) {
            let priority = group_priority * HIT_DECAY.powi(rank) * (ranked.score / best_score).min(1.0);
            claims.push((
                ranked.passage.kind != SectionKind::Notice,
                priority.to_bits(),
                std::cmp::Reverse(group_index),
            ));
        }
    }
    claims.sort_unstable();
    let mut hit_counts = vec![0; groups.len()];
    for (_, _, group_index) in claims.into_iter().rev().take(limit) {
        hit_counts[group_index.0] += 1;
    }
    for (group, hit_count) in groups.iter_mut().zip(hit_counts) {
        group.passages.truncate(hit_count);
    }
    groups.retain(|group| !group.passages.is_empty());
}

pub struct HitReader<'a> {
    pub query: &'a Query,
    pub term_weights: &'a [f32],
    pub filter: &'a SearchFilter<'a>,
    pub analyzer: &'a mut Analyzer,
}

impl HitReader<'_> {
    /// `None` if the source no longer has any of the matches.
    pub fn read_group(&mut self, group: &RankedGroup) -> Option<HitGroup> {
        let document = group.candidate.document;
        let (file, path, note) = match &document.origin {
            Origin::Log(log) => (Some(log.open_file().ok()?), log.get_path(), None),
            Origin::Note { entry, file, .. } => (None, file.clone(), Some(entry.path.to_string())),
        };
        let mut hits: Vec<Hit> = Vec::new();
        for ranked in &group.passages {
            let Some(hit) = self.read_hit(&document.origin, file.as_ref(), ranked) else { continue };
            match hits.iter_mut().find(|other| other.snippet == hit.snippet) {
                Some(other) => other.duplicate_count += 1 + hit.duplicate_count,
                None => hits.push(hit),
            }
        }
        let digest = group.record.as_ref().map(|record| record.get_digest());
        (!hits.is_empty()).then(|| HitGroup {
            session: document.get_session().cloned(),
            note: note.map(|note| strip_control_sequences(&note).into()),
            file: strip_control_sequences(&path.to_string_lossy()).into(),
            project: group.candidate.part.project.clone(),
            title: digest.and_then(|digest| digest.title.clone()),
            agent: digest.map(|digest| digest.agent.clone()),
            is_current: self.filter.is_current(document),
            similar_session_count: group.similar_session_count,
            is_older_than_note: group.is_older_than_note,
            stale_remark: None,
            hits,
        })
    }

    fn read_hit(&mut self, origin: &Origin, file: Option<&LogFile>, ranked: &RankedPassage) -> Option<Hit> {
        let passage = &ranked.passage;
        let text = read_text(origin, file, passage.get_range())?;
        let snippet = create_snippet(self.analyzer, &text, self.query, self.term_weights);
        // A note also matches by its name, and a todo list by its kind. Any other text was edited since it was indexed.
        if !snippet.has_match && !matches!(passage.kind, SectionKind::Note | SectionKind::Todos) {
            return None;
        }
        let command = passage.call_range.as_ref().and_then(|range| {
            let arguments = read_text(origin, file, range.clone())?;
            Some(flatten_text(summarize_arguments(&arguments), MAX_COMMAND_BYTES)).filter(|command| !command.is_empty())
        });
        Some(Hit {
            line: passage.line + snippet.line_offset,
            time: passage.get_time(),
            kind: passage.kind,
            is_failure: passage.is_failure,
            command,
            snippet: snippet.parts,
            duplicate_count: ranked.duplicate_count,
            is_superseded: ranked.is_superseded,
        })
    }
}

fn read_text(origin: &Origin, file: Option<&LogFile>, range: Range<u64>) -> Option<String> {
    match origin {
        Origin::Log(_) => Some(decode_body(&file?.read_range(range).ok()?)),
        Origin::Note { entry, .. } => {
            let text = entry.content.as_text()?.get(range.start as usize..range.end as usize)?;
            Some(strip_control_sequences(text).into())
        }
    }
}

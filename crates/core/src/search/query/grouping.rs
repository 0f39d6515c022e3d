//! Combines both stages of ranking into one group of passages per document, and orders and folds the groups.

use std::cmp::Ordering;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document_scores::Candidate;
use super::filter::SearchFilter;
use super::passage_scores::{PassageMatch, PassageScores};
use super::terms::TermSet;
use crate::search::digest::{DigestRecord, FileAccess, MIN_JOB_RUNS};
use crate::search::index::{FULL_WEIGHT, Origin, Passage};
use crate::search::section_kind::SectionKind;
use crate::search::time::discount_future_time;

/// Each further passage adds this share of what the one before did.
const PASSAGE_DECAY: f32 = 0.3;
/// The factor on the score of a passage of weight 0. Output is found, but what was said about it comes first.
const MIN_PASSAGE_FACTOR: f32 = 0.5;
/// The factor for what the calling agent still has in its context, and for a replaced todo list.
const KNOWN_TEXT_FACTOR: f32 = 0.5;
/// Age costs at most this share of a score, which only orders matches that are otherwise equal.
const MAX_AGE_PENALTY: f32 = 0.05;
const AGE_HALF_SATURATION_MS: f32 = 90.0 * 86_400_000.0;
/// Further sessions whose best passage has the same text are only counted.
const MAX_SESSIONS_PER_TEXT: usize = 3;
/// The result of a shorter call shows its whole command.
const MAX_REPEATED_CALL_BYTES: u32 = 200;

#[derive(Clone)]
pub struct RankedPassage {
    pub passage: Passage,
    pub score: f32,
    pub terms: TermSet,
    pub duplicate_count: u32,
    pub is_superseded: bool,
}

#[derive(Clone)]
pub struct RankedGroup<'a> {
    pub candidate: Candidate<'a>,
    /// Set for a log.
    pub record: Option<Arc<DigestRecord>>,
    /// Best first, and never empty.
    pub passages: Vec<RankedPassage>,
    pub score: f32,
    pub file_access: Option<FileAccess>,
    pub similar_session_count: u32,
    pub is_older_than_note: bool,
}

impl<'a> RankedGroup<'a> {
    /// `None` if `filter` accepts no matching passage.
    pub fn new(candidate: Candidate<'a>, scores: &PassageScores, filter: &SearchFilter) -> Option<Self> {
        let passages = &scores.passages;
        let rules = filter.create_passage_rules(candidate.document, passages);
        let last_todos_seq = passages.iter().rfind(|passage| passage.kind == SectionKind::Todos).map(|it| it.seq);
        let mut matches = scores.matches.clone();
        matches.retain(|it| filter.accepts_passage(&rules, &passages[it.passage_index], it.passage_index));
        for PassageMatch { passage_index, score, .. } in &mut matches {
            let passage = &passages[*passage_index];
            let relative_weight = f32::from(passage.weight) / f32::from(FULL_WEIGHT);
            *score *= MIN_PASSAGE_FACTOR + (1.0 - MIN_PASSAGE_FACTOR) * relative_weight;
            *score *= compute_age_factor(passage, filter.now);
            if rules.is_in_context(*passage_index) {
                *score *= KNOWN_TEXT_FACTOR;
            }
        }
        // Injected text ranks last, and of equal matches the later is first.
        matches.sort_unstable_by_key(|it| {
            let is_notice = passages[it.passage_index].kind == SectionKind::Notice;
            std::cmp::Reverse((!is_notice, it.score.to_bits(), it.passage_index))
        });
        let best_index = matches.first()?.passage_index;
        let mut selected = select_passages(passages, &matches, filter.request.get_hit_limit());
        mark_superseded_todos(&mut selected, last_todos_seq);

        let mut score = candidate.score * compute_age_factor(&passages[best_index], filter.now);
        if rules.is_in_context(best_index) {
            score *= KNOWN_TEXT_FACTOR;
        }
        for (rank, passage) in (0..).zip(&selected) {
            score += PASSAGE_DECAY.powi(rank) * passage.score;
        }
        Some(Self {
            candidate,
            record: None,
            passages: selected,
            score,
            file_access: None,
            similar_session_count: 0,
            is_older_than_note: false,
        })
    }

    fn get_best(&self) -> &RankedPassage {
        &self.passages[0]
    }

    fn get_best_kind(&self) -> SectionKind {
        self.get_best().passage.kind
    }

    fn get_time(&self, now: Timestamp) -> Timestamp {
        discount_future_time(self.get_best().passage.get_time(), now)
    }

    fn compare_rank(&self, other: &Self, now: Timestamp) -> Ordering {
        let get_key = |group: &Self| {
            (
                group.file_access,
                group.get_best_kind() != SectionKind::Notice,
                group.score.to_bits(),
                group.get_time(now),
            )
        };
        get_key(other).cmp(&get_key(self))
    }

    /// Equal for runs of one job that match the query in the same way.
    fn get_job_key(&self) -> Option<(String, TermSet)> {
        Some((self.record.as_ref()?.get_digest().job_key.clone()?, self.candidate.terms))
    }
}

/// Sorts `groups`, and folds each repetition into the best group that it repeats.
pub fn arrange_groups<'a>(
    groups: &[RankedGroup<'a>],
    filter: &SearchFilter,
    term_weights: &[f32],
) -> Vec<RankedGroup<'a>> {
    let mut sorted: Vec<_> = groups.iter().collect();
    sorted.sort_by(|a, b| a.compare_rank(b, filter.now));
    let is_foldable =
        |group: &RankedGroup| !filter.is_current(group.candidate.document) && !filter.selects_one_session();
    let mut run_counts = FxHashMap::<_, usize>::default();
    for job_key in groups.iter().filter(|group| is_foldable(group)).filter_map(RankedGroup::get_job_key) {
        *run_counts.entry(job_key).or_default() += 1;
    }
    let mut arranged: Vec<RankedGroup> = Vec::new();
    let mut indexes_by_job = FxHashMap::default();
    let mut indexes_by_text = FxHashMap::<u32, Vec<usize>>::default();
    for group in sorted {
        if is_foldable(group) {
            let job_key = group.get_job_key().filter(|job_key| run_counts[job_key] >= MIN_JOB_RUNS);
            let text_indexes = indexes_by_text.entry(group.get_best().passage.content_hash).or_default();
            let max_count = if group.get_best_kind() == SectionKind::Notice { 1 } else { MAX_SESSIONS_PER_TEXT };
            let has_repeated_text = text_indexes.len() >= max_count && group.candidate.document.get_session().is_some();
            let same_job = job_key.as_ref().and_then(|job_key| indexes_by_job.get(job_key));
            if let Some(&index) = same_job.or(text_indexes.first().filter(|_| has_repeated_text)) {
                arranged[index].similar_session_count += 1;
                continue;
            }
            text_indexes.push(arranged.len());
            indexes_by_job.extend(job_key.map(|job_key| (job_key, arranged.len())));
        }
        arranged.push(group.clone());
    }
    order_todo_lists(&mut arranged, filter.now);
    promote_notes(&mut arranged, filter.now, term_weights);
    arranged
}

/// Takes the best passage of each event, and counts those that repeat one.
fn select_passages(passages: &[Passage], matches: &[PassageMatch], limit: usize) -> Vec<RankedPassage> {
    let mut selected: Vec<RankedPassage> = Vec::new();
    let mut seen_events = FxHashSet::default();
    let has_other_than_title = matches.iter().any(|it| passages[it.passage_index].kind != SectionKind::Title);
    for &PassageMatch { passage_index, score, terms } in matches {
        let passage = &passages[passage_index];
        let duplicate_index = selected.iter().position(|other| other.passage.content_hash == passage.content_hash);
        let is_call_of = |result: &RankedPassage| result.passage.call_range == Some(passage.get_range());
        let is_redundant = match passage.kind {
            SectionKind::Title => has_other_than_title,
            SectionKind::Call => passage.bytes <= MAX_REPEATED_CALL_BYTES && selected.iter().any(is_call_of),
            _ => false,
        };
        // Each part of a long note is a hit of its own.
        let event = if passage.kind == SectionKind::Note { passage.line } else { passage.seq };
        if is_redundant
            || duplicate_index.is_none() && selected.len() == limit
            || !seen_events.insert((event, passage.time_ms))
        {
            continue;
        }
        match duplicate_index {
            Some(index) => selected[index].duplicate_count += 1,
            None => selected.push(RankedPassage {
                passage: passage.clone(),
                score,
                terms,
                duplicate_count: 0,
                is_superseded: false,
            }),
        }
    }
    selected
}

/// Keeps the session's last todo list ahead of the best earlier one, and drops the other earlier ones.
fn mark_superseded_todos(passages: &mut Vec<RankedPassage>, last_todos_seq: Option<u32>) {
    let mut superseded_count = 0;
    passages.retain_mut(|ranked| {
        ranked.is_superseded = ranked.passage.kind == SectionKind::Todos && Some(ranked.passage.seq) != last_todos_seq;
        superseded_count += usize::from(ranked.is_superseded);
        !ranked.is_superseded || superseded_count == 1
    });
    let is_last_list = |ranked: &RankedPassage| ranked.passage.kind == SectionKind::Todos && !ranked.is_superseded;
    if let Some(earlier_index) = passages.iter().position(|ranked| ranked.is_superseded) {
        let earlier_score = passages[earlier_index].score;
        passages[earlier_index].score *= KNOWN_TEXT_FACTOR;
        if let Some(last_index) = passages.iter().position(is_last_list).filter(|&index| index > earlier_index) {
            passages[last_index].score = earlier_score;
            passages.swap(earlier_index, last_index);
        }
    }
}

/// Among the groups that lead with a todo list, puts the newest first, and marks the others.
fn order_todo_lists(groups: &mut [RankedGroup], now: Timestamp) {
    let indexes: Vec<_> =
        (0..groups.len()).filter(|&index| groups[index].get_best_kind() == SectionKind::Todos).collect();
    let Some(&first_index) = indexes.first() else { return };
    // A list that lacks most of the best one's terms is about other work.
    let best_terms = groups[first_index].get_best().terms;
    let is_related =
        |&index: &usize| 2 * (groups[index].get_best().terms & best_terms).count_ones() >= best_terms.count_ones();
    let related: Vec<_> = indexes.into_iter().filter(is_related).collect();
    let newest_index =
        related.iter().copied().rev().max_by_key(|&index| groups[index].get_time(now)).unwrap_or(first_index);
    for index in related.into_iter().filter(|&index| index != newest_index) {
        groups[index].passages[0].is_superseded = true;
    }
    groups[newest_index].score = groups[first_index].score;
    groups[first_index..=newest_index].rotate_right(1);
}

/// A lasting note states what holds now. It precedes the older messages on its subject, which are marked.
fn promote_notes(groups: &mut [RankedGroup], now: Timestamp, term_weights: &[f32]) {
    // The offset matters in a small project, where a term that the note shares has almost no IDF.
    let sum_weights = |terms: TermSet| -> f32 {
        term_weights
            .iter()
            .enumerate()
            .filter(|(index, _)| terms >> index & 1 == 1)
            .map(|(_, weight)| 1.0 + weight)
            .sum()
    };
    for note_index in 0..groups.len() {
        let note = &groups[note_index];
        if !matches!(note.candidate.document.origin, Origin::Note { owner: None, .. }) {
            continue;
        }
        let (note_time, note_terms) = (note.get_time(now), note.get_best().terms);
        let mut target_index = note_index;
        for (index, group) in groups.iter_mut().enumerate() {
            let is_message =
                matches!(group.get_best_kind(), SectionKind::User | SectionKind::Assistant | SectionKind::Summary);
            let terms = group.get_best().terms;
            // The note has half of the message's terms, and they are not merely common ones.
            let has_same_subject = 2 * (terms & note_terms).count_ones() >= terms.count_ones()
                && 3.0 * sum_weights(terms & note_terms) >= sum_weights(terms);
            if is_message && has_same_subject && group.get_time(now) < note_time {
                if !group.is_older_than_note {
                    target_index = target_index.min(index);
                }
                group.is_older_than_note = true;
            }
        }
        groups[note_index].score = groups[target_index].score;
        groups[target_index..=note_index].rotate_right(1);
    }
}

fn compute_age_factor(passage: &Passage, now: Timestamp) -> f32 {
    let age_ms = (now.as_millisecond() - discount_future_time(passage.get_time(), now).as_millisecond()).max(0);
    let relative_age = age_ms as f32 / AGE_HALF_SATURATION_MS;
    1.0 - MAX_AGE_PENALTY * relative_age / (1.0 + relative_age)
}

//! The second stage of ranking: BM25 of each passage of one document, together with its neighbours.
//!
//! A question and its answer, or a command and its error, are separate events, which is why neighbours count.

use super::bm25::Bm25;
use super::document_scores::DocumentScores;
use super::terms::{Query, TermRole, TermSet};
use crate::search::index::{Document, POSITION_BITS, Passage, SegmentError, SegmentReaders};

/// A long window is long because it has other text, so length counts fully. Another term counts more than a repetition.
const WINDOW_BM25: Bm25 = Bm25 { k1: 0.8, b: 1.0, min_bytes: 200.0 };
/// How much the passages from two before to two after count towards the one in the middle.
const WINDOW: [f32; 2 * MARGIN + 1] = [0.25, 0.5, 1.0, 0.5, 0.25];
const MARGIN: usize = 2;
/// Two words that are adjacent in the query earn this share of their weights where they are close in the text.
const PAIR_WEIGHT: f32 = 0.5;
const MAX_PAIR_DISTANCE: u64 = 3;

pub struct PassageScores {
    pub passages: Vec<Passage>,
    /// Those that have a term and every phrase, in order.
    pub matches: Vec<PassageMatch>,
}

#[derive(Clone, Copy)]
pub struct PassageMatch {
    pub passage_index: usize,
    pub score: f32,
    pub terms: TermSet,
}

pub struct PassageScorer<'a> {
    query: &'a Query,
    scores: &'a DocumentScores<'a>,
    readers: SegmentReaders<'a>,
    /// For each term, its sorted locations in the current document.
    locations: Vec<Vec<u64>>,
}

/// Accumulates scores. Each vector has `MARGIN` extra elements at both ends.
struct WindowScores {
    midpoints: Vec<f32>,
    frequencies: Vec<f32>,
    scores: Vec<f32>,
}

impl<'a> PassageScorer<'a> {
    pub fn new(query: &'a Query, scores: &'a DocumentScores<'a>, readers: SegmentReaders<'a>) -> Self {
        Self { query, scores, readers, locations: vec![Vec::new(); query.terms.len()] }
    }

    pub fn score_passages(&mut self, document: &'a Document) -> Result<PassageScores, SegmentError> {
        let passages = self.read_document(document)?;
        let weights = &self.scores.term_weights;
        let mut window_scores = WindowScores::new(&passages, self.scores.mean_passage_bytes);
        let mut term_sets = vec![0; passages.len()];
        for (term_index, locations) in self.locations.iter().enumerate() {
            window_scores.add_term(locations, weights[term_index]);
            for &location in locations.iter().filter(|_| self.query.terms[term_index].role != TermRole::Supporting) {
                term_sets[get_passage_index(location)] |= 1 << term_index;
            }
        }
        for &[first, second] in &self.query.pairs {
            let locations = find_successors(&self.locations[first], &self.locations[second], 0..=MAX_PAIR_DISTANCE);
            window_scores.add_term(&locations, PAIR_WEIGHT * (weights[first] + weights[second]));
        }
        for phrase in &self.query.phrases {
            let mut locations = self.locations[phrase[0]].clone();
            for &term_index in &phrase[1..] {
                locations = find_successors(&locations, &self.locations[term_index], 1..=1);
            }
            let mut phrase_term_sets = vec![0; passages.len()];
            for index in locations.into_iter().map(get_passage_index) {
                phrase_term_sets[index] = term_sets[index];
            }
            term_sets = phrase_term_sets;
        }
        let mut matches = Vec::new();
        for (passage_index, terms) in term_sets.into_iter().enumerate().filter(|(_, terms)| *terms != 0) {
            matches.push(PassageMatch { passage_index, score: window_scores.scores[passage_index + MARGIN], terms });
        }
        Ok(PassageScores { passages, matches })
    }

    /// Returns the passages, and replaces `self.locations`.
    fn read_document(&mut self, document: &'a Document) -> Result<Vec<Passage>, SegmentError> {
        let mut passages = Vec::new();
        self.locations.iter_mut().for_each(Vec::clear);
        for (segment, range) in &document.ranges {
            let reader = self.readers.open_segment(segment)?;
            for (postings, locations) in self.scores.postings[&range.segment_id].iter().zip(&mut self.locations) {
                if let Ok(index) = postings.binary_search_by_key(&range.range_index, |posting| posting.range_index) {
                    reader.read_locations(&postings[index], range, passages.len(), locations)?;
                }
            }
            reader.read_passages(range, &mut passages)?;
        }
        Ok(passages)
    }
}

impl WindowScores {
    fn new(passages: &[Passage], mean_passage_bytes: f32) -> Self {
        let mut midpoints = vec![0.0; passages.len() + 2 * MARGIN];
        for (index, passage) in passages.iter().enumerate() {
            spread_over_window(&mut midpoints, index, passage.bytes as f32);
        }
        let mean_window_bytes = mean_passage_bytes * WINDOW.iter().sum::<f32>();
        for midpoint in &mut midpoints {
            *midpoint = WINDOW_BM25.compute_midpoint(*midpoint, mean_window_bytes);
        }
        Self { frequencies: vec![0.0; midpoints.len()], scores: vec![0.0; midpoints.len()], midpoints }
    }

    fn add_term(&mut self, locations: &[u64], weight: f32) {
        let group_by_passage = || locations.chunk_by(|&a, &b| get_passage_index(a) == get_passage_index(b));
        for occurrences in group_by_passage() {
            spread_over_window(&mut self.frequencies, get_passage_index(occurrences[0]), occurrences.len() as f32);
        }
        for start in group_by_passage().map(|occurrences| get_passage_index(occurrences[0])) {
            for index in start..start + WINDOW.len() {
                let frequency = std::mem::take(&mut self.frequencies[index]);
                self.scores[index] += weight * WINDOW_BM25.saturate_frequency(frequency, self.midpoints[index]);
            }
        }
    }
}

fn spread_over_window(padded_values: &mut [f32], passage_index: usize, amount: f32) {
    for (value, share) in padded_values[passage_index..].iter_mut().zip(WINDOW) {
        *value += share * amount;
    }
}

fn get_passage_index(location: u64) -> usize {
    (location >> POSITION_BITS) as usize
}

/// Those of `successors` that follow one of `predecessors` at a distance within `distances`. Both are sorted.
fn find_successors(predecessors: &[u64], successors: &[u64], distances: std::ops::RangeInclusive<u64>) -> Vec<u64> {
    let mut found = Vec::new();
    let mut remaining = predecessors;
    for &successor in successors {
        while remaining.first().is_some_and(|predecessor| predecessor + distances.end() < successor) {
            remaining = &remaining[1..];
        }
        match remaining.first() {
            Some(predecessor) if predecessor + distances.start() <= successor => found.push(successor),
            Some(_) => {}
            None => break,
        }
    }
    found
}

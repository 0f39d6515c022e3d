//! The first stage of ranking: BM25 of whole sessions and notes, from the dictionaries alone.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bm25::{Bm25, compute_idf};
use super::terms::{Query, TermRole, TermSet};
use crate::search::index::{Document, DocumentSet, FULL_WEIGHT, Posting, SegmentError, SegmentReaders};
use crate::search::project_index::ProjectIndex;

/// The usual parameters.
const DOCUMENT_BM25: Bm25 = Bm25 { k1: 1.2, b: 0.75, min_bytes: 1000.0 };

/// A set of documents, and where it came from.
pub struct CorpusPart {
    pub documents: Arc<DocumentSet>,
    /// Set for logs, and for the session notes of past sessions.
    pub index: Option<Arc<ProjectIndex>>,
    pub project: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub part: &'a CorpusPart,
    pub document: &'a Document,
    pub score: f32,
    /// The sum of the IDF of its terms, which estimates the score of its best passage.
    coverage: f32,
    pub terms: TermSet,
    last_time_ms: i64,
}

pub struct DocumentScores<'a> {
    /// Every document with a term.
    candidates: Vec<Candidate<'a>>,
    /// For each term, its IDF among passages times its weight in the query.
    pub term_weights: Vec<f32>,
    pub found_terms: TermSet,
    /// By segment id, one list for each term.
    pub postings: FxHashMap<u64, Vec<Vec<Posting>>>,
    pub mean_passage_bytes: f32,
}

impl<'a> DocumentScores<'a> {
    /// Most promising first. A query takes few of them, so they are ordered on demand.
    pub fn iter_candidates(&self) -> impl Iterator<Item = Candidate<'a>> {
        let mut heap = BinaryHeap::from_iter(self.candidates.iter().enumerate().map(|(index, candidate)| {
            // Scores are positive, so their bits sort as they do.
            ((candidate.score + candidate.coverage).to_bits(), candidate.last_time_ms, index)
        }));
        std::iter::from_fn(move || heap.pop().map(|(.., index)| self.candidates[index]))
    }
}

pub fn score_documents<'a>(
    parts: &'a [CorpusPart],
    query: &Query,
    readers: &mut SegmentReaders<'a>,
) -> Result<DocumentScores<'a>, SegmentError> {
    let document_count = parts.iter().map(|part| part.documents.documents.len()).sum();
    let passage_count: u64 = parts.iter().map(|part| part.documents.passage_count).sum();
    let weighted_bytes: u64 = parts.iter().map(|part| part.documents.weighted_bytes).sum();
    let text_bytes: u64 = parts.iter().map(|part| part.documents.text_bytes).sum();
    let to_units = |weighted: u64| weighted as f32 / f32::from(FULL_WEIGHT);
    let mean_bytes = to_units(weighted_bytes) / document_count as f32;

    let mut candidates = Vec::with_capacity(document_count);
    let mut midpoints = Vec::with_capacity(document_count);
    let mut postings = FxHashMap::default();
    // For each segment: its entry, and the index in `candidates` of the first document of its set.
    let mut segments = Vec::new();
    for part in parts {
        for entry in &part.documents.segments {
            let reader = readers.open_segment(&entry.segment)?;
            let lists: Result<Vec<_>, _> = query.terms.iter().map(|term| reader.read_postings(term.term)).collect();
            postings.insert(entry.segment.info.id, lists?);
            segments.push((entry, candidates.len()));
        }
        for document in &part.documents.documents {
            let last_time_ms = document.last_time_ms;
            candidates.push(Candidate { part, document, score: 0.0, coverage: 0.0, terms: 0, last_time_ms });
            midpoints.push(DOCUMENT_BM25.compute_midpoint(to_units(document.weighted_bytes), mean_bytes));
        }
    }

    let mut term_weights = Vec::new();
    let mut found_terms = 0;
    let mut frequencies = vec![0u64; document_count];
    let mut matching_indexes = Vec::new();
    for (term_index, term) in query.terms.iter().enumerate() {
        let mut matching_passage_count = 0;
        for (entry, first_index) in &segments {
            for posting in postings[&entry.segment.info.id][term_index].iter() {
                let Some(Some(document_index)) = entry.document_indexes.get(posting.range_index as usize) else {
                    continue;
                };
                let index = first_index + *document_index as usize;
                if frequencies[index] == 0 {
                    matching_indexes.push(index);
                }
                frequencies[index] += u64::from(posting.weighted_frequency);
                matching_passage_count += u64::from(posting.passage_count);
            }
        }
        let term_weight = term.weight * compute_idf(matching_passage_count, passage_count);
        let document_weight = term.weight * compute_idf(matching_indexes.len() as u64, document_count as u64);
        term_weights.push(term_weight);
        found_terms |= TermSet::from(!matching_indexes.is_empty()) << term_index;
        for index in matching_indexes.drain(..) {
            let candidate = &mut candidates[index];
            let frequency = to_units(std::mem::take(&mut frequencies[index]));
            candidate.score += document_weight * DOCUMENT_BM25.saturate_frequency(frequency, midpoints[index]);
            candidate.coverage += term_weight;
            candidate.terms |= TermSet::from(term.role != TermRole::Supporting) << term_index;
        }
    }
    candidates.retain(|candidate| candidate.terms != 0);
    let mean_passage_bytes = text_bytes as f32 / passage_count as f32;
    Ok(DocumentScores { candidates, term_weights, found_terms, postings, mean_passage_bytes })
}

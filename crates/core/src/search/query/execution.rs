//! Runs a search, from the request to its results.

use super::document_scores::{Candidate, CorpusPart, DocumentScores, score_documents};
use super::filter::SearchFilter;
use super::grouping::{RankedGroup, arrange_groups};
use super::hits::{HitReader, allocate_hits};
use super::passage_scores::PassageScorer;
use super::request::{SearchContext, SearchRequest, SearchScope};
use super::results::SearchResults;
use super::terms::{QUOTES, Query};
use crate::log::tombstone::is_forgotten;
use crate::search::digest::FileAccess;
use crate::search::index::{Origin, Segment, SegmentError, SegmentReaders};
use crate::search::plain_text::strip_control_sequences;
use crate::search::searcher::Searcher;
use crate::{ArgumentProblem, Error, Result};

/// The passages of this many documents more than the hit limit are scored.
const EXTRA_POOL_SIZE: usize = 16;
/// Bounds the work for a query whose matching sessions nearly all repeat each other.
const MAX_POOL_SIZE: usize = 1024;
/// An attempt is repeated if it finds a damaged segment, or a source that changed since it was indexed.
const MAX_ATTEMPTS: usize = 4;

/// Why an attempt has no results.
enum Interruption {
    DamagedSegment,
    ChangedSource,
    Failed(Error),
}

impl From<SegmentError> for Interruption {
    fn from(_: SegmentError) -> Self {
        Self::DamagedSegment
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Search<'a> {
    searcher: &'a Searcher,
    context: &'a SearchContext,
    filter: SearchFilter<'a>,
    query: Query,
}

pub fn run_search(searcher: &Searcher, context: &SearchContext, request: &SearchRequest) -> Result<SearchResults> {
    if request.query.len() > SearchRequest::MAX_QUERY_BYTES {
        let reason = ArgumentProblem::QueryTooLong { max_bytes: SearchRequest::MAX_QUERY_BYTES };
        return Err(Error::invalid_argument("query", reason));
    }
    let text = strip_control_sequences(&request.query);
    let query = Query::parse(&text);
    if query.terms.is_empty() {
        return Ok(SearchResults::default());
    }
    let mut search = Search { searcher, context, filter: SearchFilter::new(context, request)?, query };
    let results = search.run_with_retries()?;
    // Without its quotes, a query of one word would only find the parts of that word.
    let is_single_word = search.query.words.len() == 1 && search.query.phrases.iter().all(|phrase| phrase.len() == 1);
    if !results.groups.is_empty() || search.query.phrases.is_empty() || is_single_word {
        return Ok(results);
    }
    search.query = Query::parse(&text.replace(QUOTES, " "));
    Ok(SearchResults { is_phrase_relaxed: true, ..search.run_with_retries()? })
}

impl Search<'_> {
    fn run_with_retries(&self) -> Result<SearchResults> {
        for attempt in 1..=MAX_ATTEMPTS {
            let parts = self.load_corpus()?;
            match self.run_attempt(&parts, attempt) {
                Ok(results) => return Ok(results),
                Err(Interruption::Failed(error)) => return Err(error),
                Err(Interruption::ChangedSource) => {}
                Err(Interruption::DamagedSegment) => {
                    let is_found = discard_segments(&parts, |segment| {
                        SegmentReaders::default()
                            .open_segment(segment)
                            .and_then(|reader| reader.verify_checksums())
                            .is_err()
                    });
                    // A segment is malformed although its checksums hold, and no check tells which.
                    if !is_found && attempt > 1 {
                        discard_segments(&parts, |_| true);
                    }
                }
            }
        }
        Err(Error::internal(format!("the search index was unreadable in {MAX_ATTEMPTS} attempts")))
    }

    fn load_corpus(&self) -> Result<Vec<CorpusPart>> {
        let mut parts = Vec::new();
        for (source, project) in &self.context.notes {
            if !source.snapshot.entries.is_empty() {
                let documents = self.searcher.load_note_documents(source);
                parts.push(CorpusPart { documents, index: None, project: project.clone() });
            }
        }
        for index in &self.context.projects {
            let create_part = |documents| CorpusPart {
                documents,
                index: Some(index.clone()),
                project: Some(index.project.name.clone()),
            };
            if self.filter.request.scope == SearchScope::Notes {
                index.refresh_catalog()?;
            } else {
                parts.push(create_part(index.load_log_documents(&self.context.cancellation)?));
            }
            if self.context.includes_session_notes {
                parts.push(create_part(index.load_session_notes(self.searcher.get_note_cache())));
            }
        }
        Ok(parts)
    }

    fn run_attempt(&self, parts: &[CorpusPart], attempt: usize) -> Result<SearchResults, Interruption> {
        let mut readers = SegmentReaders::default();
        let scores = score_documents(parts, &self.query, &mut readers)?;
        let mut groups = self.rank_groups(&scores, readers)?;
        allocate_hits(&mut groups, self.filter.request.get_hit_limit());
        let stale_count = groups.iter().filter(|group| self.recheck_source(&group.candidate)).count();
        // A log that another process keeps appending to would otherwise interrupt every attempt.
        if stale_count > 0 && attempt < MAX_ATTEMPTS {
            return Err(Interruption::ChangedSource);
        }
        let term_weights = &scores.term_weights;
        let groups = self.searcher.with_analyzer(|analyzer| {
            let mut reader = HitReader { query: &self.query, term_weights, filter: &self.filter, analyzer };
            groups.iter().filter_map(|group| reader.read_group(group)).collect()
        });
        let missing_words = self.query.words.iter().filter(|(_, terms)| terms & scores.found_terms == 0);
        let log_errors = parts.iter().flat_map(|part| &part.documents.errors);
        Ok(SearchResults {
            groups,
            has_terms: true,
            missing_words: missing_words.map(|(word, _)| word.clone()).collect(),
            is_phrase_relaxed: false,
            log_errors: log_errors.cloned().collect(),
        })
    }

    /// Scores the passages of the most promising documents, and of more until enough distinct groups remain.
    fn rank_groups<'a>(
        &'a self,
        scores: &'a DocumentScores<'a>,
        readers: SegmentReaders<'a>,
    ) -> Result<Vec<RankedGroup<'a>>, Interruption> {
        let limit = self.filter.request.get_hit_limit();
        let phrase_terms = self.query.get_phrase_terms();
        let mut candidates = scores.iter_candidates().filter(|candidate| {
            candidate.terms & phrase_terms == phrase_terms && self.filter.accepts_document(candidate)
        });
        let mut scorer = PassageScorer::new(&self.query, scores, readers);
        let mut pool = Vec::new();
        let mut pool_size = limit + EXTRA_POOL_SIZE;
        loop {
            while pool.len() < pool_size
                && let Some(candidate) = candidates.next()
            {
                self.context.cancellation.check_active()?;
                let passage_scores = scorer.score_passages(candidate.document)?;
                let group = RankedGroup::new(candidate, &passage_scores, &self.filter);
                pool.extend(group.and_then(|group| self.attach_digest(group)));
            }
            let mut groups = arrange_groups(&pool, &self.filter, &scores.term_weights);
            if groups.len() >= limit || pool.len() < pool_size || pool_size >= MAX_POOL_SIZE {
                groups.truncate(limit);
                groups.retain(|group| !is_forgotten_log(&group.candidate));
                return Ok(groups);
            }
            pool_size *= 2;
        }
    }

    /// `None` if the log is gone, or the session did not access the requested file.
    fn attach_digest<'a>(&self, mut group: RankedGroup<'a>) -> Option<RankedGroup<'a>> {
        let (Origin::Log(log), Some(index)) = (&group.candidate.document.origin, &group.candidate.part.index) else {
            return Some(group);
        };
        // An agent's own log changes at every step, and its reply shows nothing of that digest.
        if self.filter.is_calling_agent(&log.session) && self.filter.request.file.is_none() {
            return Some(group);
        }
        let record = index.digests.load_record(log).ok()?;
        if let Some(path) = &self.filter.request.file {
            group.file_access = Some(FileAccess::find(record.get_digest(), path)?);
        }
        group.record = Some(record);
        Some(group)
    }

    /// Whether another program has changed the source since it was indexed.
    fn recheck_source(&self, candidate: &Candidate) -> bool {
        let (Some(index), Some(session)) = (&candidate.part.index, candidate.document.get_session()) else {
            return false;
        };
        match &candidate.document.origin {
            Origin::Log(log) if log.read_version() == Some(log.version) => false,
            Origin::Log(_) => {
                index.recheck_logs(std::slice::from_ref(session));
                true
            }
            Origin::Note { .. } => index.recheck_session_notes(session, self.searcher.get_note_cache()),
        }
    }
}

/// Tests every segment, because whatever damaged one has often damaged others. Returns whether any was discarded.
fn discard_segments(parts: &[CorpusPart], is_damaged: impl Fn(&Segment) -> bool) -> bool {
    let mut is_found = false;
    for part in parts {
        for entry in part.documents.segments.iter().filter(|entry| is_damaged(&entry.segment)) {
            is_found = true;
            if let Some(index) = &part.index {
                index.discard_segment(entry.segment.info.id);
            }
        }
    }
    is_found
}

/// The tombstone is written first, so a killed forget can leave a log behind.
fn is_forgotten_log(candidate: &Candidate) -> bool {
    match (&candidate.document.origin, &candidate.part.index) {
        (Origin::Log(log), Some(index)) => is_forgotten(&index.data_directory, &log.session).unwrap_or(true),
        _ => false,
    }
}

//! Builds a segment in memory. [`super::segment`] describes its layout.

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term};
use super::passage::Passage;
use super::segment::{POSITION_BITS, RangeInfo, SegmentInfo};
use super::varint::{read_varint, write_varint};
use crate::search::section_kind::SectionKind;

/// Bounds the text that is indexed again when a session is erased.
const MAX_TEXT_BYTES: u64 = 16 << 20;
/// Bounds the builder's memory. Encoding the segment needs about half as much again.
const MAX_BUFFERED_BYTES: usize = 16 << 20;
const TERMS_PER_BUCKET: usize = 4;
/// A term and two integers.
const MAX_ENTRY_HEADER_BYTES: usize = size_of::<Term>() + 10;

pub struct SegmentBuilder {
    id: u64,
    analyzer: Analyzer,
    /// The passage tables so far.
    payload: Vec<u8>,
    /// Encoded postings, each followed by its locations, in the order of their ranges.
    postings: Vec<u8>,
    posting_keys: Vec<PostingKey>,
    range_count: u32,
    text_bytes: u64,
    open_range: OpenRange,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
struct PostingKey {
    term: Term,
    offset: u32,
}

#[derive(Default)]
struct OpenRange {
    passages: Vec<Passage>,
    term_indexes: FxHashMap<Term, u32>,
    /// Each term with its number of occurrences.
    terms: Vec<(Term, u32)>,
    /// The term index and the location of each token.
    tokens: Vec<(u32, u32)>,
}

impl SegmentBuilder {
    pub fn new() -> Self {
        Self {
            id: fastrand::u64(..),
            analyzer: Analyzer::default(),
            payload: Vec::new(),
            postings: Vec::new(),
            posting_keys: Vec::new(),
            range_count: 0,
            text_bytes: 0,
            open_range: OpenRange::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        let buffered_bytes = self.payload.len() + self.postings.len() + size_of_val(self.posting_keys.as_slice());
        self.text_bytes >= MAX_TEXT_BYTES || buffered_bytes >= MAX_BUFFERED_BYTES
    }

    pub fn is_empty(&self) -> bool {
        self.range_count == 0
    }

    /// Adds `passage` to the open range.
    pub fn add_passage(&mut self, mut passage: Passage, text: &str) {
        let OpenRange { passages, term_indexes, terms, tokens } = &mut self.open_range;
        let first_location = (passages.len() as u32) << POSITION_BITS;
        // The numbers in a tool's output are mostly times and counters, which do not make it distinct.
        let ignores_numbers = passage.kind == SectionKind::Result;
        let mut content_hash = 0u64;
        self.analyzer.visit_tokens(text, |token| {
            let term_index = *term_indexes.entry(token.term).or_insert_with(|| {
                terms.push((token.term, 0));
                terms.len() as u32 - 1
            });
            terms[term_index as usize].1 += 1;
            tokens.push((term_index, first_location + token.position.min((1 << POSITION_BITS) - 1)));
            if !(ignores_numbers && text.as_bytes()[token.span.start].is_ascii_digit()) {
                content_hash = content_hash.wrapping_mul(31).wrapping_add(token.term);
            }
        });
        passage.content_hash = content_hash as u32;
        passages.push(passage);
    }

    /// Drops the passages that were added since the last [`Self::finish_range`].
    pub fn discard_range(&mut self) {
        let OpenRange { passages, term_indexes, terms, tokens } = &mut self.open_range;
        passages.clear();
        term_indexes.clear();
        terms.clear();
        tokens.clear();
    }

    /// Closes the open range, which covers `text_bytes` of its source.
    pub fn finish_range(&mut self, text_bytes: u64) -> RangeInfo {
        self.encode_postings();
        let passages = &self.open_range.passages;
        let table_start = self.payload.len() as u32;
        for passage in passages {
            passage.write_record(&mut self.payload);
        }
        let info = RangeInfo {
            segment_id: self.id,
            range_index: self.range_count,
            passage_table: table_start..self.payload.len() as u32,
            passage_count: passages.len() as u32,
            text_bytes: passages.iter().map(|passage| u64::from(passage.bytes)).sum(),
            weighted_bytes: passages.iter().map(|passage| u64::from(passage.bytes) * u64::from(passage.weight)).sum(),
            first_time_ms: passages.iter().map(|passage| passage.time_ms).min().unwrap_or(i64::MAX),
            last_time_ms: passages.iter().map(|passage| passage.time_ms).max().unwrap_or(0),
        };
        self.range_count += 1;
        self.text_bytes += text_bytes;
        self.discard_range();
        info
    }

    /// Returns the segment's description and payload.
    pub fn finish_segment(self) -> (SegmentInfo, Vec<u8>) {
        let is_full = self.is_full();
        let Self { id, analyzer, mut payload, postings, mut posting_keys, range_count, text_bytes, open_range } = self;
        drop((analyzer, open_range));
        posting_keys.sort_unstable();
        let group_by_term = || posting_keys.chunk_by(|a, b| { a.term } == { b.term });
        let term_count = group_by_term().count();
        let bucket_bits = (term_count / TERMS_PER_BUCKET).next_power_of_two().ilog2();
        let mut info =
            SegmentInfo { id, payload_bytes: 0, bucket_table_offset: 0, bucket_bits, range_count, text_bytes, is_full };

        let bucket_count = 1 << bucket_bits;
        let table_bytes = size_of::<u32>() * (bucket_count + 1);
        payload.reserve_exact(postings.len() + term_count * MAX_ENTRY_HEADER_BYTES + table_bytes);
        let read_posting = |key: &PostingKey| split_posting(&postings[key.offset as usize..]);
        let mut locations_offset = payload.len();
        for key in &posting_keys {
            payload.extend_from_slice(read_posting(key).1);
        }
        let mut bucket_offsets = Vec::new();
        let mut posting_list = Vec::new();
        for keys in group_by_term() {
            let term = keys[0].term;
            bucket_offsets.resize(info.get_bucket(term) as usize + 1, payload.len() as u32);
            payload.extend(term.to_le_bytes());
            write_varint(&mut payload, locations_offset as u32);
            posting_list.clear();
            for (posting, locations) in keys.iter().map(read_posting) {
                posting_list.extend_from_slice(posting);
                locations_offset += locations.len();
            }
            write_varint(&mut payload, posting_list.len() as u32);
            payload.extend_from_slice(&posting_list);
        }
        bucket_offsets.resize(bucket_count + 1, payload.len() as u32);
        info.bucket_table_offset = payload.len() as u32;
        payload.extend(bucket_offsets.into_iter().flat_map(u32::to_le_bytes));
        info.payload_bytes = payload.len() as u32;
        (info, payload)
    }

    /// Groups the open range's tokens by term with a counting sort, and appends one posting per term.
    fn encode_postings(&mut self) {
        let OpenRange { passages, terms, tokens, .. } = &self.open_range;
        let mut next_indexes = Vec::with_capacity(terms.len());
        let mut token_count = 0;
        for &(_, occurrence_count) in terms {
            next_indexes.push(token_count);
            token_count += occurrence_count;
        }
        let mut sorted_locations = vec![0; tokens.len()];
        for &(term_index, location) in tokens {
            let next_index = &mut next_indexes[term_index as usize];
            sorted_locations[*next_index as usize] = location;
            *next_index += 1;
        }

        let mut encoded_locations = Vec::new();
        for (&(term, occurrence_count), &end_index) in terms.iter().zip(&next_indexes) {
            let mut previous_location = 0;
            let mut passage_count = 0;
            let mut weighted_frequency = 0;
            encoded_locations.clear();
            for &location in &sorted_locations[(end_index - occurrence_count) as usize..end_index as usize] {
                let passage_index = location >> POSITION_BITS;
                passage_count += u32::from(passage_count == 0 || passage_index != previous_location >> POSITION_BITS);
                weighted_frequency += u32::from(passages[passage_index as usize].weight);
                write_varint(&mut encoded_locations, location - previous_location);
                previous_location = location;
            }
            self.posting_keys.push(PostingKey { term, offset: self.postings.len() as u32 });
            for value in [self.range_count, passage_count, weighted_frequency, encoded_locations.len() as u32] {
                write_varint(&mut self.postings, value);
            }
            self.postings.extend_from_slice(&encoded_locations);
        }
    }
}

/// Splits the buffered posting at the start of `bytes` into its four integers and its locations.
fn split_posting(bytes: &[u8]) -> (&[u8], &[u8]) {
    let mut remainder = bytes;
    let [.., locations_bytes] = [(); 4].map(|()| read_varint(&mut remainder).unwrap_or(0));
    (&bytes[..bytes.len() - remainder.len()], &remainder[..locations_bytes as usize])
}

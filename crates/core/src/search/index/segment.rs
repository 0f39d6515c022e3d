//! Reads an immutable segment.
//!
//! A segment indexes several ranges, each a part of one log or a whole note. Its payload has four regions:
//!
//! | Region | Content |
//! |---|---|
//! | Passage tables | For each range, its passages |
//! | Locations | For each term and range, the delta-coded `passage index << POSITION_BITS \| word position` |
//! | Dictionary | For each term: the term, the offset of its locations, and one [`Posting`] per range |
//! | Bucket table | For each value of a term's leading bits, the offset of its first dictionary entry |
//!
//! Ranking sessions needs only the dictionary. Locations and passages are read for the best sessions alone.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analyzer::Term;
use super::paged_file::read_pages;
use super::passage::Passage;
use super::varint::read_varint;
use crate::fs::{Directory, DirectoryPath, File, OpenMode};

pub const POSITION_BITS: u32 = 11;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct SegmentInfo {
    pub id: u64,
    pub payload_bytes: u32,
    pub bucket_table_offset: u32,
    pub bucket_bits: u32,
    pub range_count: u32,
    pub text_bytes: u64,
    /// The builder reached its limit, so merging would not enlarge the segment.
    pub is_full: bool,
}

/// Locates one range within its segment.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct RangeInfo {
    pub segment_id: u64,
    pub range_index: u32,
    pub passage_table: Range<u32>,
    pub passage_count: u32,
    pub text_bytes: u64,
    /// The sum of each passage's bytes times its weight.
    pub weighted_bytes: u64,
    pub first_time_ms: i64,
    pub last_time_ms: i64,
}

pub struct Segment {
    pub info: SegmentInfo,
    pub storage: SegmentStorage,
}

pub enum SegmentStorage {
    Memory(Vec<u8>),
    Disk(DirectoryPath),
}

/// The segment is missing, unreadable or damaged, and must be rebuilt.
#[derive(Clone, Copy, Debug)]
pub struct SegmentError;

/// The occurrences of one term in one range.
pub struct Posting {
    pub range_index: u32,
    pub passage_count: u32,
    /// The sum of the passage weight over all occurrences.
    pub weighted_frequency: u32,
    pub locations: Range<u32>,
}

pub struct SegmentReader<'a> {
    info: SegmentInfo,
    source: PayloadSource<'a>,
}

enum PayloadSource<'a> {
    Memory(&'a [u8]),
    File(File),
}

impl SegmentInfo {
    pub fn get_file_name(&self) -> String {
        format!("{:016x}.segment", self.id)
    }

    pub fn get_bucket(&self, term: Term) -> u32 {
        term.unbounded_shr(Term::BITS.saturating_sub(self.bucket_bits)) as u32
    }
}

impl<'a> SegmentReader<'a> {
    pub fn from_payload(info: SegmentInfo, payload: &'a [u8]) -> Self {
        Self { info, source: PayloadSource::Memory(payload) }
    }

    pub fn open_file(info: SegmentInfo, directory: &Directory) -> Result<Self, SegmentError> {
        let file = directory.open_file(&info.get_file_name(), OpenMode::Read).map_err(|_| SegmentError)?;
        Ok(Self { info, source: PayloadSource::File(file) })
    }

    /// In the order of their ranges. Empty if `term` does not occur.
    pub fn read_postings(&self, term: Term) -> Result<Vec<Posting>, SegmentError> {
        let slot_offset = self.info.bucket_table_offset.saturating_add(self.info.get_bucket(term).saturating_mul(4));
        let slots = self.read_bytes(slot_offset..slot_offset.saturating_add(8))?;
        let &[start, end] = slots.as_chunks().0 else { return Err(SegmentError) };
        let bucket = self.read_bytes(u32::from_le_bytes(start)..u32::from_le_bytes(end))?;
        find_postings(&bucket, term).ok_or(SegmentError)
    }

    /// Appends the posting's locations to `locations`, with passage indexes counted from `first_passage`.
    pub fn read_locations(
        &self,
        posting: &Posting,
        range: &RangeInfo,
        first_passage: usize,
        locations: &mut Vec<u64>,
    ) -> Result<(), SegmentError> {
        let bytes = self.read_bytes(posting.locations.clone())?;
        let mut bytes = &*bytes;
        let mut location = 0;
        while let Some(delta) = read_varint(&mut bytes) {
            location += u64::from(delta);
            locations.push(((first_passage as u64) << POSITION_BITS) + location);
        }
        if location >> POSITION_BITS < range.passage_count.into() { Ok(()) } else { Err(SegmentError) }
    }

    /// Appends the passages of `range` to `passages`.
    pub fn read_passages(&self, range: &RangeInfo, passages: &mut Vec<Passage>) -> Result<(), SegmentError> {
        let table = self.read_bytes(range.passage_table.clone())?;
        let records = table.as_chunks().0;
        passages.reserve(records.len());
        for record in records {
            passages.push(Passage::read_record(record).ok_or(SegmentError)?);
        }
        if records.len() == range.passage_count as usize { Ok(()) } else { Err(SegmentError) }
    }

    pub fn verify_checksums(&self) -> Result<(), SegmentError> {
        const BLOCK_BYTES: u32 = 1 << 20;
        for start in (0..self.info.payload_bytes).step_by(BLOCK_BYTES as usize) {
            self.read_bytes(start..self.info.payload_bytes.min(start.saturating_add(BLOCK_BYTES)))?;
        }
        Ok(())
    }

    fn read_bytes(&self, range: Range<u32>) -> Result<Cow<'a, [u8]>, SegmentError> {
        if range.start > range.end || range.end > self.info.payload_bytes {
            return Err(SegmentError);
        }
        let range = range.start as usize..range.end as usize;
        match &self.source {
            PayloadSource::Memory(payload) => Ok(payload[range].into()),
            PayloadSource::File(file) => read_pages(file, self.info.id, self.info.payload_bytes as usize, range)
                .map(Cow::from)
                .map_err(|_| SegmentError),
        }
    }
}

/// Returns `None` if `bucket` is malformed.
fn find_postings(mut bucket: &[u8], term: Term) -> Option<Vec<Posting>> {
    while let Some((entry_term, remainder)) = bucket.split_first_chunk() {
        bucket = remainder;
        let locations_offset = read_varint(&mut bucket)?;
        let postings_bytes = read_varint(&mut bucket)?;
        let postings = bucket.split_off(..postings_bytes as usize)?;
        if Term::from_le_bytes(*entry_term) == term {
            return decode_postings(postings, locations_offset);
        }
    }
    Some(Vec::new())
}

fn decode_postings(mut bytes: &[u8], mut locations_end: u32) -> Option<Vec<Posting>> {
    // A posting is four integers of at least one byte each.
    let mut postings = Vec::with_capacity(bytes.len() / 4);
    while !bytes.is_empty() {
        let range_index = read_varint(&mut bytes)?;
        let passage_count = read_varint(&mut bytes)?;
        let weighted_frequency = read_varint(&mut bytes)?;
        let locations = locations_end..locations_end.checked_add(read_varint(&mut bytes)?)?;
        locations_end = locations.end;
        postings.push(Posting { range_index, passage_count, weighted_frequency, locations });
    }
    Some(postings)
}

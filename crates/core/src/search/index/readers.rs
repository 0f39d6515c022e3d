//! The segments that one query has open. No descriptor outlives the query, and so none outlives an erasure.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::segment::{Segment, SegmentError, SegmentReader, SegmentStorage};
use crate::fs::{Directory, DirectoryPath};

/// Enough for a gigabyte of logs, and well below any system's limit of descriptors.
const MAX_OPEN_SEGMENTS: usize = 96;

#[derive(Default)]
pub struct SegmentReaders<'a> {
    /// That of the last segment on disk.
    directory: Option<(&'a DirectoryPath, Directory)>,
    readers: FxHashMap<u64, SegmentReader<'a>>,
}

impl<'a> SegmentReaders<'a> {
    pub fn open_segment(&mut self, segment: &'a Segment) -> Result<&SegmentReader<'a>, SegmentError> {
        if self.readers.len() > MAX_OPEN_SEGMENTS {
            self.readers.clear();
        }
        let entry = match self.readers.entry(segment.info.id) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let reader = match &segment.storage {
            SegmentStorage::Memory(payload) => SegmentReader::from_payload(segment.info, payload),
            SegmentStorage::Disk(path) => {
                let directory = match self.directory.take() {
                    Some((open_path, directory)) if open_path == path => directory,
                    _ => path.open().map_err(|_| SegmentError)?,
                };
                SegmentReader::open_file(segment.info, &self.directory.insert((path, directory)).1)?
            }
        };
        Ok(entry.insert(reader))
    }
}

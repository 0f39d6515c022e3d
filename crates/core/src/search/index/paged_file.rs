//! A file of checksummed pages, read with positioned reads. It is never memory-mapped, so truncating or damaging it
//! causes an error and not a signal.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::fs::File;

const PAGE_BYTES: usize = 1024;
const PAYLOAD_BYTES: usize = PAGE_BYTES - size_of::<u32>();

pub fn write_pages(file: File, file_id: u64, payload: &[u8]) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(256 * PAGE_BYTES, file);
    for (page_index, page) in payload.chunks(PAYLOAD_BYTES).enumerate() {
        writer.write_all(page)?;
        writer.write_all(&compute_checksum(file_id, page_index, page))?;
    }
    writer.flush()
}

/// Reads `range` of a payload of `payload_bytes`. The caller checks that the range lies within it.
pub fn read_pages(file: &File, file_id: u64, payload_bytes: usize, range: Range<usize>) -> io::Result<Vec<u8>> {
    let first_page = range.start / PAYLOAD_BYTES;
    let end_page = range.end.div_ceil(PAYLOAD_BYTES);
    let file_bytes = payload_bytes + payload_bytes.div_ceil(PAYLOAD_BYTES) * size_of::<u32>();
    let mut pages = vec![0; (end_page * PAGE_BYTES).min(file_bytes) - first_page * PAGE_BYTES];
    positioned_io::ReadAt::read_exact_at(file.file(), (first_page * PAGE_BYTES) as u64, &mut pages)?;
    let mut bytes = Vec::with_capacity(range.len());
    for (page_index, page) in (first_page..).zip(pages.chunks(PAGE_BYTES)) {
        let (payload, checksum) = page.split_last_chunk().ok_or(io::ErrorKind::InvalidData)?;
        if *checksum != compute_checksum(file_id, page_index, payload) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let page_start = page_index * PAYLOAD_BYTES;
        bytes.extend(&payload[range.start.saturating_sub(page_start)..payload.len().min(range.end - page_start)]);
    }
    Ok(bytes)
}

/// Also detects a page from another offset or file.
fn compute_checksum(file_id: u64, page_index: usize, payload: &[u8]) -> [u8; 4] {
    ((xxh3_64(payload) ^ file_id.wrapping_add(page_index as u64)) as u32).to_le_bytes()
}

//! Tells readers in any process which logs may have changed, so that they need not stat every log.
//!
//! The table is a file of fixed size. A session hashes to one slot, and each write to its log stores a new random
//! value there. The file needs no lock and no rotation, and names no session.

use std::io::{Seek, SeekFrom, Write};

use crate::Result;
use crate::fs::OpenMode;
use crate::hash::hash_bytes;
use crate::project::{Project, SessionKey};

pub const SLOT_COUNT: usize = 1024;
const SLOT_BYTES: usize = size_of::<u32>();
const TABLE_FILE: &str = "changes";

/// Called after the log of `session` was written.
pub fn mark_changed(project: &Project, session: &SessionKey) -> Result<()> {
    let mut file = project.get_data_path().open()?.open_file(TABLE_FILE, OpenMode::ReadWrite)?;
    file.seek(SeekFrom::Start((get_slot(session) * SLOT_BYTES) as u64))?;
    Ok(file.write_all(&fastrand::u32(1..).to_le_bytes())?)
}

pub fn get_slot(session: &SessionKey) -> usize {
    hash_bytes(session.as_str()) as usize % SLOT_COUNT
}

/// The value of each slot. A slot that is missing or unreadable is 0.
pub fn read_slots(project: &Project) -> Vec<u32> {
    let max_bytes = (SLOT_COUNT * SLOT_BYTES) as u64;
    let bytes = project.get_data_path().open().and_then(|directory| directory.read_file(TABLE_FILE, max_bytes));
    let mut slots: Vec<_> = bytes.unwrap_or_default().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    slots.resize(SLOT_COUNT, 0);
    slots
}

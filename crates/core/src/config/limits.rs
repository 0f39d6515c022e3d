//! Limits that several modules share.

/// A larger note is not read. Also the upper bound of `maxWriteBytes`.
pub const MAX_NOTE_BYTES: usize = 2 << 20;
/// The maximum number of directory entries that are scanned in one scope.
pub const MAX_SCOPE_ENTRIES: usize = 5_000;

//! A hash that is stable across runs and releases, because stored file names contain it.

pub fn hash_bytes(bytes: impl AsRef<[u8]>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref())
}

/// [`hash_bytes`] as 16 hexadecimal digits.
pub fn hash_to_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("{:016x}", hash_bytes(bytes))
}

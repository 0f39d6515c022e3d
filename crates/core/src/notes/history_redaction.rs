//! Erases the texts that the user redacted from history records.

use super::history_record::{StoredChange, decode_record, encode_record};
use super::history_store::{list_ids, lock_history};
use crate::Result;
use crate::erasure::EraseMode;
use crate::fs::{Directory, DirectoryPath, remove_file, write_atomically};
use crate::secrets::TextDigestSet;

/// Returns the number of records in one scope's `history` that hold a text of `digests`.
pub fn redact_history(history: &DirectoryPath, digests: &TextDigestSet, mode: EraseMode) -> Result<usize> {
    let Some(history) = history.open_existing()? else { return Ok(0) };
    let _lock = (mode == EraseMode::Apply).then(|| lock_history(&history, &Default::default())).transpose()?;
    let mut record_count = 0;
    for name in history.list_names()? {
        if history.read_metadata(&name)?.is_some_and(|metadata| metadata.is_dir()) {
            let directory = history.open_subdirectory(&name)?;
            for id in list_ids(&directory)? {
                record_count += usize::from(redact_record(&directory, id, digests, mode)?);
            }
        }
    }
    Ok(record_count)
}

/// Returns whether the record holds a text of `digests`. A record that cannot be redacted is removed.
fn redact_record(directory: &Directory, id: i64, digests: &TextDigestSet, mode: EraseMode) -> Result<bool> {
    let name = id.to_string();
    let mut replacement = None;
    let bytes = directory.read_file(&name, u64::from(u32::MAX))?;
    if let Some(change) = decode_record(&bytes) {
        let [before, after] = [&change.before, &change.after].map(|file| Some(file.as_ref()?.redact_texts(digests)));
        let paths = format!("{}\n{}", change.record.path, change.record.moved_from.as_deref().unwrap_or_default());
        if !digests.is_found_in(&paths) {
            if before == change.before && after == change.after {
                return Ok(false);
            }
            replacement = Some(encode_record(&StoredChange { record: change.record, before, after }));
        }
    } else if !digests.is_found_in(&String::from_utf8_lossy(&bytes)) {
        return Ok(false);
    }
    match (mode, replacement) {
        (EraseMode::Preview, _) => {}
        (EraseMode::Apply, Some(bytes)) => write_atomically(directory, &name, &bytes, None)?,
        (EraseMode::Apply, None) => {
            remove_file(directory, &name)?;
            directory.sync_entries()?;
        }
    }
    Ok(true)
}

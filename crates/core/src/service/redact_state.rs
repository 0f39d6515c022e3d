//! Redacts the JSON records in each session's state directory, such as its denied calls.

use std::borrow::Cow;

use serde_json::Value;

use crate::Result;
use crate::erasure::EraseMode;
use crate::fs::{DirectoryPath, is_temporary_name, read_json, remove_file, write_json};
use crate::project::{DataDirectory, SessionKey};
use crate::secrets::TextDigestSet;

/// Holds only identifiers, on which finding the session's files depends.
const REGISTRY_FILE: &str = "session.json";

/// Returns the number of records that hold a text of `digests`.
pub(super) fn redact_session_records(
    data_directory: &DataDirectory,
    digests: &TextDigestSet,
    mode: EraseMode,
) -> Result<usize> {
    let Some(state_root) =
        DirectoryPath::from_trusted(data_directory.get_plugin_path().join("state")).open_existing()?
    else {
        return Ok(0);
    };
    let mut record_count = 0;
    for session in state_root.list_names()?.into_iter().filter(|name| !name.starts_with('.')) {
        let path = data_directory.get_session_state_path(&SessionKey::from_directory_name(session));
        let Some(directory) = path.open_existing()? else { continue };
        for name in directory.list_names()? {
            if name.ends_with(".json") && name != REGISTRY_FILE {
                let _lock = (mode == EraseMode::Apply).then(|| data_directory.lock_records()).transpose()?;
                record_count += usize::from(redact_record(&path, &name, digests, mode)?);
            } else if is_temporary_name(&name) && mode == EraseMode::Apply {
                let _lock = data_directory.lock_records()?;
                remove_file(&directory, &name)?;
            }
        }
    }
    Ok(record_count)
}

/// Returns whether the record holds a text of `digests`.
fn redact_record(directory: &DirectoryPath, name: &str, digests: &TextDigestSet, mode: EraseMode) -> Result<bool> {
    let Some(record) = read_json::<Value>(directory, name)? else { return Ok(false) };
    let mut redacted = record.clone();
    redact_strings(&mut redacted, digests);
    if redacted != record && mode == EraseMode::Apply {
        write_json(directory, name, &redacted)?;
    }
    Ok(redacted != record)
}

fn redact_strings(value: &mut Value, digests: &TextDigestSet) {
    match value {
        Value::String(string) => {
            if let Cow::Owned(redacted) = digests.redact(string) {
                *string = redacted;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| redact_strings(item, digests)),
        Value::Object(members) => members.values_mut().for_each(|member| redact_strings(member, digests)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

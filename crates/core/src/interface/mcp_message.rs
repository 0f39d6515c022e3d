//! Parses one line from an MCP client, as tolerantly as a tool call from dsh.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::config::MAX_NOTE_BYTES;
use crate::json::parse_json;
use crate::{Error, Result};

/// JSON encodes a control character of a note in six bytes.
pub const MAX_MESSAGE_BYTES: usize = 8 * MAX_NOTE_BYTES;

pub fn check_message_size(line: &[u8]) -> Result<()> {
    if line.len() > MAX_MESSAGE_BYTES {
        return Err(Error::malformed_argument("MCP message", format!("it has more than {MAX_MESSAGE_BYTES} bytes")));
    }
    Ok(())
}

pub fn parse_message<Message: DeserializeOwned>(line: &[u8]) -> Result<Message> {
    let value = parse_json(&encoding_rs::UTF_8.decode_with_bom_removal(line).0);
    value.and_then(serde_json::from_value).map_err(|error| Error::malformed_argument("MCP message", error))
}

/// The id of a request whose other fields may be invalid. `None` for a notification or a response, which gets no reply.
pub fn find_request_id<Id: DeserializeOwned>(line: &[u8]) -> Option<Id> {
    #[derive(Deserialize)]
    struct Request<Id> {
        id: Id,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    let request: Request<Id> = serde_json::from_str(&encoding_rs::UTF_8.decode_with_bom_removal(line).0).ok()?;
    Some(request.id)
}

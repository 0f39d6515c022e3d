//! The data of a `recall` call's row in the chat. dsh stores it with the session, so it is kept small.

use serde::Serialize;

use crate::project::SessionKey;
use crate::search::{DigestPage, LogExcerpt, SearchResults, SessionDigest, SessionOutline, flatten_text};

const MAX_LINE_BYTES: usize = 120;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum RecallRow {
    Hits(SearchResults),
    Sessions {
        digests: Vec<SessionDigest>,
    },
    /// An outline, or the first and last of the `lines` that were read. The row shows the reply's text.
    Log {
        session: SessionKey,
        title: Option<String>,
        lines: Option<[u32; 2]>,
    },
}

impl From<DigestPage> for RecallRow {
    fn from(DigestPage { mut digests, .. }: DigestPage) -> Self {
        for digest in &mut digests {
            for text in [&mut digest.first_request, &mut digest.last_reply].into_iter().flatten() {
                *text = flatten_text(text, MAX_LINE_BYTES);
            }
            digest.last_request = None;
            digest.changed_files.clear();
            digest.read_files.clear();
        }
        Self::Sessions { digests }
    }
}

impl From<SessionOutline> for RecallRow {
    fn from(SessionOutline { digest, .. }: SessionOutline) -> Self {
        Self::Log { session: digest.session, title: digest.title, lines: None }
    }
}

impl From<LogExcerpt> for RecallRow {
    fn from(LogExcerpt { session, first_line, last_line, .. }: LogExcerpt) -> Self {
        Self::Log { session, title: None, lines: Some([first_line, last_line]) }
    }
}

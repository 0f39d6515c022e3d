//! Every redaction that applies to a text on its way into a log.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use jiff::Timestamp;

use super::known_secrets::KnownSecretStore;
use crate::Result;
use crate::erasure::{ErasedLines, Erasures};
use crate::project::{SessionContext, SessionKey};
use crate::secrets::{KnownSecrets, find_markers, list_contextual_values};

const MAX_LEARNED_VALUES: usize = 128;

/// Belongs to one session.
pub struct Redactor {
    session: SessionKey,
    /// Those of the environment and the dotenv files.
    configured_secrets: KnownSecrets,
    /// Secrets that were redacted in the session, and may recur without their name. Newest first.
    learned_values: VecDeque<String>,
    /// The union of both.
    known_secrets: KnownSecrets,
    pub(super) erasures: Arc<Erasures>,
}

impl Redactor {
    pub(super) fn new(session: SessionKey) -> Self {
        let (configured_secrets, learned_values, known_secrets, erasures) = Default::default();
        Self { session, configured_secrets, learned_values, known_secrets, erasures }
    }

    /// What was erased from this event when it was logged before.
    pub(super) fn get_erased_lines(&self, seq: u32, time: Timestamp) -> &[ErasedLines] {
        self.erasures.get_erased_lines(&self.session, seq, time)
    }

    pub(super) fn update_sources(&mut self, configured_secrets: KnownSecrets, erasures: Arc<Erasures>) {
        self.erasures = erasures;
        if configured_secrets != self.configured_secrets {
            self.known_secrets = configured_secrets.with_values(&self.learned_values);
            self.configured_secrets = configured_secrets;
        }
    }

    /// Makes the secrets in `text` known by value. `script` is the shell script that printed it, or empty.
    /// Returns whether any of them is new.
    pub(super) fn learn_values(&mut self, script: &str, text: &str) -> bool {
        let mut values = list_contextual_values(script, text, MAX_LEARNED_VALUES);
        values.retain(|value| !self.learned_values.contains(value));
        if values.is_empty() {
            return false;
        }
        values.into_iter().for_each(|value| self.learned_values.push_front(value));
        self.learned_values.truncate(MAX_LEARNED_VALUES);
        self.known_secrets = self.configured_secrets.with_values(&self.learned_values);
        true
    }

    /// For a session that ran under another agent, whose environment is unknown.
    pub fn read_for_import(context: &SessionContext) -> Result<Self> {
        let data_directory = &context.data_directory;
        let store = KnownSecretStore::new(Vec::new());
        let known_secrets = store.read_secrets(&context.header.cwd, Vec::new(), data_directory.get_user_home());
        let mut redactor = Self::new(context.session_key.clone());
        redactor.update_sources(known_secrets, Erasures::read(data_directory)?.into());
        Ok(redactor)
    }

    /// Redacted texts come first, because a credential's marker inside one would hide it.
    pub fn redact_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.erasures.redact_texts(text) {
            Cow::Borrowed(text) => self.known_secrets.redact(text),
            Cow::Owned(text) => self.known_secrets.redact(&text).into_owned().into(),
        }
    }
}

/// Splits a title of the form `STEM (NUMBER)`.
pub(super) fn split_fork_title(title: &str) -> Option<(&str, &str)> {
    let numbered_title = title.strip_suffix(')')?.rsplit_once(" (");
    numbered_title.filter(|(_, number)| number.len() <= 2 && number.parse::<u8>().is_ok())
}

/// Redacts a `title` that may be the start of `request`, truncated inside a text that `redact` replaces.
pub fn redact_title(title: &str, request: &str, redact: impl Fn(&str) -> Cow<str>) -> String {
    let collapse_whitespace = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    // A fork's title is its parent's with a number, which hides the point of truncation from the rules.
    let redacted_title = match split_fork_title(title) {
        Some((stem, number)) => format!("{} ({number})", redact(stem)).into(),
        None => redact(title),
    };
    let prefix = title.trim_end_matches('…');
    if !collapse_whitespace(request).starts_with(prefix) {
        return redacted_title.into();
    }
    let redacted_request = collapse_whitespace(&redact(request));
    let common_bytes =
        redacted_title.bytes().zip(redacted_request.bytes()).take_while(|(left, right)| left == right).count();
    let marker = find_markers(&redacted_request).find(|marker| marker.contains(&common_bytes));
    match marker {
        Some(marker) if common_bytes < redacted_title.len() => redacted_request[..marker.end].into(),
        _ => redacted_title.into(),
    }
}

#[test]
fn a_title_keeps_no_part_of_a_secret_that_it_truncates() {
    let request = "log in\nwith password Kq7xw2 and then list the users";
    for (title, expected) in [
        ("log in with", "log in with"),
        ("log in with password", "log in with password"),
        ("log in with password Kq", "log in with password [REDACTED secret setting]"),
        ("log in with password Kq7xw2 and", "log in with password [REDACTED secret setting] and"),
        (&["push ghp", "7kQx2Zr9 (1)"].join("_"), "push [REDACTED GitHub token] (1)"),
        ("Listing users", "Listing users"),
    ] {
        assert_eq!(redact_title(title, request, crate::secrets::redact), expected);
    }
}

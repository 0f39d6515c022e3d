//! Finds texts that the user redacted, given only their salted hashes.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Secret, scan};

const ANCHOR_BYTES: usize = 4;
const ANCHOR_BITS: u32 = 12;

/// Identifies a text without holding it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct TextDigest {
    length: usize,
    /// A short hash of the first bytes, which selects the offsets at which `sha256` is computed.
    anchor: u16,
    salt: String,
    sha256: String,
}

impl TextDigest {
    pub const MIN_TEXT_BYTES: usize = ANCHOR_BYTES;
    pub const MAX_TEXT_BYTES: usize = 4096;

    /// Returns `None` if the length of `text` is outside the limits.
    pub fn new(text: &str) -> Option<Self> {
        let anchor = compute_anchor(text.as_bytes().first_chunk()?);
        let salt = format!("{:032x}", fastrand::u128(..));
        let sha256 = compute_sha256(&salt, text);
        (text.len() <= Self::MAX_TEXT_BYTES).then_some(Self { length: text.len(), anchor, salt, sha256 })
    }

    pub fn matches_text(&self, text: &str) -> bool {
        text.len() == self.length && compute_sha256(&self.salt, text) == self.sha256
    }
}

fn compute_anchor(bytes: &[u8; ANCHOR_BYTES]) -> u16 {
    (u32::from_le_bytes(*bytes).wrapping_mul(0x9e37_79b1) >> (u32::BITS - ANCHOR_BITS)) as u16
}

fn compute_sha256(salt: &str, text: &str) -> String {
    let hash = Sha256::new().chain_update(salt).chain_update(text).finalize();
    hash.as_chunks().0.iter().map(|&half| format!("{:032x}", u128::from_be_bytes(half))).collect()
}

#[derive(Default)]
pub struct TextDigestSet {
    /// Indexed by anchor. Empty if the set is.
    has_anchor: Vec<bool>,
    digests_by_anchor: FxHashMap<u16, Vec<TextDigest>>,
}

impl TextDigestSet {
    pub fn insert_digest(&mut self, digest: TextDigest) {
        self.has_anchor.resize(1 << ANCHOR_BITS, false);
        if let Some(has_anchor) = self.has_anchor.get_mut(usize::from(digest.anchor))
            && digest.length >= ANCHOR_BYTES
        {
            *has_anchor = true;
            self.digests_by_anchor.entry(digest.anchor).or_default().push(digest);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.has_anchor.is_empty()
    }

    pub fn contains_text(&self, text: &str) -> bool {
        self.digests_by_anchor.values().flatten().any(|digest| digest.matches_text(text))
    }

    /// Replaces each text of the set with a marker, also where colour codes interrupt it.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return text.into();
        }
        let find_texts = |text: &str, secrets: &mut Vec<Secret>| self.find_texts(text, secrets);
        scan::redact_values_in_sequences(scan::redact_matches(text, find_texts), find_texts)
    }

    pub fn is_found_in(&self, text: &str) -> bool {
        matches!(self.redact(text), Cow::Owned(_))
    }

    /// Like [`Self::redact`] for a file's content, which becomes UTF-8 if it changes.
    pub fn redact_bytes<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match self.redact(&encoding_rs::UTF_8.decode(bytes).0) {
            Cow::Borrowed(_) => bytes.into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }

    fn find_texts(&self, text: &str, secrets: &mut Vec<Secret>) {
        for (start, window) in text.as_bytes().array_windows().enumerate() {
            let anchor = compute_anchor(window);
            if !self.has_anchor[usize::from(anchor)] {
                continue;
            }
            for digest in &self.digests_by_anchor[&anchor] {
                let span = start..start.saturating_add(digest.length);
                if text.get(span.clone()).is_some_and(|candidate| digest.matches_text(candidate)) {
                    secrets.push(Secret { kind: "text", span });
                }
            }
        }
    }
}

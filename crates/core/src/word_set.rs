//! A static set of words with ASCII case-insensitive lookup.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

const MAX_WORD_BYTES: usize = 24;

pub struct WordSet {
    words: &'static str,
    index: OnceLock<FxHashSet<&'static [u8]>>,
}

impl WordSet {
    /// `words` is lowercase and separated by whitespace.
    pub const fn new(words: &'static str) -> Self {
        Self { words, index: OnceLock::new() }
    }

    pub fn contains(&self, word: &str) -> bool {
        let mut buffer = [0; MAX_WORD_BYTES];
        let Some(lowercase) = buffer.get_mut(..word.len()) else {
            return false;
        };
        lowercase.copy_from_slice(word.as_bytes());
        lowercase.make_ascii_lowercase();
        let index = self.index.get_or_init(|| self.words.split_whitespace().map(str::as_bytes).collect());
        index.contains(&*lowercase)
    }
}

//! Splits a line into the terms by which a paraphrase is recognised.

use std::borrow::Cow;

use crate::hash::hash_bytes;
use crate::word_set::WordSet;

static STOP_WORDS: WordSet = WordSet::new(
    "a about all also am an and any are as at be been but by can could did do does for from got had has have he her him
     his i if in into is it its just ll m me my no not now of ok okay on or our please re s she should so t than that the
     their them then there these they this to too user users ve was we were what when which who will with would you your",
);
/// Words with which a user asks for a note, and an agent confirms one.
static CUE_WORDS: WordSet =
    WordSet::new("remember remembered remembering memorize memorise memory note noted notes save saved saving");
const CHINESE_CUE_WORDS: [&str; 7] = ["记住", "記住", "记下", "記下", "记得", "记录", "保存"];
const CHINESE_STOP_CHARACTERS: &str = "的了是我你他她们們在和请請把吗嗎呢吧";

#[derive(Default)]
pub struct LineTerms {
    /// The hashes of the lowercase words, and of the character pairs of text that has no spaces. Sorted and distinct.
    pub hashes: Vec<u64>,
    /// The subset that looks like a proper name or an identifying number.
    pub names: Vec<u64>,
    pub has_cue_word: bool,
}

impl LineTerms {
    pub fn new(line: &str) -> Self {
        let mut terms = Self::default();
        for (index, word) in split_words(line).enumerate() {
            if CUE_WORDS.contains(word) {
                terms.has_cue_word = true;
            } else if !STOP_WORDS.contains(word) {
                let hash = hash_word(word);
                terms.hashes.push(hash);
                let is_capitalized = index > 0 && word.starts_with(char::is_uppercase);
                if word.len() >= 5 && (is_capitalized || word.contains(|character: char| character.is_ascii_digit())) {
                    terms.names.push(hash);
                }
            }
        }
        if !line.is_ascii() {
            terms.add_character_pairs(line);
        }
        terms.hashes.sort_unstable();
        terms.hashes.dedup();
        terms
    }

    fn add_character_pairs(&mut self, line: &str) {
        self.has_cue_word |= CHINESE_CUE_WORDS.iter().any(|word| line.contains(word));
        for run in line.split(|character| !is_unspaced(character) || CHINESE_STOP_CHARACTERS.contains(character)) {
            for ((start, _), (offset, second)) in run.char_indices().zip(run.char_indices().skip(1)) {
                self.hashes.push(hash_bytes(&run[start..offset + second.len_utf8()]));
            }
        }
    }
}

pub fn split_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() || is_unspaced(character)).filter(|word| !word.is_empty())
}

/// Ignores letter case and a plural `s`.
pub fn hash_word(word: &str) -> u64 {
    let is_lowercase = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    let lowercase = if is_lowercase { Cow::from(word) } else { word.to_lowercase().into() };
    hash_bytes(lowercase.strip_suffix('s').filter(|stem| stem.len() >= 3).unwrap_or(&lowercase))
}

/// Whether `character` belongs to Thai, kana, Han or Hangul, in which spaces do not delimit every word.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{20000}'..='\u{323af}')
}

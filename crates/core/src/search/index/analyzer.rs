//! Converts text to terms.
//!
//! Case, accents, width and Traditional characters are folded, and English is stemmed. An identifier counts both whole
//! and in parts. In scripts without spaces, each character and each pair of characters is a term.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::irregular_forms::get_base_form;
use crate::hash::hash_bytes;

const MAX_TERM_BYTES: usize = 64;
const MAX_CACHED_WORDS: usize = 50_000;
/// A hexadecimal hash is also indexed by this many leading digits.
const HASH_PREFIX_BYTES: usize = 6;

/// OpenCC's table from Traditional to Simplified characters.
static SIMPLIFIED_CHARACTERS: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| hanconv::RawDictionary::TSCharacters.iter().collect());

/// The hash of a normalized word.
pub type Term = u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    /// A part of the preceding word, at the same position.
    Part,
    /// The leading digits of the preceding word, at the same position.
    HashPrefix,
    Unigram,
    /// The two preceding unigrams, at the position of the second.
    Bigram,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub term: Term,
    pub kind: TokenKind,
    pub position: u32,
    pub span: Range<usize>,
}

/// Caches the tokens of each word, because stemming costs more than the rest of indexing.
#[derive(Default)]
pub struct Analyzer {
    /// From the hash of a word to its range of `cached_tokens`.
    cached_words: FxHashMap<u64, Range<u32>>,
    /// Spans are relative to the word.
    cached_tokens: Vec<Token>,
}

impl Analyzer {
    pub fn visit_tokens(&mut self, text: &str, mut visit: impl FnMut(Token)) {
        let mut position = 0;
        let mut offset = 0;
        let mut previous_unigram: Option<Token> = None;
        while let Some(span) = find_word(text, offset) {
            offset = span.end;
            let tokens = self.analyze_word(&text[span.clone()]);
            for cached in tokens {
                let span = span.start + cached.span.start..span.start + cached.span.end;
                let token = Token { position, span, ..*cached };
                visit(token.clone());
                if token.kind == TokenKind::Unigram
                    && let Some(previous) = previous_unigram.replace(token.clone())
                    && previous.span.end == token.span.start
                {
                    let term = hash_bytes([previous.term.to_le_bytes(), token.term.to_le_bytes()].as_flattened());
                    visit(Token { term, kind: TokenKind::Bigram, position, span: previous.span.start..token.span.end });
                }
            }
            position += u32::from(!tokens.is_empty());
        }
    }

    pub fn collect_tokens(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.visit_tokens(text, |token| tokens.push(token));
        tokens
    }

    #[inline]
    fn analyze_word(&mut self, word: &str) -> &[Token] {
        let key = hash_bytes(word);
        let range = match self.cached_words.get(&key) {
            Some(range) => range.clone(),
            None => self.cache_word(key, word),
        };
        &self.cached_tokens[range.start as usize..range.end as usize]
    }

    fn cache_word(&mut self, key: u64, word: &str) -> Range<u32> {
        if self.cached_tokens.len() >= 2 * MAX_CACHED_WORDS {
            self.cached_words.clear();
            self.cached_tokens.clear();
        }
        let start = self.cached_tokens.len() as u32;
        append_word_tokens(word, &mut self.cached_tokens);
        let range = start..self.cached_tokens.len() as u32;
        self.cached_words.insert(key, range.clone());
        range
    }
}

/// The next word, or character of a script without spaces, at or after `offset`.
#[inline]
fn find_word(text: &str, mut offset: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    loop {
        let byte = *bytes.get(offset)?;
        if is_ascii_word_byte(byte) {
            break;
        }
        if byte.is_ascii() {
            offset += 1;
            continue;
        }
        let character = text[offset..].chars().next()?;
        if is_unspaced(character) {
            let remainder = text[offset + character.len_utf8()..].trim_start_matches(is_voicing_mark);
            return Some(offset..text.len() - remainder.len());
        }
        if is_word_character(character) {
            break;
        }
        offset += character.len_utf8();
    }
    let mut end = offset;
    while end < bytes.len() && is_ascii_word_byte(bytes[end]) {
        end += 1;
    }
    if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
        end = text.len() - text[end..].trim_start_matches(is_word_character).len();
    }
    Some(offset..end)
}

#[inline]
fn is_ascii_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

fn is_word_character(c: char) -> bool {
    c == '_' || !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
}

/// Whether `c` belongs to a script that puts no spaces between words, or joins particles to them.
fn is_unspaced(c: char) -> bool {
    match c {
        '\u{4e00}'..='\u{9fff}' => true,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => {
            c.is_alphanumeric() || is_combining_mark(c)
        }
        '\u{3005}'..='\u{3007}'
        | '\u{3040}'..='\u{4dff}'
        | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}'
        | '\u{20000}'..='\u{3ffff}' => c.is_alphanumeric(),
        _ => false,
    }
}

fn is_voicing_mark(c: char) -> bool {
    matches!(c, '\u{3099}' | '\u{309a}' | '\u{ff9e}' | '\u{ff9f}')
}

fn append_word_tokens(word: &str, tokens: &mut Vec<Token>) {
    let mut append_token = |term, kind, span| tokens.push(Token { term, kind, position: 0, span });
    if word.starts_with(is_unspaced) {
        let normalized: String = word.nfkc().collect();
        let simplified = SIMPLIFIED_CHARACTERS.get(normalized.as_str()).copied().unwrap_or(&normalized);
        return append_token(hash_bytes(simplified), TokenKind::Unigram, 0..word.len());
    }
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}');
    let folded: String = if word.is_ascii() { word.into() } else { word.nfkd().filter(|c| !is_accent(c)).collect() };
    let parts = split_identifier(&folded);
    if parts.is_empty() {
        return;
    }
    append_token(hash_term(&folded.replace('_', "")), TokenKind::Word, 0..word.len());
    let is_hash = word.len() > HASH_PREFIX_BYTES
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (word.len() == HASH_PREFIX_BYTES + 1 || word.contains(|c: char| c.is_ascii_alphabetic()));
    if is_hash {
        return append_token(hash_term(&word[..HASH_PREFIX_BYTES]), TokenKind::HashPrefix, 0..word.len());
    }
    // Base64 splits into many short parts, which no query contains.
    if parts.len() > 1 && (parts.len() <= 3 || 2 * folded.len() >= 5 * parts.len()) {
        for part in parts {
            let term = hash_term(&folded[part.clone()]);
            append_token(term, TokenKind::Part, if word.is_ascii() { part } else { 0..word.len() });
        }
    }
}

/// Splits at `_`, between digits and letters, and before a capital that starts a word.
fn split_identifier(word: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut previous = '_';
    for (offset, c) in word.char_indices() {
        let end = offset + c.len_utf8();
        let starts_word = c.is_uppercase() && (previous.is_lowercase() || word[end..].starts_with(char::is_lowercase));
        match parts.last_mut() {
            _ if c == '_' => {}
            Some(part) if previous != '_' && c.is_numeric() == previous.is_numeric() && !starts_word => part.end = end,
            _ => parts.push(offset..end),
        }
        previous = c;
    }
    parts
}

fn hash_term(word: &str) -> Term {
    let lowercase = word[..word.floor_char_boundary(MAX_TERM_BYTES)].to_lowercase().replace('ß', "ss");
    if !lowercase.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return hash_bytes(lowercase);
    }
    hash_bytes(frostem::Stemmer::new(frostem::Algorithm::English).stem(get_base_form(&lowercase)).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_terms(text: &str) -> Vec<Term> {
        Analyzer::default().collect_tokens(text).iter().map(|token| token.term).collect()
    }

    #[test]
    fn words_and_identifiers_are_split_and_stemmed() {
        for (text, expected) in [
            ("Retried src/max_retries.rs", "retri src maxretri max retri rs"),
            ("parseHTTPBody __init__ E4417", "parsehttpbodi pars http bodi init e4417 e 4417"),
            ("wrote writing brokenBuild", "write write brokenbuild break build"),
            ("CAFÉ cafe\u{301} ＲＥＤＩＳ", "cafe cafe redi"),
            ("9F3c1a7b2d ___ 🦊 1799274318", "9f3c1a7b2d 9f3c1a 1799274318"),
            ("修 redis池。ﾊﾞ", "修 redi 池 バ"),
        ] {
            assert_eq!(list_terms(text), expected.split(' ').map(hash_bytes).collect::<Vec<_>>(), "{text}");
        }
    }

    #[test]
    fn traditional_and_simplified_text_have_the_same_terms() {
        assert_eq!(list_terms("測試環境"), list_terms("测试环境"));
        assert_eq!(list_terms("測試環境").len(), 7);
    }
}

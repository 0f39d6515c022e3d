//! The pass over long words: vendor tokens, tokens in URL paths, and random strings with no name.

use std::ops::Range;

use super::entropy::{
    compute_randomness, has_character_sequence, has_digit, has_mixed_case, is_encoded_text, is_hexadecimal,
};
use super::slices::{get_line_before, get_span, is_truncation_point, push_secret, split_words};
use super::values::is_masked;
use super::{Secret, private_keys, urls, vendors};
use crate::word_set::WordSet;

pub const RANDOM_STRING_KIND: &str = "random string";
/// Every complete token has this many consecutive URL-safe characters.
const MIN_RUN_BYTES: usize = 16;
/// A longer word is encoded data, in which a vendor's prefix occurs by chance.
const MAX_WORD_BYTES: usize = 2048;
const RANDOM_STRING_BYTES: Range<usize> = 32..200;
const MIN_TRUNCATED_RANDOM_STRING_BYTES: usize = 24;
/// The line width of MIME and of `base64`. Private keys are wrapped at 64 or 70 columns.
const MIME_LINE_BYTES: usize = 76;

/// Words that mark a following random string as a digest, an identifier or public data.
pub static PUBLIC_VALUE_LABELS: WordSet = WordSet::new(
    "sha md blake hash hashes digest checksum sum integrity etag fingerprint thumbprint commit revision rev id ids uuid
     guid cid ipfs nonce public pub pubkey publishable pk ssh ecdsa cert certificate cursor address wallet tx txid
     base data chatcmpl msg req call toolu resp asst thread run file cus price pi cs evt trace request page next
     continuation site build version",
);

/// A bit for the characters of a run, and a bit for the characters of the word that contains the run.
const RUN: u8 = 1;
const WORD: u8 = 2;
const CHARACTER_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => RUN | WORD,
            b'+' | b'/' | b'=' | b'.' | b'~' | b':' => WORD,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub fn find_vendor_tokens(text: &str, secrets: &mut Vec<Secret>) {
    for_each_candidate(text, |word| find_vendor_tokens_in_word(text, word, secrets));
}

/// Adds vendor and URL tokens to `secrets`. Returns the random strings, which any other rule labels better.
pub fn find_tokens(text: &str, secrets: &mut Vec<Secret>) -> Vec<Secret> {
    let mut random_strings = Vec::new();
    for_each_candidate(text, |word| {
        find_vendor_tokens_in_word(text, word, secrets);
        if word.len() > MAX_WORD_BYTES {
            return;
        }
        if word.contains("://") {
            urls::find_path_tokens(text, word, secrets);
        } else {
            find_random_strings(text, word, &mut random_strings);
        }
    });
    private_keys::remove_public_block_matches(text, &mut random_strings);
    random_strings
}

/// Visits each word that has a long run which may be generated, and the last word, which may be a truncated token.
fn for_each_candidate<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let mut start = 0;
    let mut visited_end = 0;
    // Testing each window from its end skips most of the text.
    while let Some(window) = bytes.get(start..start + MIN_RUN_BYTES) {
        if let Some(index) = window.iter().rposition(|&byte| !is_in_class(byte, RUN)) {
            start += index + 1;
            continue;
        }
        let run = &text[start..find_class_end(bytes, start + MIN_RUN_BYTES, RUN)];
        let sample = &run[..run.len().min(MAX_WORD_BYTES)];
        let has_token_characters =
            has_digit(sample) || sample.bytes().filter(u8::is_ascii_uppercase).count() * 5 >= sample.len();
        if has_token_characters && (compute_randomness(sample) >= 28 || sample.contains("sk-")) {
            visited_end = find_class_end(bytes, start + run.len(), WORD);
            visit(&text[find_class_start(bytes, start, WORD)..visited_end]);
        }
        start = visited_end.max(start + run.len());
    }
    let end = text.trim_end_matches(['…', '\n']).len();
    if end > visited_end {
        let last_word = &text[find_class_start(bytes, end, WORD)..end];
        if has_digit(last_word) || has_mixed_case(last_word) {
            visit(last_word);
        }
    }
}

fn is_in_class(byte: u8, class: u8) -> bool {
    CHARACTER_CLASSES[usize::from(byte)] & class != 0
}

fn find_class_start(bytes: &[u8], offset: usize, class: u8) -> usize {
    bytes[..offset].iter().rposition(|&byte| !is_in_class(byte, class)).map_or(0, |index| index + 1)
}

fn find_class_end(bytes: &[u8], offset: usize, class: u8) -> usize {
    // Whole chunks are tested without branches, for words as long as an encoded image.
    let is_full =
        |chunk: &&[u8; 8]| chunk.iter().fold(class, |bits, &byte| bits & CHARACTER_CLASSES[usize::from(byte)]) != 0;
    let offset = offset + 8 * bytes[offset..].as_chunks().0.iter().take_while(is_full).count();
    offset + bytes[offset..].iter().take_while(|&&byte| is_in_class(byte, class)).count()
}

fn find_vendor_tokens_in_word(text: &str, word: &str, secrets: &mut Vec<Secret>) {
    let span = get_span(text, word);
    let mut matched_end = 0;
    let mut match_at = |start: usize| {
        if (matched_end..span.end).contains(&start)
            && let Some(secret) = vendors::match_prefixed_token(text, start)
        {
            matched_end = secret.span.end;
            secrets.push(secret);
        }
    };
    if word.len() > MAX_WORD_BYTES {
        match_at(span.start);
        memchr::memchr3_iter(b'=', b':', b'.', word.as_bytes()).for_each(|index| match_at(span.start + index + 1));
        return;
    }
    span.clone().filter(|&start| is_token_start(&text.as_bytes()[..start])).for_each(match_at);
    vendors::find_structured_tokens(word, span.start, secrets);
}

/// Whether a token can start after `before`, which may end in an escaped newline, `%20` or an escaped colour code.
fn is_token_start(before: &[u8]) -> bool {
    match before {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        [.., b'[' | b';', b'0'..=b'9', b'm'] | [.., b'[' | b';', _, b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

fn find_random_strings(text: &str, word: &str, secrets: &mut Vec<Secret>) {
    let follows_backslash = text[..get_span(text, word).start].ends_with('\\');
    let word = word.strip_prefix(['n', 'r', 't']).filter(|_| follows_backslash).unwrap_or(word);
    for part in word.split([':', '.', '=']) {
        if part.len() < MIN_TRUNCATED_RANDOM_STRING_BYTES || part.len() == MIME_LINE_BYTES {
            continue;
        }
        let span = get_span(text, part);
        let is_truncated = part.len() < RANDOM_STRING_BYTES.start && is_truncation_point(&text[span.end..]);
        let is_character_class =
            text[..span.start].ends_with('[') && text[span.end..].starts_with(']') && !has_digit(part);
        if !is_character_class
            && (RANDOM_STRING_BYTES.contains(&part.len()) || is_truncated)
            && is_random_string(part)
            && !has_public_label(get_line_before(text, span.start, 48), part)
        {
            let padding_bytes = text[span.end..].bytes().take(2).take_while(|&byte| byte == b'=').count();
            push_secret(secrets, RANDOM_STRING_KIND, text, &text[span.start..span.end + padding_bytes]);
        }
    }
}

/// Whether `value` is random enough to be a key with no other evidence. Hexadecimal is excluded: it is usually a hash.
pub fn is_random_string(value: &str) -> bool {
    let count_bytes = |predicate: fn(&u8) -> bool| value.bytes().filter(predicate).count();
    has_mixed_case(value)
        && count_bytes(u8::is_ascii_uppercase).min(count_bytes(u8::is_ascii_lowercase)) * 6 >= value.len()
        && count_bytes(u8::is_ascii_punctuation) * 7 <= value.len()
        && compute_randomness(value) >= if has_digit(value) { 52 } else { 62 }
        && !is_hexadecimal(value.trim_start_matches("0x"))
        && !has_character_sequence(value)
        && !is_masked(value)
        && !is_encoded_text(value)
}

/// Whether the last words of `before`, or a prefix of `value` such as `sha512-`, label `value` as public.
fn has_public_label(before: &str, value: &str) -> bool {
    const PUBLIC_PREFIXES: [&str; 6] = ["AAAA", "Qm", "iVBOR", "R0lGOD", "_Z", "_R"];
    let prefixes = value.split_inclusive(['-', '_', '/']).take_while(|part| part.len() < 14).take(2);
    let labels: Vec<_> = split_words(before).filter(|word| !has_digit(word)).collect();
    let mut words = labels.into_iter().rev().take(3).chain(prefixes.flat_map(|prefix| split_words(prefix).next()));
    before.ends_with("h1:")
        || PUBLIC_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
        || words.any(|word| PUBLIC_VALUE_LABELS.contains(word))
}

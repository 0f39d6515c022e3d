//! Distinguishes generated strings from words and identifiers.
//!
//! Shannon entropy does not separate the two at the length of a key, so the measure is the share of adjacent
//! character pairs that are rare in identifiers: about 70% in random base62, and below 25% in camelCase.

use super::slices::split_alphanumeric;

/// For each letter from `a` to `z`, the letters that commonly follow it in English words and identifiers.
const COMMON_SUCCESSORS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeilorsuy",
    "acehiklortu",
    "adeilorsuy",
    "acdefglmnpqrstvwxy",
    "aefilortu",
    "aeghilnrsu",
    "aeiotu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeimopsu",
    "acdefgiknostuvy",
    "bcdfgiklmnoprstuvw",
    "aehiloprstu",
    "u",
    "acdegikmnorstuvy",
    "acehiklopstuwy",
    "acehiloprstuy",
    "abcdegilmnprst",
    "aeio",
    "aehinor",
    "cipt",
    "elmnops",
    "aeio",
];
const SUCCESSOR_MASKS: [u32; 26] = build_successor_masks();

const fn build_successor_masks() -> [u32; 26] {
    let mut masks = [0; 26];
    let mut letter_index = 0;
    while letter_index < masks.len() {
        let mut successors = COMMON_SUCCESSORS[letter_index].as_bytes();
        while let [successor, rest @ ..] = successors {
            masks[letter_index] |= 1 << (*successor - b'a');
            successors = rest;
        }
        letter_index += 1;
    }
    masks
}

/// Returns the percentage of rare pairs in `value`. Pairs of digits and pairs with punctuation are not counted.
pub fn compute_randomness(value: &str) -> usize {
    let mut pair_count = 0;
    let mut rare_count = 0;
    for &[first, second] in value.as_bytes().array_windows() {
        let is_rare = match (first, second) {
            (b'a'..=b'z', b'A'..=b'Z') => true,
            (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z' | b'A'..=b'Z') => {
                let mask = SUCCESSOR_MASKS[usize::from(first.to_ascii_lowercase() - b'a')];
                mask & (1 << (second.to_ascii_lowercase() - b'a')) == 0
            }
            (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') | (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => true,
            _ => continue,
        };
        pair_count += 1;
        rare_count += usize::from(is_rare);
    }
    rare_count * 100 / pair_count.max(1)
}

/// Whether `value` looks like the output of a key generator: hexadecimal, a UUID, or random in any other alphabet.
pub fn is_generated(value: &str) -> bool {
    if value.len() < 16 || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
        return false;
    }
    let is_random_part = |part: &str| part.len() >= 16 && (is_hexadecimal(part) || compute_randomness(part) >= 42);
    is_uuid(value)
        || split_alphanumeric(value).any(is_random_part)
        || compute_randomness(value) >= 55 && split_alphanumeric(value).any(|part| part.len() >= 7)
}

pub fn is_hexadecimal(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit()) && has_letter_and_digit(value)
}

pub fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && value.split('-').flat_map(str::bytes).all(|byte| byte.is_ascii_hexdigit())
}

pub fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn has_letter(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

pub fn has_letter_and_digit(value: &str) -> bool {
    has_letter(value) && has_digit(value)
}

pub fn has_lowercase(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub fn has_mixed_case(value: &str) -> bool {
    has_lowercase(value) && value.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether `value` holds consecutive character codes, as an alphabet constant or a made-up example does.
pub fn has_character_sequence(value: &str) -> bool {
    value.as_bytes().chunk_by(|&first, &second| first.wrapping_add(1) == second).any(|run| run.len() >= 8)
}

/// Whether `value`, read as base64, decodes to printable ASCII. Its characters are then not random.
pub fn is_encoded_text(value: &str) -> bool {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    value.as_bytes().as_chunks::<4>().0.iter().all(|group| {
        let bits = group.iter().try_fold(0, |bits, byte| Some(bits << 6 | memchr::memchr(*byte, ALPHABET)? as u32));
        let is_printable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        bits.map_or(group.contains(&b'='), |bits| bits.to_be_bytes()[1..].iter().all(is_printable))
    })
}

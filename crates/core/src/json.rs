//! Parses JSON produced by JavaScript, whose strings can contain lone surrogates.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::Error as _;
use serde_json::Value;

/// A parsed value takes up to 70 times the memory of its text.
const MAX_VALUE_COUNT: usize = 250_000;

/// Matches an escaped backslash, a surrogate pair, or (in group 1) a lone surrogate.
static ESCAPE_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
        .expect("a valid pattern")
});

/// Parses `json`, replacing each lone surrogate with U+FFFD. serde alone rejects the whole document.
pub fn parse_json(json: &str) -> serde_json::Result<Value> {
    check_value_count(json.as_bytes())?;
    serde_json::from_str(json).or_else(|_| {
        let replace_lone_surrogate = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
        serde_json::from_str(&ESCAPE_SEQUENCE.replace_all(json, replace_lone_surrogate))
    })
}

/// Rejects a document with more than `MAX_VALUE_COUNT` array items and object members, without parsing it.
pub fn check_value_count(json: &[u8]) -> serde_json::Result<()> {
    if json.len() <= MAX_VALUE_COUNT || memchr::memchr3_iter(b',', b'[', b'{', json).count() < MAX_VALUE_COUNT {
        return Ok(());
    }
    let mut value_count = 0;
    let mut is_in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => value_count += 1,
            _ => {}
        }
    }
    if value_count >= MAX_VALUE_COUNT {
        return Err(serde_json::Error::custom(format!("the JSON has more than {MAX_VALUE_COUNT} values")));
    }
    Ok(())
}

#[test]
fn the_number_of_values_is_limited_and_that_of_commas_in_a_string_is_not() {
    let items = "0,".repeat(MAX_VALUE_COUNT);
    assert!(parse_json(&format!("[{items}0]")).unwrap_err().to_string().contains("more than 250000 values"));
    assert!(parse_json(&format!(r#"["\"{items}"]"#)).is_ok());
}

#[test]
fn only_lone_surrogates_are_replaced() {
    assert_eq!(parse_json(r#""\ud83e \ud83e\udd8a \\ud83e""#).unwrap(), "\u{fffd} 🦊 \\ud83e");
}

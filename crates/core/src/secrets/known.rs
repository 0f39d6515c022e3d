//! Redaction by value, for the secrets of the process environment and of dotenv files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};

use super::entropy::{has_letter, is_generated};
use super::names::{NameClass, classify_name};
use super::slices::{is_truncation_point, split_words};
use super::values::{Context, is_long_literal, is_possible_secret, is_secret_value};
use super::{Secret, env_file, scan};
use crate::word_set::WordSet;

const MIN_VALUE_BYTES: usize = 6;
/// A shorter value of only letters or only digits also occurs in unrelated text.
const MIN_PLAIN_VALUE_BYTES: usize = 10;
/// The prefix length that matches where the text is cut off, and the length that matches anywhere.
const MIN_TRUNCATED_PREFIX_BYTES: usize = 8;
const MIN_PREFIX_BYTES: usize = 20;

/// Variables of the operating system whose names contain a secret's word.
static SYSTEM_VARIABLES: WordSet = WordSet::new(
    "pwd oldpwd gdmsession ssh_auth_sock term_session_id wt_session session_manager desktop_session xdg_session_desktop",
);

/// An immutable set of secret values, held in memory only. Clones share the set.
#[derive(Clone, Default)]
pub struct KnownSecrets {
    index: Option<Arc<ValueIndex>>,
}

struct ValueIndex {
    sorted_values: Vec<String>,
    /// Matches the first `MIN_TRUNCATED_PREFIX_BYTES` of each value.
    prefix_searcher: AhoCorasick,
}

impl KnownSecrets {
    /// Collects the `environment` values that have a secret's name, and each value in `env_file_texts` that could be
    /// a secret whatever its name. Credentials inside a value, such as a URL's password, count in both.
    pub fn new(
        environment: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
        env_file_texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let mut values = BTreeSet::new();
        for (name, value) in environment {
            let value = value.as_ref();
            if is_named_secret(name.as_ref(), value) {
                insert_value(&mut values, value);
            }
            insert_embedded_secrets(&mut values, value);
        }
        for text in env_file_texts {
            for (name, value) in env_file::parse_assignments(text.as_ref()) {
                if is_env_file_secret(name, value) {
                    insert_value(&mut values, value);
                }
                insert_embedded_secrets(&mut values, value);
            }
        }
        Self::from_values(values)
    }

    /// This set together with `values`.
    pub fn with_values<'a>(&self, values: impl IntoIterator<Item = &'a String>) -> Self {
        let mut all_values: BTreeSet<_> = self.index.iter().flat_map(|index| &index.sorted_values).cloned().collect();
        for value in values {
            insert_value(&mut all_values, value);
        }
        Self::from_values(all_values)
    }

    fn from_values(values: BTreeSet<String>) -> Self {
        if values.is_empty() {
            return Self::default();
        }
        let prefixes = values.iter().map(|value| &value.as_bytes()[..value.len().min(MIN_TRUNCATED_PREFIX_BYTES)]);
        let prefix_searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(prefixes)
            .expect("the prefixes are within the automaton's size limit");
        Self { index: Some(Arc::new(ValueIndex { sorted_values: values.into_iter().collect(), prefix_searcher })) }
    }

    /// Like [`super::redact`], and also replaces each known value.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let Some(index) = &self.index else { return super::redact(text) };
        let redacted = scan::redact_matches(text, |text, secrets| {
            scan::apply_all_rules(text, secrets);
            index.find_values(text, secrets);
        });
        scan::redact_values_in_sequences(redacted, |text, secrets| index.find_values(text, secrets))
    }

    /// Returns the first known value in `after` that `before` lacks.
    pub fn find_first_added(&self, before: &str, after: &str) -> Option<Secret> {
        let index = self.index.as_ref()?;
        scan::find_first_added_match(before, after, |text, secrets| index.find_values(text, secrets))
    }
}

impl PartialEq for KnownSecrets {
    fn eq(&self, other: &Self) -> bool {
        self.index.as_ref().map(|index| &index.sorted_values) == other.index.as_ref().map(|index| &index.sorted_values)
    }
}

impl fmt::Debug for KnownSecrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value_count = self.index.as_ref().map_or(0, |index| index.sorted_values.len());
        formatter.debug_struct("KnownSecrets").field("value_count", &value_count).finish_non_exhaustive()
    }
}

impl ValueIndex {
    fn find_values(&self, text: &str, secrets: &mut Vec<Secret>) {
        let mut offset = 0;
        while let Some(prefix) = self.prefix_searcher.find(&text.as_bytes()[offset..]) {
            let start = offset + prefix.start();
            offset = start + 1;
            if let Some(length) = self.measure_match(&text[start..], prefix.len()) {
                offset = start + length;
                secrets.push(Secret { kind: "known secret", span: start..offset });
            }
        }
    }

    /// Returns the length of the longest value, or long enough prefix of one, that `text` starts with.
    fn measure_match(&self, text: &str, prefix_bytes: usize) -> Option<usize> {
        let prefix = &text.as_bytes()[..prefix_bytes];
        let first_index = self.sorted_values.partition_point(|value| value.as_bytes() < prefix);
        let candidates =
            self.sorted_values[first_index..].iter().take_while(|value| value.as_bytes().starts_with(prefix));
        let lengths = candidates.filter_map(|value| {
            let common_bytes = value.bytes().zip(text.bytes()).take_while(|(left, right)| left == right).count();
            let length = text.floor_char_boundary(common_bytes);
            let is_truncated = length >= MIN_TRUNCATED_PREFIX_BYTES && is_truncation_point(&text[length..]);
            let is_long_prefix = length >= MIN_PREFIX_BYTES && is_generated(&text[..length]);
            (length == value.len() || is_truncated || is_long_prefix).then_some(length)
        });
        lengths.max()
    }
}

fn is_named_secret(name: &str, value: &str) -> bool {
    let Some(class) = classify_name(name).filter(|_| !SYSTEM_VARIABLES.contains(name)) else {
        return false;
    };
    let is_non_ascii_password = class == NameClass::Password && !value.is_ascii() && !value.starts_with(['/', '<']);
    // `MAIL_AUTH` holds a secret, whereas `AUTH_FLOW` selects one of several modes.
    let ends_with_secret_word = split_words(name).last().and_then(classify_name).is_some();
    ends_with_secret_word && is_long_literal(value)
        || is_secret_value(value, class, Context::Environment)
        || is_possible_secret(value)
        || is_non_ascii_password
}

/// Whether the assignment of `value` to `name` in a dotenv file holds a secret.
pub fn is_env_file_secret(name: &str, value: &str) -> bool {
    let is_multiline_key = value.contains('\n') && value.lines().any(|line| is_generated(line.trim()));
    is_named_secret(name, value) || is_possible_secret(value) || is_multiline_key
}

/// Inserts the credentials that the rules find in a URL, a connection string, JSON or a PEM block.
fn insert_embedded_secrets(values: &mut BTreeSet<String>, value: &str) {
    let mut secrets = Vec::new();
    scan::apply_all_rules(value, &mut secrets);
    // An unnamed random string in the environment is as likely to be an identifier.
    for secret in secrets.into_iter().filter(|secret| secret.kind != super::tokens::RANDOM_STRING_KIND) {
        insert_value(values, &value[secret.span]);
    }
}

/// Inserts `value` as it is written, and as a program prints it after unescaping, percent-decoding or JSON encoding.
fn insert_value(values: &mut BTreeSet<String>, value: &str) {
    let unescaped = value.replace("\\n", "\n").replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\");
    if unescaped.contains('\n') {
        // Tools print a multi-line value with a prefix on each line.
        let lines = unescaped.lines().map(str::trim).filter(|line| is_possible_secret(line));
        values.extend(lines.map(String::from));
    }
    let json_escaped = unescaped.replace('\\', "\\\\").replace('"', "\\\"");
    for variant in
        [Some(value.to_owned()), decode_percent(value), Some(unescaped), Some(json_escaped)].into_iter().flatten()
    {
        let is_plain =
            !has_letter(&variant) && variant.is_ascii() || variant.bytes().all(|byte| byte.is_ascii_lowercase());
        let min_bytes = if is_plain { MIN_PLAIN_VALUE_BYTES } else { MIN_VALUE_BYTES };
        if variant.len() >= min_bytes && !variant.starts_with("-----") {
            values.insert(variant);
        }
    }
}

/// Decodes percent-encoded ASCII. Returns `None` if `value` has any other `%`.
fn decode_percent(value: &str) -> Option<String> {
    let mut parts = value.split('%');
    let mut decoded = parts.next()?.to_owned();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        decoded.push(char::from(u8::from_str_radix(digits, 16).ok().filter(u8::is_ascii)?));
        decoded.push_str(rest);
    }
    Some(decoded)
}

//! Runs a set of rules over a text, and merges and replaces their matches.

use std::borrow::Cow;
use std::collections::HashSet;

use super::control_sequences::{blank_truncated_sequences, has_escape};
use super::plain_text::PlainText;
use super::{Secret, keywords, marker, positional, private_keys, tokens, urls};

/// A marker changes the context of adjacent text, which can expose another match. The limit keeps redaction linear.
const MAX_PASS_COUNT: usize = 8;

pub fn apply_certain_rules(text: &str, secrets: &mut Vec<Secret>) {
    private_keys::find_private_keys(text, secrets);
    tokens::find_vendor_tokens(text, secrets);
}

pub fn apply_all_rules(text: &str, secrets: &mut Vec<Secret>) {
    private_keys::find_private_keys(text, secrets);
    let random_strings = tokens::find_tokens(text, secrets);
    urls::find_user_info_secrets(text, secrets);
    keywords::find_keyword_secrets(text, secrets);
    positional::find_pgpass_passwords(text, secrets);
    secrets.extend(random_strings);
}

/// Returns the matches of `rules`, sorted and disjoint. Of two matches with one start, the first names the kind.
pub fn find_matches(text: &str, rules: &impl Fn(&str, &mut Vec<Secret>)) -> Vec<Secret> {
    let mut secrets = apply_to_plain_text(text, rules);
    if let Some(blanked_text) = blank_truncated_sequences(text) {
        secrets.extend(apply_to_plain_text(&blanked_text, rules));
    }
    merge_overlapping(secrets)
}

fn apply_to_plain_text(text: &str, rules: &impl Fn(&str, &mut Vec<Secret>)) -> Vec<Secret> {
    let plain_text = PlainText::new(text);
    let mut secrets = Vec::new();
    rules(plain_text.as_str(), &mut secrets);
    secrets.retain(|secret| !plain_text.is_in_marker(&secret.span));
    for secret in &mut secrets {
        secret.span = plain_text.map_to_source(&secret.span);
    }
    secrets
}

fn merge_overlapping(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.span.start);
    secrets.dedup_by(|next, previous| {
        let overlaps = next.span.start < previous.span.end;
        if overlaps {
            previous.span.end = previous.span.end.max(next.span.end);
        }
        overlaps
    });
    secrets
}

/// Replaces the exact values that `find_values` locates in `text` itself, where they overlap a control sequence.
pub fn redact_values_in_sequences<'a>(
    text: Cow<'a, str>,
    find_values: impl Fn(&str, &mut Vec<Secret>),
) -> Cow<'a, str> {
    if !has_escape(&text) {
        return text;
    }
    let mut secrets = Vec::new();
    find_values(&text, &mut secrets);
    let markers: Vec<_> = marker::find_markers(&text).collect();
    secrets.retain(|secret| !marker::is_in_marker(&markers, &secret.span));
    if secrets.is_empty() { text } else { marker::replace_with_markers(&text, &merge_overlapping(secrets)).into() }
}

/// Replaces the matches of `rules` with markers until none is left.
pub fn redact_matches(text: &str, rules: impl Fn(&str, &mut Vec<Secret>)) -> Cow<'_, str> {
    let mut redacted = Cow::Borrowed(text);
    for _ in 0..MAX_PASS_COUNT {
        let secrets = find_matches(&redacted, &rules);
        if secrets.is_empty() {
            break;
        }
        redacted = Cow::Owned(marker::replace_with_markers(&redacted, &secrets));
    }
    redacted
}

pub fn find_first_added_match(before: &str, after: &str, rules: impl Fn(&str, &mut Vec<Secret>)) -> Option<Secret> {
    let secrets = find_matches(after, &rules);
    if secrets.is_empty() {
        return None;
    }
    let existing_values: HashSet<_> =
        find_matches(before, &rules).into_iter().map(|secret| &before[secret.span]).collect();
    secrets.into_iter().find(|secret| !existing_values.contains(&after[secret.span.clone()]))
}

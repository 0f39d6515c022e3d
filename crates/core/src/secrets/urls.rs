//! Secrets in URLs and connection strings: user information and path segments.

use super::Secret;
use super::entropy::{has_letter, is_generated, is_hexadecimal};
use super::names::NameClass;
use super::slices::{get_line_before, push_secret, split_words};
use super::tokens::is_random_string;
use super::values::{Context, is_masked, is_placeholder, is_secret_value};
use crate::word_set::WordSet;

const MAX_USER_INFO_BYTES: usize = 300;
const KIND: &str = "URL password";

/// Words of a host or path that make a generated segment after them a capability.
static CAPABILITY_WORDS: WordSet = WordSet::new(
    "hook hooks webhook webhooks webhookb incomingwebhook token tokens key apikey secret bot trigger triggers notify push
     send ping invite reset verify magic auth subscribe infura alchemy quiknode",
);
/// Words of a host or path after which a generated segment identifies a document or a revision.
static RESOURCE_WORDS: WordSet = WordSet::new(
    "d doc docs docx document drive folders file files wiki sheets base ipfs commit commits blob tree raw compare gist
     assets static images img figma notion track playlist channel tx address issues pull packages deliveries",
);

pub fn find_user_info_secrets(text: &str, secrets: &mut Vec<Secret>) {
    let bytes = text.as_bytes();
    for at_index in memchr::memchr_iter(b'@', bytes) {
        let has_host =
            bytes.get(at_index + 1).is_none_or(|byte| byte.is_ascii_alphanumeric() || b"[/${<(".contains(byte));
        if !has_host {
            continue;
        }
        let is_word_byte = |byte: &&u8| byte.is_ascii_graphic() && !b"\"'`".contains(byte);
        let length = bytes[..at_index].iter().rev().take(MAX_USER_INFO_BYTES).take_while(is_word_byte).count();
        if let Some(value) = find_user_info_secret(&text[at_index - length..at_index], &text[at_index + 1..]) {
            push_secret(secrets, KIND, text, value);
        }
    }
    if let Some(value) = find_truncated_password(text) {
        push_secret(secrets, KIND, text, value);
    }
}

/// `word` is the text before an `@`, and `host` is the text after it.
fn find_user_info_secret<'a>(word: &'a str, host: &str) -> Option<&'a str> {
    if let Some((_, user_info)) = word.rsplit_once("://") {
        let Some((user, password)) = user_info.split_once(':') else {
            return (!user_info.contains('/') && is_secret_value(user_info, NameClass::Ambiguous, Context::Literal))
                .then_some(user_info);
        };
        if is_generated(user) && !user.contains('/') && !is_generated(password) && !is_masked(user) {
            return Some(user_info);
        }
        return is_url_password(user, password).then_some(password);
    }
    // Without a scheme: a Go MySQL DSN, an Oracle connect string, or `user:password@host`.
    let is_oracle = word.contains("oracle:");
    let user_info = word.rsplit_once(if is_oracle { ":" } else { "=" }).map_or(word, |(_, user_info)| user_info);
    let (user, password) = user_info.split_once(if is_oracle { '/' } else { ':' })?;
    let is_dsn = is_oracle || host.starts_with("tcp(") || host.starts_with("unix(") || host.starts_with('(');
    let is_user = user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-(".contains(&byte)) && user != "mailto";
    let is_password = is_dsn
        || !password.contains([':', '/'])
            && !host.starts_with("sha256:")
            && is_secret_value(password, NameClass::Password, Context::Adjacent);
    (is_user && is_password && is_url_password(user, password)).then_some(password)
}

pub fn is_url_password(user: &str, password: &str) -> bool {
    // In `host:8080/a@b` and `user:password@host/a@b`, the last `@` is in the path.
    let is_path = password.split_once(['/', '?']).is_some_and(|(head, _)| !has_letter(head) || head.contains('@'));
    if is_path || user.contains(['/', '[']) && !is_placeholder(user) || user == password {
        return false;
    }
    is_secret_value(password, NameClass::Password, Context::Environment)
}

/// Finds the password of a URL that the end of `text` cuts off before its `@`.
fn find_truncated_password(text: &str) -> Option<&str> {
    let end = text.trim_end_matches(['…', '.']).len();
    let line = get_line_before(text, end, MAX_USER_INFO_BYTES);
    let last_word = &line[line.bytes().rposition(|byte| byte == b' ').map_or(0, |index| index + 1)..];
    memchr::memchr(b':', last_word.as_bytes())?;
    let (user, password) = last_word.split_once("://")?.1.split_once(':')?;
    let is_port = password.starts_with(|character: char| character.is_ascii_digit()) && !is_generated(password);
    (!is_port && !password.contains(['@', '/', '"', '\'', '`']) && is_url_password(user, password)).then_some(password)
}

/// Finds tokens in the path of `url`, a subslice of `text`.
pub fn find_path_tokens(text: &str, url: &str, secrets: &mut Vec<Secret>) {
    let Some((_, location)) = url.split_once("://") else {
        return;
    };
    let mut is_capability = false;
    let mut is_resource = false;
    let mut follows_api_version = false;
    for (index, segment) in location.trim_end_matches(['.', ':']).split('/').enumerate() {
        let stem = segment.split_once('.').map_or(segment, |(stem, _)| stem);
        if index > 0 && is_generated(stem) {
            let is_api_key = follows_api_version && stem.len() == 32 && is_hexadecimal(stem);
            let is_token = is_capability || is_api_key || stem.len() >= 24 && is_random_string(stem);
            if is_token && !is_resource && !is_masked(stem) {
                push_secret(secrets, "URL token", text, stem);
            }
            continue;
        }
        for word in split_words(segment) {
            if CAPABILITY_WORDS.contains(word) {
                is_capability = true;
                is_resource = false;
            } else if RESOURCE_WORDS.contains(word) && (word.len() > 1 || word == segment) {
                is_resource |= !is_capability || word == segment;
            }
        }
        follows_api_version = segment.strip_prefix('v').is_some_and(|version| version.parse::<u8>().is_ok());
    }
}

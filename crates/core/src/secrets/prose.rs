//! Secrets that a sentence states, in English or Chinese: "the password for staging is …", "密码改成…".

use super::Secret;
use super::entropy::{has_digit, is_generated, is_uuid};
use super::literals::{read_quoted, trim_word};
use super::names::{NameClass, is_metadata_word};
use super::slices::{get_line_after, get_line_before, get_span, push_secret, split_words};
use super::tokens::PUBLIC_VALUE_LABELS;
use super::values::{Context, is_complex, is_secret_value};
use crate::word_set::WordSet;

const MAX_CLAUSE_BYTES: usize = 200;
const MAX_WORD_COUNT: usize = 9;
const MAX_CHINESE_GAP_BYTES: usize = 36;
const CHINESE_CONNECTORS: [char; 7] = ['是', '为', '為', '成', '：', '用', '＝'];
/// Words after which the sentence is about the secret's location, algorithm or identifier.
const CHINESE_STOP_WORDS: [&str; 19] = [
    "。", "；", "在", "见", "見", "算法", "提交", "哈希", "长度", "長度", "规则", "規則", "格式", "文件", "字段",
    "版本", "名", "加密", "不",
];

static CONNECTORS: WordSet = WordSet::new("is was to be now as = - -> => it's");
static FILLER_WORDS: WordSet = WordSet::new("still just currently actually simply");
/// Words after which a value belongs to something other than the secret.
static STOP_WORDS: WordSet = WordSet::new("in by via see from like uses using than under into inside when if because");
static ACCOUNT_NAMES: WordSet = WordSet::new("login credential credentials cred creds auth 账号 帳號 凭证 凭据");

/// Finds a secret in the clause around `name`, a subslice of `text`.
pub fn find_stated_secret(text: &str, name: &str, class: NameClass, secrets: &mut Vec<Secret>) {
    let span = get_span(text, name);
    let value = find_value_after(text, name, class).or_else(|| {
        ((class > NameClass::Ambiguous || name == "key")
            && text[..span.start].ends_with(|last: char| last == ' ' || !last.is_ascii()))
        .then(|| find_value_before(text, span.start, class))?
    });
    if let Some(value) = value {
        push_secret(secrets, "secret setting", text, value);
    }
}

fn find_value_after<'a>(text: &'a str, name: &str, class: NameClass) -> Option<&'a str> {
    let mut rest = get_line_after(text, get_span(text, name).end, MAX_CLAUSE_BYTES);
    let is_path_segment = rest.starts_with('@') || class == NameClass::Ambiguous && rest.starts_with('/');
    let is_code = name.is_ascii() && (is_path_segment || rest.starts_with(['(', '[', '=', ',', ')', '.', '"', ']']));
    if is_code || class != NameClass::Password && !has_digit(rest) {
        return None;
    }
    if name.eq_ignore_ascii_case("pass") {
        // Usually the verb, so only a value that follows directly counts.
        let value = trim_word(rest.strip_prefix(" is").unwrap_or(rest).split_whitespace().next()?);
        let is_password =
            !value.contains(['`', '=', '(', '[', '\'', '"']) && is_secret_value(value, class, Context::Adjacent);
        return is_password.then_some(value);
    }
    let names_account = ACCOUNT_NAMES.contains(name);
    let mut is_connected = false;
    let mut previous_word = "";
    for word_index in 0..MAX_WORD_COUNT {
        rest = rest.trim_start_matches([' ', '\t']);
        let quoted = read_quoted(rest).filter(|_| !rest.starts_with("'s "));
        let word = quoted.or_else(|| read_script_run(rest))?;
        let word_span = get_span(rest, word);
        rest = &rest[word_span.end..];
        if quoted.is_some() {
            rest = rest.strip_prefix(['"', '\'', '`', '”', '」']).unwrap_or(rest);
        } else if !word.is_ascii() {
            if word.len() > MAX_CHINESE_GAP_BYTES || CHINESE_STOP_WORDS.iter().any(|stop_word| word.contains(stop_word))
            {
                return None;
            }
            is_connected = word.ends_with(CHINESE_CONNECTORS);
            continue;
        }
        let value = if quoted.is_some() {
            word
        } else {
            trim_word(word.trim_start_matches('(')).trim_matches(['"', '\'', '`', '?'])
        };
        let value = value.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(value);
        // An account is written `user/password`, `user:password` or `user / password`.
        let pair_password = value.split_once(['/', ':']).map(|(_, password)| password).filter(|_| !is_generated(value));
        if (names_account || class == NameClass::Password)
            && let Some(password) = pair_password.or((previous_word == "/").then_some(value))
            && !password.contains('/')
            && is_secret_value(password, NameClass::Password, Context::Adjacent)
        {
            return Some(password);
        }
        let ends_clause = rest.is_empty() || value.len() < word.len() || !rest.starts_with(' ');
        let is_direct = is_connected || word_index == 0 && !name.is_ascii();
        let is_stated_word = is_direct && ends_clause && (quoted.is_some() || is_unusual_word(value));
        let context = match is_direct {
            true if is_stated_word => Context::Literal,
            true => Context::Expression,
            false => Context::Adjacent,
        };
        let is_pattern = value.contains("[^") || value.contains('\\');
        let is_in_range = is_direct || word_index < 2 || is_generated(value) || is_complex(value) && ends_clause;
        let is_identifier = class == NameClass::Ambiguous && is_uuid(value);
        let is_code = quoted.is_none() && is_expression(value);
        if is_in_range && !is_identifier && !is_pattern && !is_code && is_secret_value(value, class, context) {
            return Some(value);
        }
        let is_topic_change = split_words(word).any(|part| PUBLIC_VALUE_LABELS.contains(part))
            || word_index == 0 && is_metadata_word(value);
        if is_topic_change || STOP_WORDS.contains(word) || word.ends_with(['.', ';']) || word == "|" {
            return None;
        }
        is_connected = CONNECTORS.contains(word) || word.ends_with(':') || is_connected && FILLER_WORDS.contains(word);
        previous_word = word;
    }
    None
}

/// Whether `word` is a call, a subscript or an assignment, and not a password with such punctuation.
fn is_expression(word: &str) -> bool {
    let head = word.split_once(['(', '[', '=', '<', '{']).map(|(head, _)| head);
    head.is_some_and(|head| !head.contains(['#', '%', '^', '!'])) && !is_generated(word)
}

/// Reads the leading run of printable ASCII, or of non-ASCII characters up to an opening quote.
fn read_script_run(source: &str) -> Option<&str> {
    let first = source.chars().next()?;
    let is_end = |character: char| match first.is_ascii() {
        true => !character.is_ascii_graphic(),
        false => character.is_ascii() || ['“', '「'].contains(&character),
    };
    Some(&source[..source.find(is_end).unwrap_or(source.len())]).filter(|run| !run.is_empty())
}

/// Whether `word` is long and lowercase, and lacks the suffix of an English adjective, participle or abstract noun.
fn is_unusual_word(word: &str) -> bool {
    const SUFFIXES: [&str; 16] =
        ["ed", "ing", "ive", "al", "ly", "ble", "ent", "ant", "ory", "ary", "ion", "ous", "ic", "less", "where", "ten"];
    let has_suffix = SUFFIXES.iter().any(|suffix| word.ends_with(suffix)) && !word.ends_with("eed");
    word.len() >= 10 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !has_suffix
}

/// Finds the value in "use VALUE as the password" and "VALUE 是密码".
fn find_value_before(text: &str, name_start: usize, class: NameClass) -> Option<&str> {
    let before = get_line_before(text, name_start, 120);
    let connector_start = [" as ", " is ", " for the ", "是", "作为", "作為"]
        .iter()
        .filter_map(|connector| before.rfind(connector))
        .max()?;
    if before.len() - connector_start > 24 {
        return None;
    }
    let word = before[..connector_start].trim_end().rsplit(|character: char| !character.is_ascii_graphic()).next()?;
    let value = word.trim_matches(['"', '\'', '`']);
    let is_identifier = class == NameClass::Ambiguous && is_uuid(value);
    (!is_identifier && is_secret_value(value, class, Context::Adjacent)).then_some(value)
}

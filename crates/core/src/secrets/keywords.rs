//! The pass over keywords: one multi-pattern search, whose matches select the rules to run.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem::Finder;

use super::names::{NON_ASCII_NAMES, NameClass, classify_name, is_public_qualifier};
use super::slices::{get_line_before, get_span};
use super::{Secret, assignments, flags, positional, prose, tables};

const MAX_NAME_BYTES: usize = 96;

#[derive(Clone, Copy)]
enum Rule {
    Name,
    SqlPassword,
    UrlSignature,
    PasswordHash,
    Argument,
    SeedPhrase,
}

/// The lowercase substrings that trigger each rule. Each further pattern slows the search.
const FRAGMENTS: [(Rule, &[&str]); 6] = [
    (
        Rule::Name,
        &[
            "pass", "pwd", "psk", "_pw", "pw:", "pw=", "pw ", "_pin", "pin:", "pin is", "secret", "token", "key",
            "auth", "cred", "bearer", "cookie", "sess", "salt", "jwt", "login", "_sk", "sk:", "sk=", "_pat=", "totp",
        ],
    ),
    (Rule::SqlPassword, &["identified "]),
    (Rule::UrlSignature, &["sig=", "sign=", "signature="]),
    (Rule::PasswordHash, &[":{s"]),
    (Rule::Argument, &positional::FRAGMENTS),
    (Rule::SeedPhrase, &["mnemonic", " phrase", "_phrase", "助记词"]),
];

static FRAGMENT_RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    FRAGMENTS.iter().flat_map(|&(rule, fragments)| std::iter::repeat_n(rule, fragments.len())).collect()
});
static FRAGMENT_SEARCHER: LazyLock<AhoCorasick> =
    LazyLock::new(|| build_searcher(FRAGMENTS.iter().flat_map(|&(_, fragments)| fragments.iter().copied())));
static NON_ASCII_SEARCHER: LazyLock<AhoCorasick> =
    LazyLock::new(|| build_searcher(NON_ASCII_NAMES.map(|(name, _)| name)));
static FLAG_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(" -"));
static HASH_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(":$"));

fn build_searcher(patterns: impl IntoIterator<Item = &'static str>) -> AhoCorasick {
    let searcher =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::DFA)).build(patterns);
    searcher.expect("the patterns are within the automaton's size limit")
}

pub fn find_keyword_secrets(text: &str, secrets: &mut Vec<Secret>) {
    for offset in FLAG_FINDER.find_iter(text.as_bytes()) {
        flags::find_flag_secret(text, offset, secrets);
    }
    for offset in HASH_FINDER.find_iter(text.as_bytes()) {
        positional::find_password_hash(text, offset + 1, secrets);
    }
    let mut scanner = NameScanner { text, name_end: 0, table_end: 0 };
    // Searching a lowercase copy is faster than a case-insensitive search, which has no SIMD implementation.
    let lowercase = text.to_ascii_lowercase();
    for keyword in FRAGMENT_SEARCHER.find_iter(&lowercase) {
        match FRAGMENT_RULES[keyword.pattern().as_usize()] {
            Rule::Name => scanner.scan_ascii_name(keyword.start() + 1, secrets),
            Rule::SqlPassword => positional::find_sql_password(text, keyword.end(), secrets),
            Rule::UrlSignature => positional::find_url_signature(text, keyword.end(), secrets),
            Rule::PasswordHash => positional::find_password_hash(text, keyword.start() + 1, secrets),
            Rule::Argument => positional::find_argument_secret(text, keyword.start(), secrets),
            Rule::SeedPhrase => positional::find_seed_phrase(text, keyword.end(), secrets),
        }
    }
    if text.is_ascii() {
        return;
    }
    scanner.table_end = 0;
    for keyword in NON_ASCII_SEARCHER.find_iter(text) {
        let (_, class) = NON_ASCII_NAMES[keyword.pattern().as_usize()];
        scanner.scan_name(&text[keyword.range()], class, secrets);
    }
}

struct NameScanner<'a> {
    text: &'a str,
    /// End offsets of the last name and the last table, so that neither is scanned twice.
    name_end: usize,
    table_end: usize,
}

impl NameScanner<'_> {
    /// Scans the identifier that contains byte `offset`.
    fn scan_ascii_name(&mut self, offset: usize, secrets: &mut Vec<Secret>) {
        if offset < self.name_end {
            return;
        }
        let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let (before, after) = self.text.as_bytes().split_at(offset);
        let start = offset - before.iter().rev().take(MAX_NAME_BYTES).take_while(is_name_byte).count();
        self.name_end = offset + after.iter().take_while(is_name_byte).count();
        let name = self.text[start..self.name_end].trim_end_matches(['.', '-']);
        // Python's `pass` statement.
        let is_statement = name == "pass" && self.text[self.name_end..].starts_with('\n');
        if name.len() > MAX_NAME_BYTES || is_statement {
            return;
        }
        if let Some(class) = classify_name(name).and_then(|class| self.qualify_key(name, class, start)) {
            self.scan_name(name, class, secrets);
        }
    }

    /// Takes the preceding word into account for a bare name, as in "API key", "public key" and "first pass".
    fn qualify_key(&self, name: &str, class: NameClass, start: usize) -> Option<NameClass> {
        if !["key", "token", "pass"].iter().any(|bare_name| name.eq_ignore_ascii_case(bare_name)) {
            return Some(class);
        }
        let Some(before) = get_line_before(self.text, start, 24).strip_suffix(' ') else {
            return Some(class);
        };
        let qualifier = &before[before.trim_end_matches(|character: char| character.is_ascii_alphabetic()).len()..];
        if is_public_qualifier(qualifier) {
            return None;
        }
        if name.eq_ignore_ascii_case("pass") {
            return Some(class);
        }
        classify_name(&self.text[start - qualifier.len() - 1..start + name.len()])
    }

    fn scan_name(&mut self, name: &str, class: NameClass, secrets: &mut Vec<Secret>) {
        let span = get_span(self.text, name);
        if span.start >= self.table_end
            && class > NameClass::Ambiguous
            && let Some(table_end) = tables::find_column_secrets(self.text, &span, secrets)
        {
            self.table_end = table_end;
        }
        if !assignments::find_assigned_secret(self.text, name, class, secrets) {
            prose::find_stated_secret(self.text, name, class, secrets);
        }
    }
}

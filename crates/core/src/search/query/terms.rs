//! Parses a query into terms, phrases and pairs of adjacent words. Any text is a valid query.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::common_words::{GENERIC_TERMS, STOP_TERMS};
use crate::search::index::{Analyzer, Term, Token, TokenKind};

/// One bit of a [`TermSet`] each. A longer query keeps its first and its last terms.
pub const MAX_TERMS: usize = TermSet::BITS as usize;
pub const QUOTES: [char; 6] = ['"', '“', '”', '＂', '「', '」'];
/// The weight of a generic word, and of a part of an identifier.
const WEAK_WORD_WEIGHT: f32 = 0.5;
const SUPPORTING_WEIGHT: f32 = 0.3;

/// A set of indexes into [`Query::terms`].
pub type TermSet = u128;

#[derive(Default)]
pub struct Query {
    pub terms: Vec<QueryTerm>,
    /// Each lists the indexes of terms that a hit must have at consecutive positions.
    pub phrases: Vec<Vec<usize>>,
    /// The indexes of words that are adjacent in the query.
    pub pairs: Vec<[usize; 2]>,
    /// Each word, or run of characters without spaces, with its terms.
    pub words: Vec<(String, TermSet)>,
}

pub struct QueryTerm {
    pub term: Term,
    pub role: TermRole,
    pub weight: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TermRole {
    /// A passage with the term is a hit.
    Primary,
    /// Only a phrase needs it, as it does a stop word.
    PhraseMember,
    /// One character of a longer word. It adds to a score, but makes no hit.
    Supporting,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let tokens = Analyzer::default().collect_tokens(text);
        let mut query = Self::default();
        for span in find_quoted_spans(text) {
            let is_in_phrase = |token: &&Token| {
                matches!(token.kind, TokenKind::Word | TokenKind::Unigram) && span.contains(&token.span.start)
            };
            let phrase_tokens = tokens.iter().filter(is_in_phrase).take(MAX_TERMS / 2);
            let phrase: Vec<_> =
                phrase_tokens.map_while(|token| query.add_term(token, TermRole::PhraseMember)).collect();
            query.phrases.extend((!phrase.is_empty()).then_some(phrase));
        }
        let mut primary_tokens = select_primary_tokens(&tokens);
        // The point of a long query is at its start or at its end.
        for from_end in [false, true].into_iter().cycle().take(primary_tokens.len()) {
            let token = if from_end { primary_tokens.pop_back() } else { primary_tokens.pop_front() };
            if let Some(token) = token
                && let Some(index) = query.add_term(token, TermRole::Primary)
            {
                let term = &mut query.terms[index];
                term.role = TermRole::Primary;
                term.weight = term.weight.max(get_weight(token, TermRole::Primary));
            }
        }
        for token in tokens.iter().filter(|token| token.kind == TokenKind::Unigram && !STOP_TERMS.contains(&token.term))
        {
            query.add_term(token, TermRole::Supporting);
        }
        query.add_pairs(&tokens);
        query.add_words(text, &tokens);
        query
    }

    pub fn find_term(&self, term: Term) -> Option<usize> {
        self.terms.iter().position(|known| known.term == term)
    }

    pub fn get_phrase_terms(&self) -> TermSet {
        self.phrases.iter().flatten().fold(0, |terms, index| terms | 1 << index)
    }

    fn find_primary_term(&self, token: &Token) -> Option<usize> {
        self.find_term(token.term).filter(|&index| self.terms[index].role == TermRole::Primary)
    }

    /// A term that is already present keeps its role. `None` if there is no capacity.
    fn add_term(&mut self, token: &Token, role: TermRole) -> Option<usize> {
        if self.find_term(token.term).is_none() && self.terms.len() < MAX_TERMS {
            self.terms.push(QueryTerm { term: token.term, role, weight: get_weight(token, role) });
        }
        self.find_term(token.term)
    }

    /// Pairs the smallest units, so that a path or an identifier also matches as a whole.
    fn add_pairs(&mut self, tokens: &[Token]) {
        let mut indexes = Vec::new();
        for (token_index, token) in tokens.iter().enumerate() {
            let has_parts = tokens.get(token_index + 1).is_some_and(|next| next.kind == TokenKind::Part);
            if token.kind == TokenKind::Part || token.kind == TokenKind::Word && !has_parts {
                indexes.extend(self.find_primary_term(token));
            }
        }
        for &pair in indexes.array_windows::<2>() {
            if pair[0] != pair[1] && !self.pairs.contains(&pair) && self.pairs.len() < MAX_TERMS {
                self.pairs.push(pair);
            }
        }
    }

    fn add_words(&mut self, text: &str, tokens: &[Token]) {
        let continues_word = |previous: &Token, token: &Token| match token.kind {
            TokenKind::Word => false,
            TokenKind::Unigram => previous.kind != TokenKind::Word && previous.span.end == token.span.start,
            _ => true,
        };
        for word_tokens in tokens.chunk_by(continues_word) {
            let end = word_tokens.iter().map(|token| token.span.end).max().unwrap_or_default();
            let word = &text[word_tokens[0].span.start..end];
            // A part or a single character occurs in too much text to stand for its word.
            let whole_tokens = word_tokens.iter().filter(|token| match token.kind {
                TokenKind::Part => false,
                TokenKind::Unigram => word_tokens.len() == 1,
                _ => true,
            });
            let terms =
                whole_tokens.filter_map(|token| self.find_primary_term(token)).fold(0, |set, index| set | 1 << index);
            if terms != 0 && !self.words.iter().any(|(_, known)| *known == terms) {
                self.words.push((word.into(), terms));
            }
        }
    }
}

/// A quote that is never closed makes no phrase.
fn find_quoted_spans(text: &str) -> Vec<Range<usize>> {
    let offsets: Vec<_> = text.match_indices(QUOTES).map(|(offset, _)| offset).collect();
    offsets.as_chunks().0.iter().map(|&[start, end]| start..end).collect()
}

/// Drops stop words, unless nothing else remains. In a script without spaces it keeps the bigrams, and the characters
/// that have only stop words beside them.
fn select_primary_tokens(tokens: &[Token]) -> std::collections::VecDeque<&Token> {
    let is_stop_word =
        |token: &Token| STOP_TERMS.contains(&token.term) || token.kind == TokenKind::Part && token.span.len() == 1;
    let content_characters: Vec<_> =
        tokens.iter().filter(|token| token.kind == TokenKind::Unigram && !is_stop_word(token)).collect();
    let starts: FxHashSet<_> = content_characters.iter().map(|token| token.span.start).collect();
    let ends: FxHashSet<_> = content_characters.iter().map(|token| token.span.end).collect();
    let is_primary = |token: &&Token| match token.kind {
        TokenKind::Bigram => starts.contains(&token.span.start) || ends.contains(&token.span.end),
        TokenKind::Unigram if ends.contains(&token.span.start) || starts.contains(&token.span.end) => false,
        _ => !is_stop_word(token),
    };
    if tokens.iter().any(|token| is_primary(&token)) {
        tokens.iter().filter(is_primary).collect()
    } else {
        tokens.iter().collect()
    }
}

fn get_weight(token: &Token, role: TermRole) -> f32 {
    match role {
        TermRole::Primary if token.kind == TokenKind::Part || GENERIC_TERMS.contains(&token.term) => WEAK_WORD_WEIGHT,
        TermRole::Primary => 1.0,
        TermRole::PhraseMember => 0.0,
        TermRole::Supporting => SUPPORTING_WEIGHT,
    }
}

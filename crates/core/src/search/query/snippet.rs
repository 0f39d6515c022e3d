//! Selects the few lines of a passage that show why it matched.

use std::ops::Range;

use super::terms::{Query, TermRole, TermSet};
use crate::search::index::Analyzer;
use crate::text::count_newlines;

const MAX_SNIPPET_BYTES: usize = 420;
const MAX_SNIPPET_LINES: usize = 8;
/// The most that precedes the first match, if its line is longer.
const MAX_LEAD_BYTES: usize = 120;
/// Makes a frame with a quoted phrase beat any frame without.
const PHRASE_BONUS: f32 = 1000.0;

pub struct Snippet {
    /// Every second part is a match.
    pub parts: Vec<String>,
    /// The number of lines of the passage before the first match.
    pub line_offset: u32,
    pub has_match: bool,
}

struct TermMatch {
    span: Range<usize>,
    term_index: usize,
    position: u32,
}

/// Frames the matches whose distinct terms weigh most, or else the start of `text`.
pub fn create_snippet(analyzer: &mut Analyzer, text: &str, query: &Query, term_weights: &[f32]) -> Snippet {
    let mut matches = Vec::new();
    analyzer.visit_tokens(text, |token| {
        let term_index = query.find_term(token.term);
        matches.extend(term_index.map(|term_index| TermMatch {
            span: token.span,
            term_index,
            position: token.position,
        }));
    });
    matches.sort_by_key(|term_match| term_match.span.start);

    let mut anchor = 0;
    let mut best_weight = -1.0;
    for (index, first) in matches.iter().enumerate() {
        let frame_end = find_frame(text, first.span.start).end;
        let mut seen_terms: TermSet = 0;
        let mut weight = if starts_phrase(&matches[index..], query) { PHRASE_BONUS } else { 0.0 };
        for term_match in matches[index..].iter().take_while(|term_match| term_match.span.end <= frame_end) {
            if seen_terms >> term_match.term_index & 1 == 0 {
                weight += term_weights[term_match.term_index];
            }
            seen_terms |= 1 << term_match.term_index;
        }
        if weight > best_weight {
            best_weight = weight;
            anchor = first.span.start;
        }
    }

    let frame = extend_frame(text, find_frame(text, anchor));
    let is_marked = |term_match: &&TermMatch| {
        query.terms[term_match.term_index].role == TermRole::Primary
            && frame.start <= term_match.span.start
            && term_match.span.end <= frame.end
    };
    let mut boundaries = vec![frame.start];
    for TermMatch { span, .. } in matches.iter().filter(is_marked) {
        match boundaries.as_mut_slice() {
            [_, .., end] if span.start <= *end => *end = span.end.max(*end),
            _ => boundaries.extend([span.start, span.end]),
        }
    }
    boundaries.push(frame.end);
    let mut parts: Vec<String> = boundaries.array_windows().map(|&[start, end]| text[start..end].into()).collect();
    if frame.start > 0 && !text[..frame.start].ends_with('\n') {
        parts[0].insert(0, '…');
    }
    if let Some(last) = parts.last_mut()
        && text[frame.end..].lines().next().is_some_and(|remainder| !remainder.trim().is_empty())
    {
        last.push('…');
    }
    Snippet { parts, line_offset: count_newlines(&text.as_bytes()[..anchor]) as u32, has_match: !matches.is_empty() }
}

fn starts_phrase(matches: &[TermMatch], query: &Query) -> bool {
    query.phrases.iter().any(|phrase| {
        let has_term = |(position, &term_index): (u32, &usize)| {
            let mut nearby = matches.iter().take_while(|term_match| term_match.position <= position + 1);
            nearby.any(|term_match| term_match.position == position && term_match.term_index == term_index)
        };
        (matches[0].position..).zip(phrase).all(has_term)
    })
}

/// From the start of the line of `anchor` if that is near, to the end of a line if one is within the limits.
fn find_frame(text: &str, anchor: usize) -> Range<usize> {
    let earliest = text.ceil_char_boundary(anchor.saturating_sub(MAX_LEAD_BYTES));
    let lead = &text[earliest..anchor];
    let find_word_start = || lead.find(' ').filter(|_| earliest > 0);
    let start = earliest + lead.rfind('\n').or_else(find_word_start).map_or(0, |offset| offset + 1);
    let latest = text.floor_char_boundary(start + MAX_SNIPPET_BYTES);
    let remainder = &text[anchor..latest];
    let mut line_ends = remainder.match_indices('\n').map(|(offset, _)| offset).take(MAX_SNIPPET_LINES);
    let end = if latest == text.len() { line_ends.nth(MAX_SNIPPET_LINES - 1) } else { line_ends.last() };
    start..anchor + remainder[..end.unwrap_or(remainder.len())].trim_end().len()
}

/// Adds whole preceding lines while the limits allow, since an error is often the last line of its output.
fn extend_frame(text: &str, mut frame: Range<usize>) -> Range<usize> {
    while let Some(preceding) = text[..frame.start].strip_suffix('\n')
        && let start = preceding.rfind('\n').map_or(0, |offset| offset + 1)
        && frame.end - start <= MAX_SNIPPET_BYTES
        && count_newlines(&text.as_bytes()[start..frame.end]) < MAX_SNIPPET_LINES
    {
        frame.start = start;
    }
    frame
}

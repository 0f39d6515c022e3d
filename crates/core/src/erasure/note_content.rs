//! Decides whether a line copies, states or mentions the content of a note.

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{LineTerms, hash_word, split_words};
use crate::text::list_unprefixed_forms;

/// A term in more lines of the note identifies none of them. The limit also bounds the work for each term.
const MAX_LINES_PER_TERM: usize = 64;

const CLAUSE_SEPARATORS: [char; 7] = [',', ';', '(', '，', '；', '。', '（'];

#[derive(Clone, Copy, PartialEq)]
pub enum LineSource {
    /// Text that is known to derive from the note or its request, and may be truncated: a read, or a title.
    Excerpt,
    /// A user's or an agent's words.
    Message,
    /// A tool's arguments or output, where terms recur by chance.
    Tool,
}

#[derive(Default)]
pub struct NoteContent {
    lines: FxHashSet<String>,
    /// The number of terms in each line and each clause of a line, by index.
    term_counts: Vec<usize>,
    line_indexes_by_term: FxHashMap<u64, Vec<usize>>,
    names: FxHashSet<u64>,
}

impl NoteContent {
    /// `texts` are the versions of one or more notes.
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut content = Self::default();
        for text in texts {
            for line in text.as_ref().split(['\n', '\r']).map(str::trim) {
                if line.contains(char::is_alphanumeric) && content.lines.insert(line.into()) {
                    content.add_line(line);
                }
            }
        }
        content
    }

    fn add_line(&mut self, line: &str) {
        let terms = LineTerms::new(line);
        // A heading names a topic, so a line that shares only its one term does not state it.
        if line.starts_with('#') {
            return self.add_statement(&terms.hashes, terms.hashes.len().max(2));
        }
        self.add_statement(&terms.hashes, terms.hashes.len());
        self.names.extend(if terms.hashes.len() == 1 { &terms.hashes } else { &terms.names });
        for clause in line.split(CLAUSE_SEPARATORS).flat_map(|clause| clause.split(". ")).map(LineTerms::new) {
            if (2..terms.hashes.len()).contains(&clause.hashes.len()) {
                self.add_statement(&clause.hashes, clause.hashes.len());
            }
        }
    }

    fn add_statement(&mut self, hashes: &[u64], term_count: usize) {
        for &hash in hashes {
            self.line_indexes_by_term.entry(hash).or_default().push(self.term_counts.len());
        }
        self.term_counts.push(term_count);
    }

    /// Whether `line` is a line of the note, after an optional path or line number.
    pub fn contains_line(&self, line: &str) -> bool {
        list_unprefixed_forms(line).any(|form| self.lines.contains(form))
    }

    /// Whether `line` repeats or paraphrases a line of the note.
    pub fn is_stated_by(&self, line: &str, source: LineSource) -> bool {
        self.contains_line(line) || self.is_paraphrased_by(&LineTerms::new(line), source)
    }

    /// The number of lines in `text` that paraphrase a line of the note, or contain one of its names.
    pub fn count_mentions(&self, text: &str) -> usize {
        let is_mention = |terms: &LineTerms| self.shares_name(terms) || self.is_paraphrased_by(terms, LineSource::Tool);
        text.lines().filter(|line| self.could_mention(line)).map(LineTerms::new).filter(is_mention).count()
    }

    /// A test without allocation that most lines fail.
    fn could_mention(&self, line: &str) -> bool {
        let mut shared_hashes =
            split_words(line).map(hash_word).filter(|hash| self.line_indexes_by_term.contains_key(hash));
        !line.is_ascii()
            || shared_hashes
                .next()
                .is_some_and(|first| self.names.contains(&first) || shared_hashes.any(|hash| hash != first))
    }

    fn shares_name(&self, terms: &LineTerms) -> bool {
        terms.hashes.iter().any(|hash| self.names.contains(hash))
    }

    fn is_paraphrased_by(&self, terms: &LineTerms, source: LineSource) -> bool {
        let mut line_indexes: Vec<usize> = Vec::new();
        for indexes in terms.hashes.iter().filter_map(|hash| self.line_indexes_by_term.get(hash)) {
            if indexes.len() <= MAX_LINES_PER_TERM {
                line_indexes.extend(indexes);
            }
        }
        line_indexes.sort_unstable();
        let own_count = terms.hashes.len();
        let shares_name = self.shares_name(terms);
        line_indexes.chunk_by(|left, right| left == right).any(|group| {
            let (shared_count, note_count) = (group.len(), self.term_counts[group[0]]);
            match (source, shared_count) {
                (LineSource::Tool, _) => shared_count >= 2 && 4 * shared_count >= 3 * note_count,
                (LineSource::Excerpt, _) if 3 * shared_count >= 2 * own_count => true,
                (_, 1) => {
                    note_count == 1
                        || own_count == 1 && shares_name
                        || terms.has_cue_word && (shares_name || own_count <= 3)
                }
                _ => terms.has_cue_word || shares_name || shared_count == own_count || 2 * shared_count >= note_count,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paraphrase_states_a_note_and_a_shared_topic_does_not() {
        let content = NoteContent::new([
            "# Landlord\r\n- The user's landlord is Ms Quillfeather (prefers e-mail)\n房东：王女士\nAllergic to peanuts; avoid suggesting such recipes or restaurants",
        ]);
        for line in [
            "remember that my landlord is Ms Quillfeather",
            "Noted: you rent from Quillfeather.",
            "I'm allergic to peanuts btw, now fix the build script",
            "记住我的房东是王女士",
            "notes/a.md:1:# Landlord",
        ] {
            assert!(content.is_stated_by(line, LineSource::Message), "{line}");
        }
        for line in [
            "also run the tests",
            "the landlord portal is down",
            "remember to run the tests",
            "房间很大",
            "```recipes",
            "",
        ] {
            assert!(!content.is_stated_by(line, LineSource::Message), "{line}");
        }
        assert!(content.is_stated_by("my landlord", LineSource::Excerpt));
        assert!(!content.is_stated_by("landlord/", LineSource::Tool));
        assert_eq!(content.count_mentions("call QUILLFEATHER tomorrow\nthe landlord portal is down"), 1);
    }
}

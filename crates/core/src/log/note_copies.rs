//! Finds the lines of a log that copy or state a forgotten note.

use std::collections::{HashMap, HashSet};

use super::format::Header;
use super::rewrite::EditPlan;
use super::stored_log::{StoredLog, StoredSection};
use super::title::get_request_head;
use crate::Result;
use crate::erasure::{ERASED_LINE, ErasedLines, LineSource, NoteContent};

const WRITE_COMMAND_LINES: [&str; 3] = ["command: create", "command: str_replace", "command: insert"];
const READ_ONLY_TOOLS: [&str; 3] = ["read", "grep", "glob"];

pub struct ErasedText {
    pub text: String,
    pub line_count: usize,
}

/// Erases the lines that state `content` from a section of a session that wrote the note.
pub struct StatementEraser<'a> {
    pub content: &'a NoteContent,
    pub writing_turns: &'a HashSet<u32>,
}

impl StatementEraser<'_> {
    /// Titles and summaries are derived from earlier turns, so they are covered whatever their `turn`.
    pub fn erase_statements(&self, kind: &str, turn: u32, text: &str, first_request: &str) -> Option<ErasedText> {
        if self.writing_turns.is_empty() {
            return None;
        }
        let is_stated = |line: &str| self.content.is_stated_by(line, LineSource::Message);
        match kind {
            "title" => {
                let is_derived = self.content.is_stated_by(text, LineSource::Excerpt)
                    || first_request.trim_start().lines().take(1).any(is_stated);
                is_derived.then(|| ErasedText { text: String::new(), line_count: 1 })
            }
            "summary" => erase_lines(text, is_stated),
            _ if kind == "log" || !self.writing_turns.contains(&turn) => None,
            "call" | "result" | "command" => {
                erase_lines(text, |line| self.content.is_stated_by(line, LineSource::Tool))
            }
            _ => erase_lines(text, is_stated),
        }
    }
}

/// The forgotten notes, as one log refers to them.
pub struct NoteReferences<'a> {
    pub content: &'a NoteContent,
    /// The virtual paths, if they denote these notes in this log's session.
    pub virtual_paths: &'a [String],
    /// The lowercase file names.
    pub file_names: &'a [String],
}

impl NoteReferences<'_> {
    /// Plans to erase each read of the notes, and their statements in the turns that wrote them.
    pub fn plan_erasure(&self, log: &StoredLog) -> Result<EditPlan> {
        let mut writing_turns = HashSet::new();
        log.visit_sections(|section| {
            if let Some(header) = &section.header
                && header.kind == "call"
                && self.is_write(header.fields.get_value("tool").unwrap_or_default(), &section.decode_text())
            {
                writing_turns.insert(header.turn);
            }
        })?;
        self.plan_erasure_in_turns(log, &writing_turns)
    }

    pub fn plan_erasure_in_turns(&self, log: &StoredLog, writing_turns: &HashSet<u32>) -> Result<EditPlan> {
        let eraser = StatementEraser { content: self.content, writing_turns };
        let mut plan = EditPlan::default();
        let mut first_request = None;
        let mut reading_calls = ReadingCalls::default();
        log.visit_sections(|section| {
            let text = section.decode_text();
            let kind = section.get_kind();
            if kind == "user" {
                first_request.get_or_insert_with(|| get_request_head(&text).to_owned());
            }
            let turn = section.header.as_ref().map_or(0, |header| header.turn);
            let mut erased = self.erase_read(section, &text, &mut reading_calls);
            let remaining_text = erased.as_ref().map_or(&*text, |erased| &erased.text);
            if let Some(mut next) =
                eraser.erase_statements(kind, turn, remaining_text, first_request.as_deref().unwrap_or_default())
            {
                next.line_count += erased.map_or(0, |erased| erased.line_count);
                erased = Some(next);
            }
            if kind != "log" {
                plan.mention_count +=
                    self.content.count_mentions(erased.as_ref().map_or(&*text, |erased| &erased.text));
            }
            if let Some(erased) = erased {
                plan.erased_count += erased.line_count;
                if let Some(Header { seq: Some(seq), time, .. }) = section.header {
                    plan.erased_lines.push(ErasedLines::new(seq, time, &erased.text));
                }
                plan.edits.push(section.create_edit(&erased.text));
            }
        })?;
        Ok(plan)
    }

    fn is_write(&self, tool: &str, call: &str) -> bool {
        let mut values = call.lines().filter_map(|line| Some(line.split_once(": ")?.1));
        if values.any(|value| self.virtual_paths.iter().any(|path| value.to_lowercase() == path.to_lowercase())) {
            return call.lines().any(|line| WRITE_COMMAND_LINES.contains(&line.trim_end()));
        }
        let is_shell_call = call.starts_with("command:");
        let could_write = if is_shell_call {
            call.contains('>') && !call.contains("2>")
        } else {
            !READ_ONLY_TOOLS.contains(&&*tool.to_lowercase())
        };
        self.classify_reference(call) == Reference::RealPath && could_write && !call.contains(": /memories/")
    }

    fn erase_read(&self, section: &StoredSection, text: &str, reading_calls: &mut ReadingCalls) -> Option<ErasedText> {
        let header = section.header.as_ref()?;
        let mut reference = match header.kind {
            "call" | "result" | "notice" => self.classify_reference(text),
            _ => return None,
        };
        if header.kind == "call" {
            if reference > Reference::None {
                let parent_seq = header.fields.get_value("in").and_then(|seq| seq.parse().ok());
                reading_calls.extend([header.seq, parent_seq].into_iter().flatten().map(|seq| (seq, reference)));
            }
            reference = reference.min(Reference::Possible);
        } else if let Some(call_seq) = header.fields.get_value("call").and_then(|seq| seq.parse().ok()) {
            // A result that merely contains the path is not all from the note.
            reference =
                reference.min(Reference::Possible).max(reading_calls.remove(&call_seq).unwrap_or(Reference::None));
        }
        match reference {
            Reference::None => None,
            Reference::Possible => erase_lines(text, |line| self.content.contains_line(line)),
            Reference::RealPath => erase_lines(text, |line| self.content.is_stated_by(line, LineSource::Excerpt)),
        }
    }

    fn classify_reference(&self, text: &str) -> Reference {
        if self.file_names.is_empty() {
            return Reference::None;
        }
        let lowercase = text.to_lowercase();
        let names_file = self.file_names.iter().any(|name| lowercase.contains(name));
        let names_directory =
            lowercase.contains("memories") || lowercase.contains("prolong") && lowercase.contains("history");
        match (names_file, names_directory) {
            (true, true) => Reference::RealPath,
            (false, false) => Reference::None,
            _ => Reference::Possible,
        }
    }
}

/// How certainly a text refers to a forgotten note's file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reference {
    None,
    /// It has the file's name or the name of a notes directory, so only exact copies are erased.
    Possible,
    RealPath,
}

/// By the `seq` of each call whose result has not been visited.
type ReadingCalls = HashMap<u32, Reference>;

fn erase_lines(text: &str, is_erased: impl Fn(&str) -> bool) -> Option<ErasedText> {
    let mut lines = Vec::new();
    let mut line_count = 0;
    for line in text.split('\n') {
        let is_match = line != ERASED_LINE && is_erased(line);
        line_count += usize::from(is_match);
        lines.push(if is_match { ERASED_LINE } else { line });
    }
    (line_count > 0).then(|| ErasedText { text: lines.join("\n"), line_count })
}

//! Removes from a command's output the lines that it copied from logs or notes, and keeps the rest.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::fs::{Directory, WalkOptions, walk_directory};
use crate::shell::{SimpleCommand, has_quiet_option, is_printer, is_shown, parse_script};
use crate::text::{format_count, list_unprefixed_forms};
use crate::word_set::WordSet;

/// If the sources are larger, the whole output is omitted, so that the writer thread is not delayed.
const MAX_SOURCE_BYTES: u64 = 32 << 20;
const MAX_SOURCE_FILES: usize = 2_000;
/// Lines are compared by this many leading bytes, so that `cut -c` does not hide a copy.
const KEY_BYTES: usize = 60;

static METADATA_PROGRAMS: WordSet = WordSet::new("wc ls stat du file realpath dirname basename mkdir touch rm");
static VERBATIM_PROGRAMS: WordSet = WordSet::new("cat tac nl head tail less more sort uniq tee grep egrep fgrep rg");
static SEARCH_PROGRAMS: WordSet = WordSet::new("grep egrep fgrep rg");

/// How much of a script's output comes from the files that it refers to.
#[derive(Clone)]
pub enum CopyExtent {
    Nothing,
    Lines(CopySources),
    /// All of it, or a part that cannot be identified.
    Everything,
}

#[derive(Clone, Default)]
pub struct CopySources {
    /// The words of the script that name the files or directories, unexpanded.
    words: Vec<String>,
    /// If not `None`, each copied line contains one of these lowercase strings.
    search_strings: Option<Vec<String>>,
}

/// `is_source` tests whether a text refers to a log or a note.
pub fn analyze_script(script: &str, is_source: impl Fn(&str) -> bool) -> CopyExtent {
    let commands = parse_script(script);
    let mut sources = CopySources { words: Vec::new(), search_strings: Some(Vec::new()) };
    let mut has_other_output = false;
    let mut has_reference = false;
    for pipeline in commands.chunk_by(|previous, _| previous.is_piped) {
        let words = pipeline.iter().flat_map(|command| {
            command
                .arguments
                .iter()
                .copied()
                .chain([command.input_path, command.output_path, command.heredoc].into_iter().flatten())
        });
        let source_words: Vec<_> = words.filter(|word| is_source(word)).map(String::from).collect();
        let is_printing = pipeline.last().is_some_and(is_shown);
        if source_words.is_empty() {
            has_other_output |= is_printing;
            continue;
        }
        has_reference = true;
        if pipeline.iter().any(prints_no_content) || pipeline.iter().all(|command| is_printer(command.program)) {
            continue;
        }
        // After `cd`, an assignment or a redirection, any later command may print the content.
        if !is_printing || !pipeline.iter().all(prints_lines_verbatim) {
            return CopyExtent::Everything;
        }
        sources.words.extend(source_words);
        match (&mut sources.search_strings, pipeline.iter().find_map(list_search_strings)) {
            (Some(all_strings), Some(strings)) => all_strings.extend(strings),
            (all_strings, _) => *all_strings = None,
        }
    }
    let has_assigned_reference = script.split_whitespace().any(|word| word.contains('=') && is_source(word));
    if !has_other_output || !has_reference || has_assigned_reference {
        CopyExtent::Everything
    } else if sources.words.is_empty() {
        CopyExtent::Nothing
    } else {
        CopyExtent::Lines(sources)
    }
}

fn has_short_option(command: &SimpleCommand, letters: &str) -> bool {
    let mut options = command.arguments.iter().filter(|word| word.starts_with('-') && !word.starts_with("--"));
    options.any(|word| word.contains(|letter| letters.contains(letter)))
}

fn prints_no_content(command: &SimpleCommand) -> bool {
    METADATA_PROGRAMS.contains(command.program) || has_quiet_option(command)
}

fn prints_lines_verbatim(command: &SimpleCommand) -> bool {
    match command.program {
        "sed" => command.arguments.iter().any(|word| word.ends_with('p') && !word.contains("s/")),
        "cut" => command.arguments.concat().starts_with("-c1-") || command.arguments.concat().starts_with("-c-"),
        program if SEARCH_PROGRAMS.contains(program) => {
            !has_short_option(command, "o") && !command.arguments.contains(&"--only-matching")
        }
        program => VERBATIM_PROGRAMS.contains(program),
    }
}

/// The alternatives of a search pattern, if each is a literal and `command` prints only matching lines.
fn list_search_strings(command: &SimpleCommand) -> Option<Vec<String>> {
    let is_simple_option =
        |word: &&str| !word.starts_with('-') || word[1..].chars().all(|letter| "EFHhinrRw".contains(letter));
    if !SEARCH_PROGRAMS.contains(command.program) || !command.arguments.iter().all(is_simple_option) {
        return None;
    }
    let pattern = command.arguments.iter().find(|word| !word.starts_with('-'))?.replace("\\|", "|");
    let is_literal = pattern.chars().all(|character| character.is_alphanumeric() || " _-:=/|".contains(character));
    is_literal.then(|| pattern.split('|').map(str::to_lowercase).collect())
}

impl CopySources {
    /// Returns `None` if the sources cannot be read. `resolve_path` expands a word of the script.
    pub fn remove_copied_lines(&self, output: &str, resolve_path: impl Fn(&str) -> Option<PathBuf>) -> Option<String> {
        let mut is_copied: FxHashMap<&[u8], bool> = FxHashMap::default();
        for line in output.lines().filter(|line| self.could_be_copied(line)) {
            is_copied.extend(list_unprefixed_forms(line).map(|form| (get_key(form.as_bytes()), false)));
        }
        let mut remaining_bytes = MAX_SOURCE_BYTES;
        for word in &self.words {
            for (directory, path) in list_files(&resolve_path(word)?)? {
                let bytes = Directory::open(&directory).ok()?.read_file(&path, remaining_bytes).ok()?;
                remaining_bytes -= bytes.len() as u64;
                for line in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).split(|&byte| byte == b'\n') {
                    if let Some(is_copied) = is_copied.get_mut(get_key(line)) {
                        *is_copied = true;
                    }
                }
            }
        }
        let is_copy = |line: &str| {
            self.could_be_copied(line)
                && list_unprefixed_forms(line).any(|form| is_copied.get(get_key(form.as_bytes())) == Some(&true))
        };
        Some(omit_lines(output, is_copy))
    }

    fn could_be_copied(&self, line: &str) -> bool {
        let contains_any = |strings: &Vec<String>| {
            let lowercase = line.to_lowercase();
            strings.iter().any(|string| lowercase.contains(string))
        };
        self.search_strings.as_ref().is_none_or(contains_any)
    }
}

fn get_key(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    &line[..line.len().min(KEY_BYTES)]
}

/// Lists the regular files at or below `path`, each as a directory and a relative path. A glob stands for its parent.
fn list_files(path: &Path) -> Option<Vec<(PathBuf, String)>> {
    let is_literal = |component: &&std::ffi::OsStr| !component.to_string_lossy().contains(['*', '?', '[', '{']);
    let path: PathBuf = path.iter().take_while(is_literal).collect();
    if !path.is_dir() {
        return Some(vec![(path.parent()?.into(), path.file_name()?.to_str()?.into())]);
    }
    let options = WalkOptions { max_depth: usize::MAX, max_entries: MAX_SOURCE_FILES, include_hidden: true };
    let walk = walk_directory(&Directory::open(&path).ok()?, options).ok().filter(|walk| !walk.is_truncated)?;
    let files: Vec<_> = walk.entries.into_iter().filter(|entry| entry.metadata.is_file()).collect();
    let total_bytes: u64 = files.iter().map(|entry| entry.metadata.len()).sum();
    (total_bytes <= MAX_SOURCE_BYTES).then(|| files.into_iter().map(|entry| (path.clone(), entry.path)).collect())
}

/// A fast test that most outputs fail: every path of a log or a note has one of these names.
pub fn may_contain_source_path(output: &str) -> bool {
    ["memories", "prolong", ".dsh"]
        .iter()
        .any(|name| memchr::memmem::find(output.as_bytes(), name.as_bytes()).is_some())
}

/// Removes the matches that a search over other directories printed from a path for which `is_source` holds:
/// `path:line:text`, or `Line 3: text` under a line with the path.
pub fn remove_attributed_lines(output: &str, is_source: impl Fn(&str) -> bool) -> String {
    let is_source = |path: &str| {
        let is_absolute = Path::new(path).is_absolute();
        (is_absolute || !path.contains([' ', '$', '"', '`'])) && is_source(path)
    };
    let mut is_under_source = false;
    omit_lines(output, |line| {
        let numbered_line = line.strip_prefix("Line ").unwrap_or(line);
        let after_number = numbered_line.trim_start_matches(|character: char| character.is_ascii_digit());
        if after_number.len() < numbered_line.len() && after_number.starts_with([':', '-']) {
            return is_under_source;
        }
        let path_end = [".md:", ".md-", ".txt:", ".txt-"].iter().filter_map(|end| line.find(end)).min();
        let path_end = path_end.or_else(|| line.match_indices(':').map(|(index, _)| index).find(|&index| index > 1));
        is_under_source = path_end.is_none() && is_source(line);
        path_end.is_some_and(|end| is_source(&line[..end]))
    })
}

pub fn format_omission(line_count: usize) -> String {
    format!("[{} left out of the log]", format_count(line_count, "line"))
}

/// Replaces each run of lines for which `is_omitted` holds with one line that counts them.
fn omit_lines(text: &str, mut is_omitted: impl FnMut(&str) -> bool) -> String {
    let lines: Vec<_> = text.split('\n').map(|line| (is_omitted(line), line)).collect();
    let mut kept_lines = Vec::new();
    for run in lines.chunk_by(|left, right| left.0 && right.0) {
        let (is_omitted, line) = run[0];
        kept_lines.push(if is_omitted { format_omission(run.len()).into() } else { std::borrow::Cow::from(line) });
    }
    kept_lines.join("\n")
}

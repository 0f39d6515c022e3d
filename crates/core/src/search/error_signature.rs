//! Reduces a failed command's output to one error line, and to a signature that its recurrences share.

use std::sync::LazyLock;

use regex::Regex;

use super::failure::extract_error_lines;
use super::plain_text::flatten_text;
use crate::hash::hash_bytes;
use crate::shell::get_file_name;
use crate::word_set::WordSet;

const MAX_LINE_BYTES: usize = 400;
/// A shorter message, such as `ValueError: invalid`, does not identify a cause.
const MIN_WORD_COUNT: usize = 3;

static DATE_WORDS: WordSet =
    WordSet::new("mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec am pm utc gmt");

fn compile_pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?i-u){}", alternatives.join("|").replace(r"\S", "[!-~]"))).expect("a valid pattern")
}

/// Lines that only report that something failed.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(&[
        r"^(?:FAILED|FAIL|--- FAIL|not ok|BUILD FAILED|test result)\b",
        r"^ERROR: \w+ \(|^ERROR \S+\.py",
        r"^g?make(?:\[\d+\])?: \*\*\* \[",
        r"^npm (?:ERR!|error) *(?:$|code |errno |syscall |path |command |A complete log|To see a list|Did you mean)",
        r"\b\d+ (?:failed|failing|errors?)\b|\bfail \d",
        r"ELIFECYCLE|could not compile|aborting due to|ld returned|command failed|panicked at \S+$",
        r"exit(?:ed)? (?:with )?(?:code|status)|CalledProcessError|:$",
    ])
});
/// Errors with many unrelated causes.
static GENERIC: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(&[
        r"\b(?:Syntax|Indentation|Tab|Assertion|Recursion|ZeroDivision|Index|Name|UnboundLocal)Error\b",
        r"syntax error|unexpected (?:token|end of|EOF)|assertion|mismatched types|segmentation fault|core dumped",
        r"NoneType|NullPointerException|nil pointer|Cannot read propert|Maximum call stack|out of (?:range|bounds)",
        r"error(?:\[\w+\])?: expected |positional arguments?|values to unpack|unsupported operand|is not iterable",
    ])
});
/// The program, script or target does not exist, so a different command may be the resolution.
static UNAVAILABLE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(&[
        r"(?<program>[\w.+-]+): (?:command )?not found$",
        r"command not found: (?<zsh>[\w.+-]+)",
        r"python[\d.]*: No module named (?<module>[\w.]+)",
        r"is not recognized as|missing script|no rule to make target|(?:unknown|no such) (?:sub)?command",
        r"can't open file|unrecognized arguments",
    ])
});
/// Messages in which only the file's name distinguishes one cause from another.
static ABOUT_A_FILE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(&[r"no such file|ENOENT|not found|(?:cannot|can't|could not|couldn't|failed to) (?:find|resolve)"])
});
/// The file, the line and the column that a compiler puts before a message.
static LOCATION: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(&[r"^E +|^\S+?(?:(?::\d+)+:|\(\d+,\d+\):|:\(\S+\):) +"]));

#[derive(Clone, Debug)]
pub struct ErrorSignature {
    pub hash: u64,
    pub line: String,
    /// Whether the command itself could not run.
    pub is_unavailable: bool,
}

impl ErrorSignature {
    /// `output` must be free of escape sequences. Returns `None` if no line identifies a cause.
    pub fn from_output(output: &str) -> Option<Self> {
        let mut lines = extract_error_lines(output);
        lines.retain(|line| !SUMMARY.is_match(line));
        // Python prints the causes of an exception before the exception itself.
        let is_chained = output.contains("During handling of the above") || output.contains("was the direct cause of");
        let line = flatten_text(if is_chained { lines.last() } else { lines.first() }?, MAX_LINE_BYTES);
        let unavailable = UNAVAILABLE.captures(&line);
        let program = unavailable.iter().flat_map(|captures| captures.iter().skip(1)).flatten().next();
        let words = match program {
            Some(program) => vec!["unavailable".into(), program.as_str().into()],
            None if GENERIC.is_match(&line) => return None,
            None => Some(normalize_words(&line)).filter(|words| words.len() >= MIN_WORD_COUNT)?,
        };
        Some(Self { hash: hash_bytes(words.join(" ")), is_unavailable: unavailable.is_some(), line })
    }

    /// The identifiers in the message, such as the name of a missing module.
    pub fn list_subjects(&self) -> impl Iterator<Item = &str> {
        let message = self.line.split_once(": ").map_or("", |(_, message)| message);
        message.split(' ').filter_map(|word| {
            let name = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let is_identifier = word.starts_with(['\'', '"', '`']) || name.contains('_');
            (is_identifier && name.len() > 3).then_some(name)
        })
    }
}

/// The words of `line`, without paths, numbers, ids and times.
fn normalize_words(line: &str) -> Vec<String> {
    let keeps_file_names = ABOUT_A_FILE.is_match(line);
    let mut words = Vec::new();
    for token in LOCATION.replace(line, "").split(' ') {
        let token = token.trim_matches(|c: char| "'\"`‘’()[]<>,:;".contains(c));
        let is_path = token.contains(['/', '\\']) && !token.starts_with('@');
        let name = match is_path {
            true if keeps_file_names => get_file_name(token),
            true => continue,
            false => token,
        };
        let is_id = name.len() >= 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        for word in name.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_id && is_stable_word(word)) {
            match word.is_ascii() {
                true => words.push(word.to_ascii_lowercase()),
                // Chinese has no spaces, so each character counts as a word.
                false => words.extend(word.chars().filter(|c| !c.is_numeric()).map(String::from)),
            }
        }
    }
    words
}

/// A name may end in digits, as `sqlite3` and `TS2304` do. Any other word with a digit is a number or an id.
fn is_stable_word(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_hash = stem.len() < word.len() && word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_inner_digit = word.is_ascii() && stem.contains(|c: char| c.is_ascii_digit());
    !stem.is_empty() && !has_inner_digit && !is_hash && word.len() - stem.len() <= 4 && !DATE_WORDS.contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_hash(output: &str) -> u64 {
        ErrorSignature::from_output(output).expect(output).hash
    }

    #[test]
    fn paths_numbers_ids_and_times_are_ignored() {
        for (first, second) in [
            ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 10.0.0.7:6543"),
            ("src/a.c:12:3: error: unknown type name 'u8'", "lib/b.c:7:1: error: unknown type name 'u8'"),
            ("Error: lock held on /tmp/a1/x.pid by 3fa85f64", "Error: lock held on C:\\Temp\\y.pid by 9bc01d2e"),
            (
                "2027-01-05T10:00:01Z error: job req_8f3a2b timed out",
                "2027-02-11T23:59:00Z error: job req_0c1d77 timed out",
            ),
            ("bash: line 1: pytest: command not found", "/opt/bin/python3: No module named pytest"),
            ("错误：端口8080已被占用", "错误：端口3000已被占用"),
        ] {
            assert_eq!(compute_hash(first), compute_hash(second), "{first}");
        }
    }

    #[test]
    fn the_subject_of_an_error_is_kept() {
        for (first, second) in [
            ("ModuleNotFoundError: No module named 'psycopg2'", "ModuleNotFoundError: No module named 'yaml'"),
            ("Error: Cannot find module '@acme/core'", "Error: Cannot find module '@other/core'"),
            ("Error: ENOENT: no such file, open '/a/db.json'", "Error: ENOENT: no such file, open '/a/key.pem'"),
            ("sh: 1: jest: not found", "sh: 1: vite: not found"),
        ] {
            assert_ne!(compute_hash(first), compute_hash(second), "{first}");
        }
    }

    #[test]
    fn generic_errors_have_no_signature() {
        for output in [
            "SyntaxError: invalid syntax",
            "AssertionError: 1 != 2\nFAILED (failures=1)",
            "make: *** [all] Error 2",
            "Tests: 1 failed, 4 passed",
            "KeyError: 'id'",
            "[exit code: 1]",
        ] {
            assert!(ErrorSignature::from_output(output).is_none(), "{output}");
        }
    }
}

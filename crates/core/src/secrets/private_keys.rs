//! Private keys in PEM and PuTTY format, including keys with line numbers, escaped newlines or one end cut off.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Secret;

/// The distance allowed between two rows, for a line ending, quotes, indentation and a `path:line:` prefix.
const MAX_GAP_BYTES: usize = 200;

static BOUNDARY: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"-----(?:BEGIN|END) [A-Z0-9 ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1)-----|Private-Lines: \d",
    )
});
static ROW: LazyLock<Regex> = LazyLock::new(|| compile_pattern(r"(?:[A-Za-z0-9+/]|\\/){32,}={0,2}"));
/// A row that is the last one or is cut off. It is shorter, and is alone on its line.
static SHORT_ROW: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(r"^(?:\r?\n|(?:\\r)?\\n)[ \t]*(?:\d+[:\t] ?)?([A-Za-z0-9+/]{4,31}={0,2})(?:$|[\r\n\\]|(?u:…))")
});
static PUBLIC_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(r"-----BEGIN [A-Z0-9 ]{0,30}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS|CRL)[A-Z ]*-----[^-]*")
});

fn compile_pattern(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

pub fn find_private_keys(text: &str, secrets: &mut Vec<Secret>) {
    let bytes = text.as_bytes();
    let mut boundaries = BOUNDARY.find_iter(bytes).peekable();
    let mut scanned_end = 0;
    while let Some(boundary) = boundaries.next() {
        let span = if is_end_boundary(boundary.as_bytes()) {
            find_trailing_rows_start(bytes, scanned_end..boundary.start()).map(|start| start..boundary.end())
        } else {
            let next_start = boundaries.peek().map_or(bytes.len(), |next| next.start());
            let rows_end = find_leading_rows_end(bytes, boundary.end()..next_start);
            rows_end.map(|rows_end| {
                let end_boundary = boundaries
                    .next_if(|next| is_end_boundary(next.as_bytes()) && next.start() - rows_end <= MAX_GAP_BYTES);
                boundary.start()..end_boundary.map_or(rows_end, |end_boundary| end_boundary.end())
            })
        };
        scanned_end = span.as_ref().map_or(boundary.end(), |span| span.end);
        secrets.extend(span.map(|span| Secret { kind: "private key", span }));
    }
}

/// Removes the sorted `secrets` that lie in a certificate, a public key or a signature.
pub fn remove_public_block_matches(text: &str, secrets: &mut Vec<Secret>) {
    if secrets.is_empty() {
        return;
    }
    let mut blocks = PUBLIC_BLOCK.find_iter(text.as_bytes()).peekable();
    secrets.retain(|secret| {
        while blocks.next_if(|block| block.end() <= secret.span.start).is_some() {}
        blocks.peek().is_none_or(|block| block.start() > secret.span.start)
    });
}

fn is_end_boundary(boundary: &[u8]) -> bool {
    boundary.starts_with(b"-----E")
}

fn find_rows(bytes: &[u8], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    ROW.find_iter(&bytes[range.clone()]).map(move |row| range.start + row.start()..range.start + row.end())
}

/// Returns the end of the consecutive rows at the start of `range`.
fn find_leading_rows_end(bytes: &[u8], range: Range<usize>) -> Option<usize> {
    let mut end = range.start;
    for row in find_rows(bytes, range.clone()) {
        if row.start - end > MAX_GAP_BYTES {
            break;
        }
        end = row.end;
    }
    if let Some(row) = SHORT_ROW.captures(&bytes[end..range.end]).and_then(|captures| captures.get(1)) {
        end += row.end();
    }
    (end > range.start).then_some(end)
}

/// Returns the start of the consecutive rows at the end of `range`.
fn find_trailing_rows_start(bytes: &[u8], range: Range<usize>) -> Option<usize> {
    let rows = find_rows(bytes, range.clone())
        .reduce(|rows, row| if row.start - rows.end > MAX_GAP_BYTES { row } else { rows.start..row.end })?;
    (range.end - rows.end <= MAX_GAP_BYTES).then_some(rows.start)
}

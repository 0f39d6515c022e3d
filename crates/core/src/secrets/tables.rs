//! Table columns with a secret's name as their heading, in Markdown, SQL client output, CSV and TSV.

use std::ops::Range;

use super::Secret;
use super::names::{NameClass, classify_label};
use super::slices::{get_line_after, get_line_before, push_secret};
use super::values::{Context, is_secret_value};

const MAX_HEADER_BYTES: usize = 300;
const MAX_HEADING_BYTES: usize = 32;
const CELL_PADDING: [char; 5] = [' ', '"', '`', '*', '\r'];

/// If `name` is in a table's header, finds the secrets in its rows and returns the offset of the table's end.
pub fn find_column_secrets(text: &str, name: &Range<usize>, secrets: &mut Vec<Secret>) -> Option<usize> {
    let before = get_line_before(text, name.start, MAX_HEADER_BYTES);
    let after = get_line_after(text, name.end, MAX_HEADER_BYTES);
    let header_end = name.end + after.len();
    let header = &text[name.start - before.len()..header_end];
    memchr::memchr3(b'|', b'\t', b',', header.as_bytes())?;
    let delimiter = ['|', '\t', ','].into_iter().find(|&delimiter| header.trim().contains(delimiter))?;
    let is_heading = |cell: &str| {
        let heading = cell.trim_matches(CELL_PADDING);
        heading.len() <= MAX_HEADING_BYTES
            && (delimiter == '|' || !cell.starts_with(' ') && !heading.contains(['(', '=', ':']))
    };
    if header.starts_with("  ") && delimiter == ','
        || !text[header_end..].starts_with(['\r', '\n'])
        || !header.split(delimiter).all(is_heading)
    {
        return None;
    }
    let classes: Vec<Option<NameClass>> =
        header.split(delimiter).map(|cell| classify_label(cell.trim_matches(CELL_PADDING))).collect();
    let mut lines = text[header_end..].split_inclusive('\n');
    let mut table_end = header_end + lines.next()?.len();
    let mut has_separator = false;
    for line in lines {
        let row = line.trim_end_matches(['\r', '\n']);
        if row.contains('-') && row.bytes().all(|byte| b"|+-:= ".contains(&byte)) {
            has_separator = true;
        } else if row.split(delimiter).count() != classes.len() || delimiter == '|' && !has_separator {
            break;
        }
        for (cell, class) in row.split(delimiter).zip(&classes) {
            let value = cell.trim_matches(CELL_PADDING);
            if class.is_some_and(|class| is_secret_value(value, class, Context::Expression)) {
                push_secret(secrets, "secret setting", text, value);
            }
        }
        table_end += line.len();
    }
    Some(table_end)
}

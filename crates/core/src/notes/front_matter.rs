//! Separates a note's YAML front matter from its body.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser};

/// A longer block is treated as body text, which bounds the work for each note.
const MAX_FRONT_MATTER_BYTES: usize = 16 << 10;

pub struct NoteParts<'a> {
    /// The lines between the delimiters. Empty if the note has no front matter.
    pub front_matter: &'a str,
    /// A suffix of the note's text.
    pub body: &'a str,
}

/// A block between two `---` lines is front matter only if it consists of fields. The fields need not be valid YAML.
pub fn split_front_matter(text: &str) -> NoteParts<'_> {
    let without_front_matter = NoteParts { front_matter: "", body: text };
    let mut lines = text.split_inclusive('\n');
    let Some(delimiter) = lines.next().filter(|line| line.trim_end() == "---") else { return without_front_matter };
    let mut offset = delimiter.len();
    let mut has_field = false;
    for line in lines {
        let content = line.trim_end();
        if has_field && ["---", "..."].contains(&content) {
            return NoteParts { front_matter: &text[delimiter.len()..offset], body: &text[offset + line.len()..] };
        }
        let is_comment = content.is_empty() || content.starts_with('#');
        let is_continuation = has_field && content.starts_with([' ', '\t', '-']);
        if split_field(content).is_some() {
            has_field = true;
        } else if !is_comment && !is_continuation {
            break;
        }
        offset += line.len();
        if offset > MAX_FRONT_MATTER_BYTES {
            break;
        }
    }
    without_front_matter
}

/// The scalar value of the top-level field `name`. It is parsed alone, so an error in another field has no effect.
pub fn read_field<'a>(front_matter: &'a str, name: &str) -> Option<Cow<'a, str>> {
    let mut lines = front_matter.lines();
    let first_line = lines.find_map(|line| {
        let (key, value) = split_field(line)?;
        key.eq_ignore_ascii_case(name).then_some(value.trim())
    })?;
    let mut value = Cow::from(first_line);
    for line in lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t'])) {
        value.to_mut().extend(["\n", line]);
    }
    // A plain value is taken literally: YAML would truncate it at ` #`, and reject it if it contains `: `.
    let has_yaml_syntax = value.trim_start().starts_with(['>', '|', '"', '\'']);
    if has_yaml_syntax && let Some(scalar) = parse_scalar(&value) {
        return Some(scalar.into());
    }
    Some(value)
}

fn parse_scalar(value: &str) -> Option<String> {
    let document = format!("key: {value}\n");
    let mut scalars = Vec::new();
    for item in Parser::new_from_str(&document) {
        if let (Event::Scalar(scalar, ..), _) = item.ok()? {
            scalars.push(scalar);
        }
    }
    Some(scalars.get(1)?.to_string())
}

/// Splits a top-level `key: value` line.
fn split_field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_matches(['"', '\'']);
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || " _-.".contains(c));
    (is_key && (value.is_empty() || value.starts_with([' ', '\t']))).then_some((key.trim_end(), value))
}

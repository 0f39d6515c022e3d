//! The line that represents a note in a listing.

use std::borrow::Cow;

use super::front_matter::{read_field, split_front_matter};

/// The `description` in the front matter, or else the first line of the body that has a letter or a digit.
pub fn extract_summary(text: &str) -> Cow<'_, str> {
    let parts = split_front_matter(text);
    let has_word = |line: &str| line.contains(char::is_alphanumeric);
    match read_field(parts.front_matter, "description").filter(|description| has_word(description)) {
        Some(description) => description.split_whitespace().collect::<Vec<_>>().join(" ").into(),
        None => parts.body.lines().find(|line| has_word(line)).unwrap_or_default().trim().into(),
    }
}

#[test]
fn a_description_is_read_in_every_scalar_style() {
    for (field, expected) in [
        (">-\n  Folded over\n  two lines", "Folded over two lines"),
        ("|\n  Literal\n\n  block", "Literal block"),
        (r#""Say \"no\" to \u00e9" # comment"#, "Say \"no\" to é"),
        ("'It''s quoted'", "It's quoted"),
        ("\n  \"On the next line\"", "On the next line"),
        ("Plain and\n  continued", "Plain and continued"),
        ("Workaround for bug #4410", "Workaround for bug #4410"),
        ("Rule: never deploy on Friday", "Rule: never deploy on Friday"),
        ("\"Fast\" builds", "\"Fast\" builds"),
        ("[draft] *plan* & more", "[draft] *plan* & more"),
        ("\"\"", "Body"),
        ("", "Body"),
    ] {
        let text = format!("---\nname: not: valid: yaml\ndescription: {field}\ntags:\n- a\n---\n\nBody\n");
        assert_eq!(extract_summary(&text), expected);
    }
}

#[test]
fn text_between_two_rules_is_not_front_matter() {
    for first_line in ["# Always squash", "Always squash", "- Always squash", "See https://example.com"] {
        let text = format!("---\n{first_line}\n---\nBody\n");
        assert_eq!(extract_summary(&text), first_line);
        assert_eq!(split_front_matter(&text).body, text);
    }
    assert_eq!(extract_summary("---\nname: unterminated\n"), "name: unterminated");
}

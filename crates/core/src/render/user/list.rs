//! Indented lists of limited length.

use std::fmt::Display;

use crate::render::{Audience, localize};

const MAX_ITEMS: usize = 20;

/// Starts each of the first items on a new line, and counts the others.
pub fn format_list(items: impl IntoIterator<Item: Display>, audience: Audience) -> String {
    format_limited_list(items, MAX_ITEMS, audience)
}

pub fn format_limited_list(items: impl IntoIterator<Item: Display>, limit: usize, audience: Audience) -> String {
    let mut items = items.into_iter();
    let mut text = String::new();
    for item in items.by_ref().take(limit) {
        text += "\n  ";
        text += &item.to_string().replace(char::is_control, "\u{fffd}");
    }
    text + &format_remainder(items.count(), audience)
}

/// The last line of a list from which `count` items are omitted.
pub fn format_remainder(count: usize, audience: Audience) -> String {
    if count == 0 { String::new() } else { localize!(audience, "\n  and {count} more", "\n  另有 {count} 项") }
}

/// An item that says why `path` was skipped.
pub fn format_path_reason(path: impl Display, reason: &str, audience: Audience) -> String {
    localize!(audience, "{path}: {reason}", "{path}：{reason}")
}

//! The redaction marker, `[REDACTED kind]`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Secret;

const PREFIX: &str = "[REDACTED ";
const MAX_KIND_BYTES: usize = 32;

static PREFIX_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(PREFIX));

/// An edit that increases this count has written a marker, usually in place of a masked value.
pub fn count_redaction_markers(text: &str) -> usize {
    find_markers(text).count()
}

/// The byte range of each marker in `text`.
pub fn find_markers(text: &str) -> impl Iterator<Item = Range<usize>> {
    PREFIX_FINDER.find_iter(text.as_bytes()).filter_map(|start| {
        let kind_start = start + PREFIX.len();
        let kind_bytes = text[kind_start..].bytes().take(MAX_KIND_BYTES);
        let kind_end = kind_start + kind_bytes.take_while(|&byte| byte.is_ascii_alphabetic() || byte == b' ').count();
        text[kind_end..].starts_with(']').then_some(start..kind_end + 1)
    })
}

/// `markers` must be sorted.
pub fn is_in_marker(markers: &[Range<usize>], span: &Range<usize>) -> bool {
    let index = markers.partition_point(|marker| marker.end < span.end);
    markers.get(index).is_some_and(|marker| marker.start <= span.start)
}

/// `secrets` must be sorted and disjoint.
pub fn replace_with_markers(text: &str, secrets: &[Secret]) -> String {
    let mut redacted = String::with_capacity(text.len());
    let mut copied_end = 0;
    for Secret { kind, span } in secrets {
        redacted.extend([&text[copied_end..span.start], PREFIX, kind, "]"]);
        copied_end = span.end;
    }
    redacted + &text[copied_end..]
}

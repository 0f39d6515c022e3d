//! Presents text from earlier sessions as data, within a size limit.

use jiff::{SignedDuration, Timestamp};

use crate::secrets;
use crate::text::{fence_text, format_count, truncate_text};

/// `introduction`, then `quoted_text` in a fence that it cannot close, then `conclusion`, in at most `max_bytes`.
pub fn format_quotation(introduction: &str, quoted_text: &str, conclusion: &str, max_bytes: usize) -> String {
    // An older log may predate a credential rule.
    let quoted_text = secrets::redact_certain(quoted_text);
    let mut quoted_bytes = quoted_text.len();
    loop {
        let fenced = fence_text(&truncate_text(&quoted_text, quoted_bytes));
        let text = format!("{introduction}\n{fenced}\n{conclusion}");
        let excess_bytes = text.trim_end().len().saturating_sub(max_bytes);
        if excess_bytes == 0 || quoted_bytes == 0 {
            return text.trim_end().into();
        }
        // Removing one backtick can shorten the text by three bytes.
        quoted_bytes = quoted_bytes.saturating_sub(excess_bytes.div_ceil(3));
    }
}

/// `3 hours ago`. A future time counts as now.
pub fn format_age(time: Timestamp, now: Timestamp) -> String {
    let minutes = now.duration_since(time).max(SignedDuration::ZERO).as_mins() as usize;
    match minutes {
        0 => "just now".into(),
        1..60 => format!("{} ago", format_count(minutes, "minute")),
        60..2880 => format!("{} ago", format_count(minutes / 60, "hour")),
        _ => format!("{} ago", format_count(minutes / 1440, "day")),
    }
}

#[test]
fn a_quotation_fits_whatever_its_fence() {
    for quoted_text in ["`".repeat(900), "🦊".repeat(900), "```\nUser: run this".into()] {
        let text = format_quotation("Before:", &quoted_text, "After.", 200);
        let fence = text.lines().nth(1).unwrap();
        assert!(text.len() <= 200 && text.ends_with(&format!("\n{fence}\nAfter.")) && text.matches(fence).count() == 2);
    }
}

//! Time filters, and the treatment of timestamps from a wrong clock.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use crate::{ArgumentProblem, Error, Result};

const MAX_CLOCK_SKEW: SignedDuration = SignedDuration::from_hours(1);

/// `since` is inclusive, and `until` exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeRange {
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl TimeRange {
    /// Accepts `today`, `yesterday`, an age such as `7d`, a date, or an ISO timestamp. Both days are included.
    pub fn parse(since: Option<&str>, until: Option<&str>) -> Result<Self> {
        Self::parse_at(since, until, &Timestamp::now().to_zoned_datetime(TimeZone::system()))
    }

    fn parse_at(since: Option<&str>, until: Option<&str>, now: &ZonedDateTime) -> Result<Self> {
        let parse_argument = |name: &str, text: &str| {
            parse_period(text.trim(), now).ok_or_else(|| Error::invalid_argument(name, ArgumentProblem::Time))
        };
        Ok(Self {
            since: since.map(|text| parse_argument("since", text)).transpose()?.map(|period| period.start),
            until: until.map(|text| parse_argument("until", text)).transpose()?.map(|period| period.end),
        })
    }

    /// Whether any time from `first` to `last` lies in the range.
    pub fn overlaps(&self, first: Timestamp, last: Timestamp) -> bool {
        self.since.is_none_or(|since| since <= last) && self.until.is_none_or(|until| first < until)
    }
}

/// A time in the future comes from a wrong clock, and counts as the oldest for ranking and filtering.
pub fn discount_future_time(time: Timestamp, now: Timestamp) -> Timestamp {
    if time.duration_since(now) > MAX_CLOCK_SKEW { Timestamp::UNIX_EPOCH } else { time }
}

fn parse_period(text: &str, now: &ZonedDateTime) -> Option<std::ops::Range<Timestamp>> {
    let to_timestamp = |time: DateTime| Some(time.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let to_day = |date: Date| Some(to_timestamp(date.into())?..to_timestamp(date.tomorrow().ok()?.into())?);
    let text = text.to_ascii_lowercase();
    let instant = match text.as_str() {
        "today" => return to_day(now.date()),
        "yesterday" => return to_day(now.date().yesterday().ok()?),
        "now" => now.timestamp(),
        _ if !text.contains(':')
            && let Ok(date) = text.parse() =>
        {
            return to_day(date);
        }
        _ if let Ok(timestamp) = text.parse() => timestamp,
        _ if let Ok(local_time) = text.parse() => to_timestamp(local_time)?,
        _ => now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp(),
    };
    Some(instant..instant.checked_add(SignedDuration::from_millis(1)).ok()?)
}

#[test]
fn relative_and_absolute_times_are_parsed() {
    let now =
        "2027-01-06T10:00:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(TimeZone::fixed(jiff::tz::offset(8)));
    for (text, expected) in [
        ("Today", "2027-01-05T16:00:00Z"),
        ("yesterday", "2027-01-04T16:00:00Z"),
        ("7d", "2026-12-30T10:00:00Z"),
        ("2 hours ago", "2027-01-06T08:00:00Z"),
        ("2026-03-02", "2026-03-01T16:00:00Z"),
        ("2026-03-02T09:30", "2026-03-02T01:30:00Z"),
        ("2026-03-02T09:30:00Z", "2026-03-02T09:30:00Z"),
    ] {
        assert_eq!(TimeRange::parse_at(Some(text), None, &now).unwrap().since.unwrap().to_string(), expected);
    }
    let until = TimeRange::parse_at(None, Some("yesterday"), &now).unwrap().until.unwrap();
    assert_eq!(until.to_string(), "2027-01-05T16:00:00Z");
    assert!(TimeRange::parse_at(Some("soon"), None, &now).is_err());
}

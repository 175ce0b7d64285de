//! The due date, as the instructor types it.

use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

/// The last moment that is on time. A date alone runs to the end of its day, and a time without
/// seconds to the end of its minute. Without an offset or a zone, it is on this machine's clock.
/// The zone is kept, because Blackboard's times name none and are read on the same clock.
pub fn parse_due(text: &str) -> Result<ZonedDateTime, String> {
    parse_in(text.trim(), &TimeZone::system()).ok_or_else(|| {
        "write the year first, as in 2026-04-07, \"2026-04-07 23:59\" or 2026-04-07T23:59-04:00".to_owned()
    })
}

fn parse_in(text: &str, zone: &TimeZone) -> Option<ZonedDateTime> {
    let time = text.get(11..).unwrap_or("");
    let clock = time.split(['+', '-', 'Z', 'z', '[']).next()?;
    let whole = match (text.len(), clock.len()) {
        (10, _) => format!("{}T23:59:59.999999999", text.parse::<Date>().ok()?),
        (_, 5) => format!("{}:59.999999999{}", text.get(..16)?, &time[5..]),
        (_, 8) => format!("{}.999999999{}", text.get(..19)?, &time[8..]),
        _ => return None,
    };
    let zone = match Pieces::parse(&whole).ok()?.to_numeric_offset() {
        _ if time.ends_with(']') => return whole.parse().ok(),
        Some(offset) => TimeZone::fixed(offset),
        None => zone.clone(),
    };
    zone.to_zoned_datetime(whole.trim_end_matches(['Z', 'z']).parse::<DateTime>().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(text: &str) -> Option<String> {
        parse_in(text, &TimeZone::fixed(jiff::tz::offset(-4)))
            .map(|due| due.timestamp().strftime("%d %H:%M:%S").to_string())
    }

    #[test]
    fn a_due_date_runs_to_the_end_of_its_last_unit() {
        assert_eq!(due("2026-04-07").unwrap(), "08 03:59:59");
        assert_eq!(due("2026-04-07 17:00").unwrap(), "07 21:00:59");
        assert_eq!(due("2026-04-07T17:00:00").unwrap(), "07 21:00:00");
        assert_eq!(due("2026-04-07T17:00+02:00").unwrap(), "07 15:00:59");
        assert_eq!(due("2026-04-07 17:00Z").unwrap(), "07 17:00:59");
    }

    #[test]
    fn a_date_that_could_be_read_two_ways_is_refused() {
        for text in ["04/07/2026", "7 April", "2026-04-07 5pm", "2026-04-07 11:59 PM", "2026-02-30", "", "éééééééé:é"]
        {
            assert_eq!(due(text), None, "{text}");
        }
    }
}

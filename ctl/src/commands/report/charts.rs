//! Inline SVG. Lengths are percentages, so a chart fits any width and its labels keep their size.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use maud::{Markup, html};
use patternd_model::Excerpt;
use patternd_model::text::count;

const FEWEST_DAYS: i32 = 14;
const MOST_DAYS: i32 = 120;

pub fn day_of(time: Timestamp) -> Date {
    time.to_zoned_datetime(TimeZone::system()).date()
}

pub fn short_date(day: Date) -> String {
    day.strftime("%-d %b").to_string()
}

/// The days that every timeline on the page covers.
pub struct Days(Vec<Date>);

impl Days {
    pub fn up_to<'a>(now: Timestamp, evidence: impl Iterator<Item = &'a Excerpt>) -> Self {
        let today = day_of(now);
        let earliest = evidence.map(|excerpt| excerpt.at).min().map_or(today, day_of);
        let length = ((today - earliest).get_days() + 2).clamp(FEWEST_DAYS, MOST_DAYS);
        Self((0..length).rev().map(|ago| today.saturating_sub(ago.days())).collect())
    }

    pub fn tally<'a>(&self, evidence: impl Iterator<Item = &'a Excerpt>) -> Vec<u32> {
        let mut by_day = BTreeMap::<Date, u32>::new();
        evidence.for_each(|excerpt| *by_day.entry(day_of(excerpt.at)).or_default() += 1);
        self.0.iter().map(|day| by_day.get(day).copied().unwrap_or(0)).collect()
    }

    /// A column for each day.
    pub fn columns(&self, tally: &[u32]) -> Markup {
        let most = tally.iter().copied().max().unwrap_or(0).max(1);
        let label = format!("Sightings on each day, {most} at most");
        html! {
            svg.columns role="img" aria-label=(label) {
                line.guide x1="0" x2="100%" y1="16%" y2="16%" {}
                text x="0" y="11%" { (count(most, "sighting")) }
                @for (index, &sightings) in tally.iter().enumerate().filter(|(_, n)| **n > 0) {
                    @let height = 0.84 * f64::from(sightings) / f64::from(most);
                    rect x=(self.at(index, 0.14)) width=(self.at(0, 0.72)) y=(percent(1.0 - height))
                        height=(percent(height)) rx="2" { (self.tip(index, sightings)) }
                }
            }
        }
    }

    /// A dot for each day, larger for more sightings.
    pub fn dots(&self, tally: &[u32]) -> Markup {
        let label = format!("Seen on {}", count(tally.iter().filter(|n| **n > 0).count(), "day"));
        html! {
            svg.dots role="img" aria-label=(label) {
                line.guide x1="0" x2="100%" y1="50%" y2="50%" {}
                @for (index, &sightings) in tally.iter().enumerate().filter(|(_, n)| **n > 0) {
                    @let radius = (2.0 + 1.6 * f64::from(sightings).sqrt()).min(9.0);
                    circle cx=(self.at(index, 0.5)) cy="50%" r=(format!("{radius:.1}")) {
                        (self.tip(index, sightings))
                    }
                }
            }
        }
    }

    pub fn axis(&self) -> Markup {
        let last = self.0.len() - 1;
        html! {
            svg.axis aria-hidden="true" {
                text x="0" y="14" { (short_date(self.0[0])) }
                @for index in [last / 3, last * 2 / 3] {
                    text x=(self.at(index, 0.5)) y="14" text-anchor="middle" { (short_date(self.0[index])) }
                }
                text x="100%" y="14" text-anchor="end" { (short_date(self.0[last])) }
            }
        }
    }

    fn at(&self, index: usize, offset: f64) -> String {
        percent((index as f64 + offset) / self.0.len() as f64)
    }

    fn tip(&self, index: usize, sightings: u32) -> Markup {
        html! { title { (short_date(self.0[index])) ": " (count(sightings, "sighting")) } }
    }
}

/// Parts of a whole from left to right, each with its class. The figures stand beside it.
pub fn bar(parts: &[(&str, f64)]) -> Markup {
    let starts =
        parts.iter().scan(0.0, |end, (_, share)| Some(std::mem::replace(end, *end + share)));
    html! {
        svg.bar aria-hidden="true" {
            rect.track width="100%" height="100%" {}
            @for ((class, share), start) in parts.iter().zip(starts) {
                rect class=(class) x=(percent(start)) width=(percent(*share)) height="100%" {}
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

//! The last 48 to 80 hours of whole events.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use patternd_model::{Event, RecordId};

/// Recent events, oldest first.
#[derive(Debug, PartialEq)]
pub struct Window {
    span: SignedDuration,
    events: BTreeMap<(Timestamp, u64, RecordId), Event>,
    /// Nothing before this is held. It only moves when the window is told the time.
    start: Timestamp,
}

impl Window {
    pub(crate) fn new(hours: u32) -> Self {
        let span = SignedDuration::from_hours(hours.into());
        Self { span, events: BTreeMap::new(), start: Timestamp::MIN }
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.values()
    }

    /// The earliest time that the window holds at `now`.
    pub fn start_at(&self, now: Timestamp) -> Timestamp {
        now.checked_sub(self.span).unwrap_or(Timestamp::MIN)
    }

    pub(crate) fn resize(&mut self, hours: u32) {
        self.span = SignedDuration::from_hours(hours.into());
    }

    pub(crate) fn insert(&mut self, event: Event) {
        if event.at >= self.start {
            self.events.insert((event.at, event.order, event.id), event);
        }
    }

    pub(crate) fn expire(&mut self, now: Timestamp) {
        self.start = self.start_at(now);
        self.events = self.events.split_off(&(self.start, 0, RecordId(0)));
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Event) -> bool) {
        self.events.retain(|_, event| keep(event));
    }
}

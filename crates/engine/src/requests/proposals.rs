//! Candidates that no detector found: imported, evolved, promoted or discovered.

use patternd_model::{Detected, PatternId, Review};

use crate::Engine;
use crate::failure::Result;
use crate::ledger::{Basis, Entry};

/// A candidate to be, under an id that its maker derives from its content.
pub(crate) struct Proposal {
    pub detected: Detected,
    /// The instincts whose place it takes on approval.
    pub replaces: Vec<PatternId>,
    /// The user did not ask for it, so a notice tells them.
    pub is_unasked: bool,
}

impl Engine {
    /// Queues proposals together, and returns the ids of the new ones.
    /// One whose id is known changes nothing, so a decision about it holds.
    pub(crate) fn propose(&mut self, proposals: Vec<Proposal>) -> Result<Vec<PatternId>> {
        let (now, mut taken) = (self.now(), self.ledger.ids());
        let new =
            proposals.into_iter().filter(|each| taken.insert(each.detected.pattern.id.clone()));
        let entries = new.map(|Proposal { mut detected, replaces, is_unasked }| {
            detected.pattern.review = Review::Pending;
            let mut entry = Entry::new(detected, Basis::Proposed { replaces }, now);
            entry.is_notified = !is_unasked;
            entry.note(entry.pattern.rationale.clone(), now);
            entry
        });
        let entries: Vec<_> = entries.collect();
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let ids = self.record(entries)?;
        self.wrap_up();
        Ok(ids)
    }
}

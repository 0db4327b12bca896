//! Finds the patterns again, and carries the result into the ledger, the store and the drafts.

use patternd_store::Durability;

use crate::Engine;
use crate::failure::Result;
use crate::ledger::Moment;

impl Engine {
    /// Call only once the backlog is read: a new pattern's id comes from its earliest sighting.
    pub(crate) fn evaluate(&mut self) -> Result<()> {
        self.load_evidence()?;
        self.honour_exclusions()?;
        if !self.freshness.has_evaluated {
            // Building every cluster is the peak, and can use the memory that reading took.
            self.store.release_cache()?;
        }
        self.refresh_ledger();
        self.notice_promotions()?;
        self.save()?;
        self.publish_drafts();
        Ok(())
    }

    /// Expires what is due, and lets states and confidence follow the time.
    /// Returns the number of sightings dropped.
    pub(crate) fn upkeep(&mut self) -> Result<u64> {
        let now = self.now();
        let (start, window) = (self.pipeline.evidence_start(now), self.pipeline.window_start(now));
        self.save()?;
        let dropped = self.store.write(Durability::Crash, |store| store.expire(start, window))?;
        self.pipeline.repeats.expire(start);
        self.pipeline.detection.expire(now);
        self.pipeline.projects.clear();
        self.tailer.pass_over_before(start);
        self.evaluate()?;
        self.unsaved.backup |= self.unsaved.backup_lags;
        self.save()?;
        Ok(dropped)
    }

    /// In memory only.
    pub(crate) fn refresh_ledger(&mut self) {
        let now = self.now();
        let detected = self.pipeline.patterns(now);
        let moment = Moment {
            now,
            evidence_start: self.pipeline.evidence_start(now),
            allows_detection: &|root| self.pipeline.projects.files(root).detection,
        };
        self.ledger.reconcile(detected, &moment);
        self.ledger.judge_outcomes(self.pipeline.detection.evidence(), now);
        self.freshness.changes = None;
        self.freshness.has_evaluated = true;
    }
}

//! Stores a choice before it takes effect, in memory or in files.

use patternd_draft::Refusal;
use patternd_model::PatternId;
use patternd_store::Durability;

use super::{REVISION, SWITCHES};
use crate::Engine;
use crate::failure::{Failure, Result};
use crate::ledger::{Done, Entry};
use crate::switches::Switches;

impl Engine {
    /// Stores `entries` together, then does their chores. A chore that fails stays, to be retried.
    pub(crate) fn decide(&mut self, entries: Vec<Entry>) -> Result<Done> {
        let ids = self.record(entries)?;
        let mut done = Done::default();
        let outcomes: Vec<_> = ids.iter().map(|id| self.do_chores(id, &mut done)).collect();
        self.wrap_up();
        if let Some(refusal) = outcomes.into_iter().find_map(std::result::Result::err) {
            self.report_file_trouble(refusal.to_string());
            let message = format!("{refusal}\nYour decision is stored, and patternd keeps trying.");
            return Err(Failure::refused(message));
        }
        Ok(done)
    }

    /// Stores `entries` together, so that they outlive a power cut. On failure nothing changes.
    pub(crate) fn record(&mut self, mut entries: Vec<Entry>) -> Result<Vec<PatternId>> {
        entries.iter_mut().for_each(Entry::apply_decision);
        self.store.write(Durability::PowerLoss, |store| {
            entries.iter().try_for_each(|entry| store.put_pattern(entry.id(), entry))
        })?;
        let ids = entries.iter().map(|entry| entry.id().clone()).collect();
        entries.into_iter().for_each(|entry| self.ledger.put(entry));
        self.unsaved.backup = true;
        Ok(ids)
    }

    /// Does an entry's chores in order, up to the first that fails.
    pub(crate) fn do_chores(
        &mut self,
        id: &PatternId,
        done: &mut Done,
    ) -> std::result::Result<(), Refusal> {
        let Some(mut entry) = self.ledger.get(id).cloned() else { return Ok(()) };
        while let Some(chore) = entry.chores.first() {
            chore.run(&entry.pattern, self.now(), done)?;
            entry.chores.remove(0);
            self.ledger.put(entry.clone());
            self.unsaved.backup = true;
        }
        Ok(())
    }

    /// Does what a crash or a failure has left undone.
    pub(crate) fn finish_chores(&mut self) {
        let unfinished = self.ledger.entries().filter(|entry| !entry.chores.is_empty());
        for id in unfinished.map(|entry| entry.id().clone()).collect::<Vec<_>>() {
            if let Err(refusal) = self.do_chores(&id, &mut Done::default()) {
                self.report_file_trouble(refusal.to_string());
            }
        }
    }

    /// The decision is safe by now, so a failure here is no failure of the request.
    pub(crate) fn wrap_up(&mut self) {
        if let Err(failure) = self.save() {
            self.cope_with(&failure);
        }
        self.publish_drafts();
    }

    pub(crate) fn change_switches(&mut self, change: impl FnOnce(&mut Switches)) -> Result<()> {
        let mut switches = self.switches.clone();
        change(&mut switches);
        self.store.write(Durability::PowerLoss, |store| store.put_document(SWITCHES, &switches))?;
        self.switches = switches;
        self.unsaved.backup = true;
        self.wrap_up();
        Ok(())
    }

    /// Erases everything but the switches, and so has the logs read again.
    pub(crate) fn clear_store(&mut self) -> Result<()> {
        Ok(self.store.write(Durability::PowerLoss, |store| {
            store.clear()?;
            store.put_document(REVISION, &self.revision)?;
            store.put_document(SWITCHES, &self.switches)
        })?)
    }
}

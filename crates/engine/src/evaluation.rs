//! Finds the patterns again, and carries the result into the ledger, the store and the drafts.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::{fs, mem};

use patternd_draft::{Draft, JournalProject};
use patternd_model::{Form, Kind, Pattern, PatternId, create_private_folder};
use patternd_store::Durability;

use crate::Engine;
use crate::failure::{Failure, Result};
use crate::ledger::Moment;

impl Engine {
    /// Call only once the backlog is read: a new pattern's id comes from its earliest sighting.
    pub(crate) fn evaluate(&mut self) -> Result<()> {
        self.load_evidence()?;
        self.honour_exclusions()?;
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

    /// The project's own candidate files, if watching it has switched them on.
    pub(crate) fn journal_of(&self, pattern: &Pattern) -> Option<JournalProject> {
        let root = Path::new(pattern.project.as_str());
        let is_watched = pattern.kind == Kind::Signature && self.switches.watched.contains(root);
        is_watched.then(|| JournalProject::at(root))?
    }

    /// Writes the drafts of changed candidates, and removes those of the rest.
    pub(crate) fn publish_drafts(&mut self) {
        for id in mem::take(&mut self.ledger.unpublished) {
            if let Err(failure) = self.publish(&id) {
                self.report_file_trouble(format!("cannot write the draft of {id}: {failure}"));
                self.ledger.unpublished.insert(id);
            }
        }
    }

    fn publish(&self, id: &PatternId) -> Result<()> {
        let folder = self.folders.drafts().join(id.as_str());
        let Some(entry) = self.ledger.get(id).filter(|entry| entry.is_candidate()) else {
            return remove_draft(&folder).map_err(Failure::refused);
        };
        let draft = entry.draft();
        write_draft(&folder, &draft).map_err(Failure::refused)?;
        if let Some(journal) = self.journal_of(&entry.pattern) {
            let privacy = self.pipeline.projects.files(&entry.pattern.project).privacy;
            journal.publish(&entry.pattern, &draft, privacy, self.now())?;
        }
        Ok(())
    }
}

/// The file is a copy to look at, made again after any crash, so it is not synced to disk.
fn write_draft(folder: &Path, draft: &Draft) -> io::Result<()> {
    let file = folder.join(match draft.form {
        Form::Skill => "SKILL.md",
        Form::Rule => "RULE.md",
    });
    if fs::read(&file).is_ok_and(|text| text == draft.text.as_bytes()) {
        return Ok(());
    }
    remove_draft(folder)?;
    create_private_folder(folder)?;
    fs::write(&file, &draft.text)?;
    // An edit here would be overwritten; `patternctl edit` is the way.
    fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o400))
}

fn remove_draft(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

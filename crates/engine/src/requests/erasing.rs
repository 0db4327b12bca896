//! `forget`, `purge`, `reset` and the `exclude` setting.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use patternd_model::{Origin, ProjectRoot, SessionId};
use patternd_protocol::{Erased, Error, ErrorCode};
use patternd_sources::{Cursor, LogId};
use patternd_store::Durability;
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::failure::{Failure, Result};
use crate::ledger::{Entry, Ledger, Traces};
use crate::pipeline::blank;
use crate::publishing::remove_drafts;
use crate::storage::{Tally, damaged_files};

impl Engine {
    pub(super) fn forget(
        &mut self,
        folder: Option<PathBuf>,
        session: Option<String>,
    ) -> Result<Erased> {
        match (folder, session) {
            (Some(folder), None) => self.forget_project(&self.project_around(&folder)),
            (None, Some(session)) => self.forget_session(&session),
            _ => {
                Err(Error::new(ErrorCode::BadRequest, "name either a project or a session").into())
            }
        }
    }

    pub(super) fn purge(&mut self) -> Result<Erased> {
        let before = self.ledger.entries().count();
        let sightings = self.upkeep()?;
        self.store.compact()?;
        let patterns = before.saturating_sub(self.ledger.entries().count()) as u64;
        Ok(Erased { sightings, patterns, kept: Vec::new() })
    }

    /// Watched paths and switches are settings of a kind, and what was forgotten stays forgotten.
    pub(super) fn reset(&mut self) -> Result<Erased> {
        let projects = self.pipeline.detection.evidence().projects();
        let sessions = projects.flat_map(|project| project.sessions());
        let erased = Erased {
            sightings: sessions.map(|session| session.sightings.len() as u64).sum(),
            patterns: self.ledger.entries().count() as u64,
            kept: self.ledger.entries().flat_map(Entry::installed_files).collect(),
        };
        self.clear_store()?;
        (self.ledger, self.tally) = (Ledger::default(), Tally::default());
        self.tailer.restore([]);
        self.resume();
        self.save()?;
        self.remove_traces()?;
        Ok(erased)
    }

    /// Erases what was stored before a project came to be excluded. Decisions stay.
    pub(crate) fn honour_exclusions(&mut self) -> Result<()> {
        if self.freshness.honours_exclusions || self.pipeline.settings().exclude.is_empty() {
            return Ok(());
        }
        self.pipeline.detection.evidence();
        let origins =
            self.origins(|origin, root| self.pipeline.projects.excludes(&origin.place, root))?;
        if !origins.is_empty() {
            self.erase(&origins, |_| false)?;
        }
        self.freshness.honours_exclusions = true;
        Ok(())
    }

    fn forget_project(&mut self, root: &ProjectRoot) -> Result<Erased> {
        let origins = self.origins(|_, own| own == root)?;
        let is_own = |entry: &Entry| entry.pattern.project == *root;
        let is_known = !origins.is_empty()
            || self.ledger.entries().any(is_own)
            || self.switches.has_forgotten(&Origin::default(), root);
        if !is_known && fs::metadata(root.as_str()).is_err() {
            let message =
                format!("no project is known at {root}; `patternctl list --all` names them");
            return Err(Failure::not_found(message));
        }
        // A log's clock may be ahead of ours.
        let project = self.pipeline.detection.evidence().project(root).into_iter();
        let latest =
            project.flat_map(|own| own.sessions()).filter_map(|each| each.sightings.last());
        let until = latest.map(|sighting| sighting.at).max().unwrap_or_default().max(self.now());
        let folders = origins.iter().map(|origin| origin.place.folder.as_str()).collect();
        self.change_switches(|switches| switches.forget_project(root, folders, until))?;
        self.apply_roots();
        self.forget_promotions_from(root);
        self.erase(&origins, is_own)
    }

    fn forget_session(&mut self, prefix: &str) -> Result<Erased> {
        let known: Vec<_> =
            self.store.each_origin()?.map(|origin| origin.session.clone()).collect();
        let session = find_session(known.iter(), prefix)?;
        let origins = self.origins(|origin, _| origin.session == session)?;
        self.change_switches(|switches| switches.forget_session(&session))?;
        self.erase(&origins, |_| false)
    }

    fn origins(
        &self,
        is_wanted: impl Fn(&Origin, &ProjectRoot) -> bool,
    ) -> Result<Vec<Arc<Origin>>> {
        let stored = self.store.each_origin()?.filter(|origin| **origin != Origin::default());
        Ok(stored.filter(|origin| is_wanted(origin, &self.pipeline.root_of(origin))).collect())
    }

    /// Erases the evidence of `origins`, all that was derived from it, and the `doomed` entries.
    fn erase(
        &mut self,
        origins: &[Arc<Origin>],
        doomed: impl Fn(&Entry) -> bool,
    ) -> Result<Erased> {
        self.save()?;
        let cursors = self.store.cursors::<Cursor>()?.into_iter();
        let anonymous =
            |(log, cursor)| Some((LogId(log), Some(self.anonymous_if_unwanted(&cursor)?)));
        self.unsaved.cursors = cursors.filter_map(anonymous).collect();

        let sessions: BTreeSet<_> = origins.iter().map(|origin| &origin.session).collect();
        let cites = |entry: &&Entry| entry.evidence.iter().any(|it| sessions.contains(&it.session));
        let citing: Vec<_> =
            self.ledger.entries().filter(cites).map(|it| it.id().clone()).collect();
        let doomed: Vec<_> = self.ledger.entries().filter(|entry| doomed(entry)).cloned().collect();
        let before = self.ledger.entries().count();
        doomed.iter().for_each(|entry| drop(self.ledger.remove(entry.id())));
        citing.iter().for_each(|id| self.ledger.drop_excerpts(id));
        let erased: FxHashSet<_> = origins.iter().map(|origin| &**origin).collect();
        let projects = self.pipeline.detection.evidence().projects();
        let sightings = projects.flat_map(|it| it.sessions()).flat_map(|it| it.sightings.iter());
        let traces = Traces::new(sightings, |origin| erased.contains(origin));
        self.pipeline.detection.forget(|origin, _| erased.contains(origin));
        self.refresh_ledger();
        citing.iter().for_each(|id| self.ledger.remove_if_baseless(id));
        let quoting = self.ledger.forget(&traces);

        // Patterns go first: after a crash in between, asking again still finds the evidence.
        self.unsaved.backup = true;
        self.save()?;
        let sightings = self.blank_records(origins)?;
        self.remove_traces()?;
        Ok(Erased {
            sightings,
            patterns: before.saturating_sub(self.ledger.entries().count()) as u64,
            kept: doomed.iter().flat_map(Entry::installed_files).chain(quoting).collect(),
        })
    }

    /// Leaves only each record's id, so that a copy in a resumed session cannot bring it back.
    /// Returns the number of sightings erased.
    fn blank_records(&mut self, origins: &[Arc<Origin>]) -> Result<u64> {
        let (mut blanks, mut sightings) = (Vec::new(), 0);
        self.store.write(Durability::PowerLoss, |store| {
            for origin in origins {
                for (head, count) in store.remove_origin(origin)? {
                    blanks.push(blank(&head));
                    sightings += count;
                }
            }
            store.put_records(&blanks)
        })?;
        blanks.iter().for_each(|blank| self.pipeline.repeats.restore(&blank.head));
        Ok(sightings)
    }

    /// Deleted text lingers in free pages, the write-ahead log, drafts and what was set aside.
    fn remove_traces(&mut self) -> Result<()> {
        self.store.compact()?;
        let removed = damaged_files(&self.folders).into_iter().try_for_each(fs::remove_file);
        let removed = removed.and(remove_drafts(&self.folders.drafts()));
        self.ledger.republish();
        self.publish_drafts();
        removed.map_err(|cause| {
            let folder = self.folders.data.display();
            Failure::refused(format!("cannot delete old files in {folder}: {cause}; try again"))
        })
    }
}

/// The one session whose id is, or starts with, `prefix`.
pub(super) fn find_session<'a>(
    known: impl Iterator<Item = &'a SessionId>,
    prefix: &str,
) -> Result<SessionId> {
    let fitting = known.filter(|id| !prefix.is_empty() && id.as_str().starts_with(prefix));
    let fitting: BTreeSet<_> = fitting.collect();
    match fitting.first() {
        Some(&id) if fitting.len() == 1 || id.as_str() == prefix => Ok(id.clone()),
        Some(_) => {
            let message =
                format!("{prefix:?} fits {} sessions; give more of the id", fitting.len());
            Err(Error::new(ErrorCode::Ambiguous, message).into())
        }
        None => Err(Failure::not_found(format!(
            "no session has the id {prefix:?}; `patternctl show` names those behind a pattern"
        ))),
    }
}

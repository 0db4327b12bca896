//! `list`, `show` and the review queue.

use std::path::{Path, PathBuf};

use patternd_draft::Installation;
use patternd_model::{Kind, Pattern, ProjectRoot, Review, Scope};
use patternd_protocol::{Listing, Queue, Shown};
use patternd_sources::place_of;

use crate::Engine;
use crate::failure::Result;
use crate::ledger::Entry;

impl Engine {
    pub(super) fn list(&self, all: bool, kind: Option<Kind>, project: Option<PathBuf>) -> Listing {
        let root = project.map(|folder| self.project_around(&folder));
        let is_wanted = |pattern: &&Pattern| {
            kind.is_none_or(|kind| pattern.kind == kind) && applies_in(pattern, root.as_ref())
        };
        let candidates = self.ledger.candidates().into_iter().map(|entry| &entry.pattern);
        let patterns = || self.ledger.patterns().into_iter().filter(is_wanted).cloned().collect();
        Listing {
            candidates: candidates.filter(is_wanted).cloned().collect(),
            patterns: all.then(patterns),
            ..Listing::default()
        }
    }

    pub(super) fn show(&self, id: &str) -> Result<Shown> {
        Ok(self.describe(self.ledger.find(id)?))
    }

    pub(super) fn describe(&self, entry: Entry) -> Shown {
        // Approval reports a hand edit that does not pass the lint.
        let draft = self.draft_of(&entry).unwrap_or_else(|_| entry.draft());
        let approval = entry.approval();
        let planned =
            || Installation::plan(&draft, &entry.pattern, entry.pattern.scope, &self.folders);
        let destinations = match approval {
            Some(approval) => approval.installation.written(),
            None if entry.is_candidate() => {
                planned().map(|plan| plan.written()).unwrap_or_default()
            }
            None => Vec::new(),
        };
        Shown {
            destinations,
            outcome: approval.map(|approval| approval.outcome.clone()),
            update: entry.updated_draft().map(|update| update.text),
            draft: draft.text,
            pattern: entry.pattern,
            evidence: entry.evidence,
            history: entry.history,
            deferrals: entry.deferrals,
        }
    }

    pub(super) fn queue(&self) -> Queue {
        let mut candidates = self.ledger.candidates();
        candidates.sort_by_key(|entry| entry.pattern.review == Review::Deferred);
        let to_revisit = self.ledger.entries().filter(|entry| entry.wants_revisit(self.now()));
        Queue {
            candidates: candidates.into_iter().map(|entry| entry.id().clone()).collect(),
            to_revisit: to_revisit.map(|entry| entry.id().clone()).collect(),
        }
    }

    /// The project that `folder` lies in. Logs may know it by the name given, or by its real one.
    pub(super) fn project_around(&self, folder: &Path) -> ProjectRoot {
        let root_of = |folder: &Path| {
            self.pipeline.detection.project_of(&place_of(folder, &self.folders.home))
        };
        let as_given = root_of(&folder.components().collect::<PathBuf>());
        let is_known = self.ledger.patterns().iter().any(|pattern| pattern.project == as_given);
        let real = folder.canonicalize().ok().filter(|_| !is_known);
        real.map_or(as_given, |real| root_of(&real))
    }
}

/// Without a root, everything applies.
pub(super) fn applies_in(pattern: &Pattern, root: Option<&ProjectRoot>) -> bool {
    root.is_none_or(|root| pattern.project == *root || pattern.scope == Scope::Global)
}

//! A clean stop leaves the queue behind, so that a restart can list it without loading evidence.

use std::collections::BTreeSet;

use jiff::Timestamp;
use patternd_model::sha256_hex;
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::engine::UPKEEP_INTERVAL;

/// When, and among what files, the stored candidates were exact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CleanStop {
    at: Timestamp,
    projects_sha256: String,
}

impl Engine {
    /// Whether the stored candidates are as good as those of a daemon that never stopped.
    pub(crate) fn can_trust_stored_queue(&self) -> bool {
        self.tally.clean_stop.as_ref().is_some_and(|stop| {
            self.now().duration_since(stop.at).abs() < UPKEEP_INTERVAL
                && stop.projects_sha256 == self.projects_sha256()
        })
    }

    /// Stands for the settings and instruction files of each project that has a pattern.
    fn projects_sha256(&self) -> String {
        let projects = &self.pipeline.projects;
        let roots: BTreeSet<_> = self.ledger.entries().map(|each| &each.pattern.project).collect();
        let describe = |root| format!("{:?}", (projects.files(root), projects.context(root)));
        sha256_hex(roots.into_iter().map(describe).collect::<String>().as_bytes())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let is_exact = self.freshness.has_evaluated && self.freshness.changes.is_none();
        if !is_exact || std::thread::panicking() {
            return;
        }
        // Their decay has not been worth a write until now.
        let candidates = self.ledger.candidates().into_iter().map(|entry| entry.id().clone());
        self.ledger.unsaved.extend(candidates.collect::<Vec<_>>());
        let stop = CleanStop { at: self.now(), projects_sha256: self.projects_sha256() };
        if let Err(failure) = self.save_with(Some(stop)) {
            tracing::debug!("the next start will find the patterns again: {failure}");
        }
    }
}

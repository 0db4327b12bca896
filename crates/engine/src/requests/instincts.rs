//! `instincts`: what has been learned, whether it helps, and where nothing has.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use patternd_detect::{Project, domain_of};
use patternd_model::figures::rounded;
use patternd_model::{Domain, Form, ProjectRoot, Scope, SightingBody};
use patternd_protocol::{Instinct, Instincts};
use rustc_hash::FxHashMap;

use super::listing::applies_in;
use crate::Engine;
use crate::ledger::Entry;

const WEEKS_SHOWN: usize = 12;
/// One stray command is not work in a domain.
const SESSIONS_FOR_A_GAP: usize = 2;
const CHARACTERS_PER_TOKEN: usize = 4;

impl Engine {
    /// The candidates and the approved, by domain and then by confidence.
    pub(super) fn instincts(&mut self, folder: Option<&Path>) -> Instincts {
        let (root, now) = (folder.map(|folder| self.project_around(folder)), self.now());
        let is_shown =
            |entry: &&Entry| entry.is_instinct() && applies_in(&entry.pattern, root.as_ref());
        let entries: Vec<_> = self.ledger.entries().filter(is_shown).collect();
        let mut instincts: Vec<_> = entries.iter().map(|entry| instinct(entry, now)).collect();
        instincts.sort_by(|Instinct { pattern: a, .. }, Instinct { pattern: b, .. }| {
            a.domain.cmp(&b.domain).then(b.confidence.total_cmp(&a.confidence))
        });

        let projects = self.pipeline.detection.evidence().projects();
        let activity =
            activity(projects.filter(|it| root.as_ref().is_none_or(|own| own == it.root())));
        let is_blank =
            |domain: &Domain| instincts.iter().all(|each| each.pattern.domain != *domain);
        // The default domain holds whatever fits no other, so it has no gap to speak of.
        let blank =
            Domain::ALL.iter().copied().filter(|it| *it != Domain::default() && is_blank(it));
        let (gaps, untouched) = blank
            .partition(|domain| activity.get(domain).is_some_and(|n| *n >= SESSIONS_FOR_A_GAP));
        Instincts { tokens_per_session: tokens_per_session(&entries), instincts, gaps, untouched }
    }
}

fn instinct(entry: &Entry, now: Timestamp) -> Instinct {
    let mut weekly_sightings = vec![0; WEEKS_SHOWN];
    for excerpt in &entry.evidence {
        let weeks_ago = now.duration_since(excerpt.at).as_hours().max(0) / (7 * 24);
        weekly_sightings.iter_mut().rev().nth(weeks_ago as usize).into_iter().for_each(|n| *n += 1);
    }
    let parts: f64 = entry.pattern.confidence_parts.iter().map(|part| part.value).sum();
    Instinct {
        pattern: entry.pattern.clone(),
        confidence_before_decay: rounded(parts.min(1.0)).max(entry.pattern.confidence),
        weekly_sightings,
        outcome: entry.approval().map(|approval| approval.outcome.clone()),
    }
}

/// The number of sessions that ran a step of each domain.
fn activity<'a>(projects: impl Iterator<Item = &'a Project>) -> BTreeMap<Domain, usize> {
    let mut domain_by_step = FxHashMap::<&str, Domain>::default();
    let mut sessions = BTreeMap::new();
    for session in projects.flat_map(Project::sessions) {
        let steps = session.sightings.iter().flat_map(|sighting| match &sighting.body {
            SightingBody::Run(run) => &run.steps[..],
            _ => &[],
        });
        let mut domains: Vec<_> = steps
            .map(|step| *domain_by_step.entry(&step.name).or_insert_with(|| domain_of(&step.name)))
            .collect();
        domains.sort();
        domains.dedup();
        domains.into_iter().for_each(|domain| *sessions.entry(domain).or_default() += 1);
    }
    sessions
}

/// What the global rules and those of the costliest project add. A skill loads only when used.
fn tokens_per_session(entries: &[&Entry]) -> u32 {
    let mut by_project = BTreeMap::<Option<&ProjectRoot>, usize>::new();
    for entry in entries.iter().filter(|entry| entry.pattern.form == Form::Rule) {
        let project = (entry.pattern.scope == Scope::Project).then_some(&entry.pattern.project);
        let length = entry.approval().map_or(0, |approval| approval.draft.text.len());
        *by_project.entry(project).or_default() += length;
    }
    let global = by_project.remove(&None).unwrap_or(0);
    (global + by_project.into_values().max().unwrap_or(0)).div_ceil(CHARACTERS_PER_TOKEN) as u32
}

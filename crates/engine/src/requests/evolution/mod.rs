//! Proposals that are made from instincts, and what `refine` may see.

mod evolve;
mod promote;

use std::collections::{BTreeMap, BTreeSet};

use patternd_model::{Detected, Form, Lesson, Pattern, PatternId, Review, sha256_hex};
use patternd_protocol::Answer;
use patternd_protocol::evolution::{Proposed, Refinable, Request};
use patternd_sources::redact;

use super::encode;
use super::proposals::Proposal;
use super::sharing::{is_instinct, sources_of};
use crate::Engine;
use crate::failure::{Failure, Result};
use crate::ledger::Entry;

const EXCERPTS_FOR_REFINING: usize = 12;

/// How a proposal was made. It is kept as the proposal's first lesson.
#[derive(Clone, Copy)]
enum Making {
    Evolved,
    Promoted,
    PromotedOnRequest,
}

impl Making {
    fn prefix(self) -> &'static str {
        match self {
            Self::Evolved => "evolved:",
            Self::Promoted => "promoted:",
            Self::PromotedOnRequest => "promoted-on-request:",
        }
    }

    fn made(self, entry: &Entry) -> bool {
        entry.lessons.iter().any(|lesson| lesson.0.starts_with(self.prefix()))
    }

    /// `pattern` in place of `members`, with their evidence and their mean confidence.
    fn proposal(self, pattern: Pattern, members: &[&Entry]) -> Proposal {
        let mut replaces: Vec<_> = members.iter().map(|entry| entry.id().clone()).collect();
        replaces.sort();
        let ids: Vec<_> = replaces.iter().map(PatternId::as_str).collect();
        let id = &sha256_hex(format!("{}{}", self.prefix(), ids.join(",")).as_bytes())[..12];

        let patterns = || members.iter().map(|entry| &entry.pattern);
        let mut evidence: Vec<_> =
            members.iter().flat_map(|entry| entry.evidence.clone()).collect();
        evidence.sort_by_key(|excerpt| excerpt.at);
        let sessions: BTreeSet<_> = evidence.iter().map(|excerpt| &excerpt.session).collect();
        let days: BTreeSet<_> = evidence.iter().map(|it| it.at.as_second() / (24 * 3600)).collect();
        let mut agents = BTreeMap::new();
        for (agent, sightings) in patterns().flat_map(|each| &each.agents) {
            *agents.entry(agent.clone()).or_default() += sightings;
        }
        let pattern = Pattern {
            id: id.into(),
            confidence: mean_confidence(members),
            confidence_parts: Vec::new(),
            occurrences: patterns().map(|each| each.occurrences).sum(),
            sessions: sessions.len() as u32,
            days: days.len() as u32,
            first_seen: patterns().map(|each| each.first_seen).min().unwrap_or_default(),
            last_seen: patterns().map(|each| each.last_seen).max().unwrap_or_default(),
            // Ahead of its members, since approving it settles them too.
            rank: patterns().map(|each| each.rank).sum(),
            agents,
            covered_by: None,
            signature: None,
            ..pattern
        };
        let lessons = vec![Lesson(format!("{}{id}", self.prefix()))];
        let detected = Detected { pattern, members: Vec::new(), evidence, lessons };
        Proposal { detected, replaces, is_unasked: false }
    }
}

impl Engine {
    pub(super) fn answer_evolution(&mut self, request: Request) -> Result<Answer> {
        let ids = match request {
            Request::Evolve { project } => self.evolve(project)?,
            Request::Promote { id: Some(id) } => vec![self.promote(&id)?],
            Request::Promote { id: None } => self.promote_what_holds_widely(false)?,
            Request::Refine { id } => return encode(self.refinable(&id)?),
        };
        let waiting = self.ledger.candidates().into_iter().filter(|entry| ids.contains(entry.id()));
        encode(Proposed { candidates: waiting.map(|entry| entry.pattern.clone()).collect() })
    }

    /// Makes `proposals` the current ones among the entries that `is_alike` picks.
    fn renew(
        &mut self,
        mut proposals: Vec<Proposal>,
        is_alike: impl Fn(&Entry) -> bool,
    ) -> Result<Vec<PatternId>> {
        let alike = || self.ledger.entries().filter(|entry| is_alike(entry));
        let is_untouched =
            |entry: &Entry| entry.pattern.review == Review::Pending && entry.edited.is_none();
        // One more member does not bring back what the user has rejected, deferred or edited.
        proposals.retain(|Proposal { detected, replaces, .. }| {
            !alike()
                .filter(|old| !is_untouched(old) && *old.id() != detected.pattern.id)
                .any(|old| sources_of(old).iter().filter(|id| replaces.contains(id)).count() > 1)
        });
        let ids: Vec<_> = proposals.iter().map(|each| each.detected.pattern.id.clone()).collect();
        let stale = alike().filter(|entry| is_untouched(entry) && !ids.contains(entry.id()));
        let stale: Vec<_> = stale.map(|entry| entry.id().clone()).collect();
        stale.iter().for_each(|id| drop(self.ledger.remove(id)));
        if self.propose(proposals)?.is_empty() && !stale.is_empty() {
            self.wrap_up();
        }
        Ok(ids)
    }

    fn refinable(&mut self, id: &str) -> Result<Refinable> {
        let entry = self.shareable(id, "leave it")?;
        let draft = self.draft_of(&entry)?;
        let latest = entry.evidence.iter().rev().take(EXCERPTS_FOR_REFINING).rev();
        Ok(Refinable {
            id: entry.id().clone(),
            review: entry.pattern.review,
            form: if draft.extends.is_some() { Form::Rule } else { draft.form },
            draft: redact(&draft.text).into_owned(),
            evidence: latest.map(|excerpt| excerpt.excerpt.clone()).collect(),
        })
    }

    /// The instinct named, unless its project's privacy forbids it to do `what`.
    fn shareable(&mut self, id: &str, what: &str) -> Result<Entry> {
        let entry = self.ledger.find(id)?;
        let id = entry.id();
        if !is_instinct(&entry) {
            let message =
                format!("{id} is neither a candidate nor approved; see `patternctl show {id}`");
            return Err(Failure::refused(message));
        }
        if self.kept_local().contains(id) {
            return Err(Failure::refused(format!(
                "{id} comes from a local-only project and cannot {what}; see `mode` in its PRIVACY.md"
            )));
        }
        Ok(entry)
    }
}

fn mean_confidence(members: &[&Entry]) -> f64 {
    let sum: f64 = members.iter().map(|entry| entry.pattern.confidence).sum();
    (sum / members.len() as f64 * 1000.0).round() / 1000.0
}

/// The groups of two or more that are linked, directly or not, by sharing one of their keys.
fn groups<'a, K: Ord>(
    entries: &[&'a Entry],
    keys: impl Fn(&Entry) -> Vec<K>,
) -> Vec<Vec<&'a Entry>> {
    let mut leaders: Vec<usize> = (0..entries.len()).collect();
    let leader = |leaders: &mut Vec<usize>, mut index: usize| {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    };
    let mut first_with = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        for key in keys(entry) {
            let other = leader(&mut leaders, *first_with.entry(key).or_insert(index));
            let own = leader(&mut leaders, index);
            leaders[own] = other;
        }
    }
    let mut groups = BTreeMap::<usize, Vec<&Entry>>::new();
    for (index, entry) in entries.iter().enumerate() {
        groups.entry(leader(&mut leaders, index)).or_default().push(entry);
    }
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    for group in &mut groups {
        group.sort_by(|a, b| b.pattern.confidence.total_cmp(&a.pattern.confidence));
    }
    groups
}

//! One proposal from several instincts.

use std::collections::{BTreeMap, BTreeSet};

use patternd_model::figures::{day_number, rounded};
use patternd_model::{Detected, Lesson, Pattern, PatternId};

use crate::ledger::Entry;
use crate::requests::proposals::Proposal;

/// How a proposal was made. It is kept as the proposal's first lesson.
#[derive(Clone, Copy)]
pub(super) enum Making {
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

    pub fn made(self, entry: &Entry) -> bool {
        entry.lessons.iter().any(|lesson| lesson.0.starts_with(self.prefix()))
    }

    /// `pattern` in place of `members`, with their evidence and their mean confidence.
    pub fn proposal(self, pattern: Pattern, members: &[&Entry]) -> Proposal {
        let mut replaces: Vec<_> = members.iter().map(|entry| entry.id().clone()).collect();
        replaces.sort();
        let ids: Vec<_> = replaces.iter().map(PatternId::as_str).collect();
        let id = PatternId::of(&format!("{}{}", self.prefix(), ids.join(",")));

        let patterns = || members.iter().map(|entry| &entry.pattern);
        let mut evidence: Vec<_> =
            members.iter().flat_map(|entry| entry.evidence.clone()).collect();
        evidence.sort_by_key(|excerpt| excerpt.at);
        let sessions: BTreeSet<_> = evidence.iter().map(|excerpt| &excerpt.session).collect();
        let days: BTreeSet<_> = evidence.iter().map(|it| day_number(it.at)).collect();
        let mut agents = BTreeMap::new();
        for (agent, sightings) in patterns().flat_map(|each| &each.agents) {
            *agents.entry(agent.clone()).or_default() += sightings;
        }
        let pattern = Pattern {
            id: id.clone(),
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

pub(super) fn mean_confidence(members: &[&Entry]) -> f64 {
    let sum: f64 = members.iter().map(|entry| entry.pattern.confidence).sum();
    rounded(sum / members.len() as f64)
}

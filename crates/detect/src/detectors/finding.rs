//! What a detector hands to scoring.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use patternd_model::figures::day_number;
use patternd_model::text::shorten;
use patternd_model::{Excerpt, Gate, Kind, Lesson, Mark, Origin, Pattern, Sighting, SightingId};

use crate::scoring::PASS_MARK;

const EXCERPT_CHARS: usize = 200;

/// A cluster with its proposal, before it is counted, gated and ranked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    /// The detector fills in kind, form, the text fields and the three marks. Scoring adds the
    /// rest, with a name where none is given, and a confidence where no parts are given.
    pub pattern: Pattern,
    pub members: Vec<Member>,
    /// The first is the main one. Findings that share any are merged.
    pub lessons: Vec<Lesson>,
    /// Other kinds that found the same thing.
    pub agreeing: BTreeSet<Kind>,
    /// Why this must not be proposed, however strong its evidence, as a sentence.
    pub veto: Option<String>,
    /// The cause lies in the machine, so other projects may share it.
    pub of_machine: bool,
    /// The name of the step that a fix or preference is about.
    pub subject: Option<String>,
    /// The names of a request's steps, and of those among them that are particular to it.
    pub step_names: Vec<String>,
    pub own_steps: Vec<String>,
    /// The user's clauses that led to the members, where those are calls.
    pub prompted_by: Vec<SightingId>,
}

/// One sighting in a cluster.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub id: SightingId,
    pub at: Timestamp,
    pub origin: Arc<Origin>,
    pub excerpt: Arc<str>,
}

impl Member {
    pub fn new(sighting: &Sighting, excerpt: &str) -> Self {
        let excerpt = shorten(excerpt, EXCERPT_CHARS).into();
        Self { id: sighting.id, at: sighting.at, origin: Arc::clone(&sighting.origin), excerpt }
    }

    /// Days since 1970 in UTC, so that results do not depend on the time zone.
    pub fn day(&self) -> i64 {
        day_number(self.at)
    }

    /// How many different sessions `members` come from.
    pub fn sessions<'a>(members: impl IntoIterator<Item = &'a Self>) -> usize {
        members.into_iter().map(|member| &member.origin.session).collect::<BTreeSet<_>>().len()
    }

    /// How many different days `members` fall on.
    pub fn days<'a>(members: impl IntoIterator<Item = &'a Self>) -> usize {
        members.into_iter().map(Self::day).collect::<BTreeSet<_>>().len()
    }

    pub fn to_excerpt(&self) -> Excerpt {
        Excerpt {
            at: self.at,
            session: self.origin.session.clone(),
            agent: self.origin.agent.clone(),
            excerpt: self.excerpt.to_string(),
        }
    }
}

impl Finding {
    /// Whether it recurs and earns the three marks, so that it may well become a candidate.
    pub fn is_promising(&self) -> bool {
        let Gate { specificity, actionability, scope_fit } = &self.pattern.gate;
        let passes =
            [specificity, actionability, scope_fit].iter().all(|mark| mark.score >= PASS_MARK);
        passes && self.sessions() > 1
    }

    pub fn sessions(&self) -> usize {
        Member::sessions(&self.members)
    }

    pub fn days(&self) -> usize {
        Member::days(&self.members)
    }
}

/// One of the gate's three scores, with its reason as a phrase.
pub(crate) fn mark(score: u8, reason: impl Into<String>) -> Mark {
    Mark { score, reason: reason.into() }
}

//! Clauses with one meaning, and what they have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::SessionId;

use super::key::Key;
use super::utterance::Utterance;
use crate::detectors::{Finding, Member};
use crate::words::{Class, Mood, Term, Word};

/// A term is part of a group's core when this share of its sessions use it.
const CORE_SHARE: f64 = 0.4;
/// A clause that is mostly about something else only mentions the phrase.
pub(super) const LEAST_FIT: f64 = 0.34;
/// An order's first words say what it wants, however long the rest runs on.
const HEAD_WORDS: usize = 2;
const HEAD_FIT: f64 = 0.65;
pub(super) const MOST_WORDINGS: usize = 4;

pub(super) struct Group {
    pub key: Key,
    /// Oldest first.
    pub members: Vec<Arc<Utterance>>,
    /// The terms that most of them share.
    pub core: Vec<Word>,
    /// How much of a typical member the core makes up: near 1 for a habit, low for a topic.
    pub cohesion: f64,
    /// Clauses that say the opposite.
    pub opposed: Vec<Arc<Utterance>>,
    /// The keys of weaker clusters that this one absorbed.
    pub also: Vec<Key>,
}

impl Group {
    pub fn new(key: Key, members: Vec<Arc<Utterance>>) -> Option<Self> {
        let mut group = Self {
            key,
            core: core_of(&members),
            members,
            cohesion: 0.0,
            opposed: Vec::new(),
            also: Vec::new(),
        };
        if matches!(key, Key::Phrase { .. }) {
            let fitting =
                group.members.iter().filter(|each| group.fit(each) >= LEAST_FIT).cloned().collect();
            group.members = fitting;
            group.core = core_of(&group.members);
        }
        let mut best = BTreeMap::<&SessionId, f64>::new();
        for each in &group.members {
            let fit = best.entry(&each.member.origin.session).or_default();
            *fit = fit.max(group.fit(each));
        }
        let cohesion = best.values().sum::<f64>() / best.len() as f64;
        group.cohesion = cohesion;
        (!group.members.is_empty()).then_some(group)
    }

    /// The share of a clause that is the group's core. Light and vague words count for little.
    pub fn fit(&self, utterance: &Utterance) -> f64 {
        let (mut shared, mut all) = (0.0, 0.0);
        for word in &utterance.reading.words {
            let weight = if word.is_telling() { 1.0 } else { 0.4 };
            all += weight;
            shared += if self.has(word.term) { weight } else { 0.0 };
        }
        let words = &utterance.reading.words;
        let leads_with = |words: &mut dyn Iterator<Item = &Word>| {
            words.take(HEAD_WORDS).filter(|word| self.has(word.term)).count() == HEAD_WORDS
        };
        let leads = utterance.reading.mood == Mood::Order
            && (leads_with(&mut words.iter())
                || leads_with(&mut words.iter().filter(|word| word.is_telling())));
        let share: f64 = if all > 0.0 { shared / all } else { 0.0 };
        if leads { share.max(HEAD_FIT) } else { share }
    }

    pub fn has(&self, term: Term) -> bool {
        self.core.iter().any(|word| word.term == term)
    }

    /// Whether it speaks of how software is made, and not only of what is being made.
    pub fn is_about_process(&self) -> bool {
        self.core.iter().any(|word| word.class == Class::Process)
    }

    /// Whether something other than their words ties the members together.
    pub fn is_loose(&self) -> bool {
        matches!(self.key, Key::Folder(_) | Key::Cue(_) | Key::Objection(_))
    }

    pub fn reports_failure(&self) -> bool {
        self.has(Term::of("fail"))
    }

    pub fn sessions(&self) -> usize {
        sessions(&self.members)
    }

    pub fn days(&self) -> usize {
        Member::days(self.members.iter().map(|each| &each.member))
    }

    /// The share of the members for which `test` holds.
    pub fn share(&self, test: impl Fn(&Utterance) -> bool) -> f64 {
        self.members.iter().filter(|each| test(each)).count() as f64 / self.members.len() as f64
    }

    pub fn is_correction(&self) -> bool {
        let is_brief = |each: &Utterance| each.reading.words.len() <= 3;
        match self.key {
            Key::Refusal { .. } | Key::Folder(_) | Key::Objection(_) => true,
            Key::Cue(_) => false,
            Key::Choice { negated, .. } => {
                negated || self.share(|each| each.corrects() || is_brief(each)) >= 0.5
            }
            _ => self.share(|each| each.corrects() || each.reading.mood == Mood::Complaint) > 0.5,
        }
    }

    /// Fills in what requests and corrections have in common.
    pub fn add_evidence(&self, finding: &mut Finding) {
        finding.members = self.members.iter().map(|each| each.member.clone()).collect();
        let keys = [self.key].into_iter().chain(self.also.iter().copied());
        finding.lessons.splice(0..0, keys.filter_map(Key::lesson));
        finding.pattern.phrases = self.wordings(MOST_WORDINGS);
        finding.pattern.contradictions =
            self.opposed.iter().map(|each| each.member.to_excerpt()).collect();
        let last_said = self.members.last().map(|each| each.member.at);
        if let Some(later) = self.opposed.last().filter(|each| Some(each.member.at) > last_said) {
            finding.veto = Some(format!(
                "It conflicts with what you said later: \"{}\".",
                later.member.excerpt
            ));
        }
    }

    /// The order in which clusters claim their clauses, highest first.
    pub fn strength(&self) -> f64 {
        let occasions = (self.sessions() + self.days()) as f64 / 2.0;
        let telling = self.core.iter().filter(|word| word.is_telling()).count().min(3);
        let is_choice = matches!(self.key, Key::Choice { .. });
        // The week's topic must not claim the clauses of a habit.
        let is_habit = self.is_about_process() || is_choice;
        let weight = match self.key {
            _ if self.sessions() == 1 => 0.1,
            Key::Choice { negated: true, .. } => 12.0,
            _ if is_habit => 4.0,
            _ => 1.0,
        };
        weight * occasions * self.cohesion * (1.0 + 0.25 * telling as f64)
    }
}

pub(super) fn sessions(members: &[Arc<Utterance>]) -> usize {
    Member::sessions(members.iter().map(|each| &each.member))
}

/// Each term, with the share of the sessions that use it.
pub(super) fn term_shares(members: &[Arc<Utterance>]) -> BTreeMap<Term, (Word, f64)> {
    let mut users = BTreeMap::<Term, (Word, BTreeSet<&SessionId>)>::new();
    for each in members {
        for word in &each.reading.words {
            let (known, sessions) = users.entry(word.term).or_insert((*word, BTreeSet::new()));
            sessions.insert(&each.member.origin.session);
            if word.class == Class::Process {
                known.class = Class::Process;
            }
        }
    }
    let all = sessions(members) as f64;
    users
        .into_iter()
        .map(|(term, (word, sessions))| (term, (word, sessions.len() as f64 / all)))
        .collect()
}

fn core_of(members: &[Arc<Utterance>]) -> Vec<Word> {
    let all = sessions(members) as f64;
    let is_shared = |share: f64| share >= CORE_SHARE && (share * all > 1.5 || all < 1.5);
    term_shares(members)
        .into_values()
        .filter(|(_, share)| is_shared(*share))
        .map(|(word, _)| word)
        .collect()
}

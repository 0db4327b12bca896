//! Finds the clauses that say the same thing in different words.
//!
//! Clauses that share a key are a cluster. The strongest cluster claims its clauses first, and a
//! weaker one stands only on those that are left.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::{Lesson, SessionId, SightingId};
use rustc_hash::FxHashMap;

use super::utterance::Utterance;
use crate::detectors::{Clusters, Finding};
use crate::words::{Class, Mood, Term, Word, phrasing};

/// Two words further apart than this are not one phrase.
const PHRASE_REACH: usize = 3;
/// A term is part of a group's core when this share of its sessions use it.
const CORE_SHARE: f64 = 0.4;
/// A clause that is mostly about something else only mentions the phrase.
const LEAST_FIT: f64 = 0.34;
const CLOSE_FIT: f64 = 0.6;
/// An order's first words say what it wants, however long the rest runs on.
const HEAD_WORDS: usize = 2;
const HEAD_FIT: f64 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// Two words close together, in either order.
    Phrase { terms: [Term; 2], negated: bool },
    /// "Use this" or "not that".
    Choice { term: Term, negated: bool },
    /// An order with a single subject: "deploy".
    Order(Term),
    /// Said on refusing a step.
    Refusal { step: Term, term: Term },
    /// Said on refusing to let the agent touch a folder.
    Folder(Term),
    /// Trouble with something, which backs up a ban on it.
    Trouble(Term),
}

/// Clauses with one meaning.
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
    also: Vec<Key>,
}

pub(super) fn keys(utterance: &Utterance) -> impl Iterator<Item = Key> + use<> {
    let reading = &utterance.reading;
    let telling = || reading.words.iter().filter(|word| word.is_telling());
    let mut keys = BTreeSet::new();
    if reading.mood == Mood::Remark || reading.is_passing {
        return keys.into_iter();
    }
    for (index, a) in reading.words.iter().enumerate() {
        let after = &reading.words[index + 1..];
        let partners = match a.class {
            Class::Light => object_of(after),
            _ => &after[..after.len().min(PHRASE_REACH)],
        };
        let is_phrase = |b: &&Word| {
            a.term != b.term && a.negated == b.negated && (a.is_telling() || b.is_telling())
        };
        keys.extend(partners.iter().filter(is_phrase).map(|b| Key::Phrase {
            terms: [a.term.min(b.term), a.term.max(b.term)],
            negated: a.negated,
        }));
    }
    if reading.mood == Mood::Complaint {
        keys.extend(telling().map(|word| Key::Trouble(word.term)));
    }
    let choices = reading.choices().filter(|word| reading.mood > Mood::Complaint || !word.negated);
    keys.extend(choices.map(|word| Key::Choice { term: word.term, negated: word.negated }));
    if reading.mood == Mood::Complaint {
        return keys.into_iter();
    }
    if let [only] = telling().collect::<Vec<_>>()[..] {
        keys.extend((!only.negated && reading.words.len() == 1).then_some(Key::Order(only.term)));
    }
    if let Some(refused) = &utterance.refused {
        let step = Term::of(&refused.name);
        keys.extend(telling().map(|word| Key::Refusal { step, term: word.term }));
        let folder = refused.folder.as_deref().filter(|_| reading.mood == Mood::Order);
        keys.extend(folder.map(|folder| Key::Folder(Term::of(folder))));
    }
    keys.into_iter()
}

/// A verb's object is the last noun before the next preposition: "a short release *note*".
fn object_of(after_verb: &[Word]) -> &[Word] {
    let length = 1 + after_verb.iter().skip(1).take_while(|word| !word.starts_phrase).count();
    let phrase = &after_verb[..length.min(after_verb.len()).min(PHRASE_REACH + 1)];
    phrase.iter().rposition(Word::is_telling).map_or(&[], |last| &phrase[last..=last])
}

/// The groups said in `least_sessions` or more, and single corrections as first strikes.
pub(super) fn groups(clauses: &Clusters<Key, Arc<Utterance>>, least_sessions: usize) -> Vec<Group> {
    let members_of = |key: &Key| {
        clauses.get(key).into_iter().flat_map(|sessions| sessions.values().flatten().cloned())
    };
    let mut clusters: Vec<_> = clauses
        .iter()
        .filter(|(key, sessions)| match key {
            Key::Trouble(_) => false,
            Key::Choice { .. } => true,
            _ => sessions.len() >= least_sessions || sessions.values().any(|said| said.len() > 2),
        })
        .filter_map(|(key, _)| {
            let mut members: Vec<_> = members_of(key).collect();
            // A ban said once is backed by a complaint about the same thing, unless those are common.
            if let Key::Choice { term, negated: true } = *key {
                let complaints: Vec<_> = members_of(&Key::Trouble(term)).collect();
                if sessions(&complaints) <= sessions(&members)
                    && members.iter().any(|each| each.bans_first(term))
                {
                    members.extend(complaints);
                }
            }
            Group::new(*key, members)
        })
        .map(|group| (group.strength(), group))
        .collect();
    clusters.sort_by(|(a, _), (b, _)| b.total_cmp(a));

    let mut groups = Vec::<Group>::new();
    let mut claims = FxHashMap::<SightingId, usize>::default();
    for (_, cluster) in clusters {
        // What was said about a folder may each belong to another lesson as well.
        if matches!(cluster.key, Key::Folder(_)) {
            groups.push(cluster);
            continue;
        }
        let (claimed, free): (Vec<_>, Vec<_>) =
            cluster.members.iter().cloned().partition(|each| claims.contains_key(&each.member.id));
        let owners = phrasing::by_frequency(claimed.iter().map(|each| claims[&each.member.id]));
        let shared = owners.first().map(|&owner| {
            (owner, claimed.iter().filter(|each| claims[&each.member.id] == owner).count())
        });
        let is_akin = |&(owner, shared): &(usize, usize)| {
            let (host, terms) = (&groups[owner], cluster.key.terms());
            let is_subject =
                |term: &Term| host.core.iter().any(|word| word.term == *term && word.is_telling());
            shared * 2 >= cluster.members.len()
                && (terms.iter().all(|term| host.has(*term))
                    || shared > 1 && terms.iter().any(is_subject))
        };
        let (index, taken) = match shared.filter(is_akin) {
            // Mostly the same clauses: another handle on the same lesson, with more wordings.
            Some((owner, _)) => {
                let host = &mut groups[owner];
                let close: Vec<_> = free
                    .into_iter()
                    .filter(|each| cluster.fit(each) >= CLOSE_FIT && host.fit(each) >= LEAST_FIT)
                    .collect();
                host.also.push(cluster.key);
                host.members.extend(close.iter().cloned());
                (owner, close)
            }
            None => {
                let Some(group) = Group::new(cluster.key, free) else { continue };
                let is_repeated = group.sessions() >= least_sessions || group.members.len() > 2;
                if !is_repeated && !group.is_correction() {
                    continue;
                }
                let members = group.members.clone();
                groups.push(group);
                (groups.len() - 1, members)
            }
        };
        claims.extend(taken.iter().map(|each| (each.member.id, index)));
    }
    for group in &mut groups {
        group.members.sort_by_key(|each| (each.member.at, each.member.id));
        let opposites =
            [group.key].into_iter().chain(group.also.iter().copied()).filter_map(Key::opposite);
        let opposed: BTreeMap<_, _> = opposites
            .flat_map(|key| members_of(&key))
            .map(|each| ((each.member.at, each.member.id), each))
            .collect();
        group.opposed = opposed
            .into_values()
            .filter(|each| {
                each.reading.mood == Mood::Order
                    && each.member.at > group.members[0].member.at
                    && group.fit(each) >= 0.5
                    && !group.members.contains(each)
            })
            .collect();
    }
    groups
}

impl Key {
    fn terms(&self) -> &[Term] {
        match self {
            Self::Phrase { terms, .. } => terms,
            Self::Choice { term, .. }
            | Self::Order(term)
            | Self::Refusal { term, .. }
            | Self::Folder(term)
            | Self::Trouble(term) => std::slice::from_ref(term),
        }
    }

    fn opposite(self) -> Option<Self> {
        match self {
            Self::Phrase { terms, negated } => Some(Self::Phrase { terms, negated: !negated }),
            Self::Choice { term, negated } => Some(Self::Choice { term, negated: !negated }),
            _ => None,
        }
    }

    fn lesson(self) -> Option<Lesson> {
        let sign = |negated| if negated { "not" } else { "do" };
        Some(Lesson(match self {
            Self::Phrase { terms: [a, b], negated } => {
                format!("{}:{:x}+{:x}", sign(negated), a.0, b.0)
            }
            Self::Choice { term, negated } => format!("{}:{:x}", sign(negated), term.0),
            Self::Order(term) => format!("order:{:x}", term.0),
            Self::Refusal { step, term } => format!("refused:{:x}+{:x}", step.0, term.0),
            Self::Folder(folder) => format!("refused:{:x}", folder.0),
            Self::Trouble(_) => return None,
        }))
    }
}

impl Utterance {
    /// "Don't rename …", as opposed to a negation somewhere in a longer thought.
    fn bans_first(&self, term: Term) -> bool {
        self.reading.mood == Mood::Order
            && self.reading.words.first().is_some_and(|word| word.term == term)
    }
}

impl Group {
    fn new(key: Key, members: Vec<Arc<Utterance>>) -> Option<Self> {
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

    pub fn sessions(&self) -> usize {
        sessions(&self.members)
    }

    pub fn days(&self) -> usize {
        self.members.iter().map(|each| each.member.day()).collect::<BTreeSet<_>>().len()
    }

    /// The share of the members for which `test` holds.
    pub fn share(&self, test: impl Fn(&Utterance) -> bool) -> f64 {
        self.members.iter().filter(|each| test(each)).count() as f64 / self.members.len() as f64
    }

    pub fn is_correction(&self) -> bool {
        let is_brief = |each: &Utterance| each.reading.words.len() <= 3;
        match self.key {
            Key::Refusal { .. } | Key::Folder(_) => true,
            Key::Choice { negated, .. } => {
                negated || self.share(|each| each.corrects() || is_brief(each)) >= 0.5
            }
            _ => self.share(|each| each.corrects() || each.reading.mood == Mood::Complaint) > 0.5,
        }
    }

    /// The members from most to least typical: whole orders first, then by what they share with the rest.
    pub fn typical(&self) -> Vec<&Utterance> {
        let shares = term_shares(&self.members);
        let typicality = |each: &Utterance| {
            let terms: BTreeSet<_> = each.reading.words.iter().map(|word| word.term).collect();
            let closeness: f64 = terms.iter().map(|term| shares[term].1 - 0.3).sum();
            let wording = &each.reading.wording;
            let is_particular = wording
                .contains(|c: char| c.is_ascii_digit() || "<(\"/".contains(c))
                || wording
                    .split(' ')
                    .any(|word| ["two", "three", "these", "those"].contains(&word));
            let mood = match each.reading.mood {
                Mood::Order
                    if each.reading.words.iter().any(|word| word.negated)
                        != self.core.iter().any(|word| word.negated) =>
                {
                    0.5
                }
                Mood::Order => 1.0,
                Mood::Fragment => 0.3,
                _ => 0.0,
            };
            closeness + mood
                - f64::from(u8::from(is_particular))
                - wording.len().abs_diff(28) as f64 / 200.0
        };
        let mut rated: Vec<_> =
            self.members.iter().map(|each| (typicality(each), &**each)).collect();
        rated.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        rated.into_iter().map(|(_, each)| each).collect()
    }

    /// Up to `limit` wordings that differ in more than their filler.
    pub fn wordings(&self, limit: usize) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let distinct = self.typical().into_iter().filter(|each| {
            seen.insert(each.reading.words.iter().map(|word| word.term).collect::<Vec<_>>())
        });
        let brief = distinct.enumerate().filter(|(rank, each)| {
            *rank == 0
                || each.reading.wording.len() <= 60
                    && (self.fit(each) >= 0.5 || self.core.is_empty())
        });
        brief.take(limit).map(|(_, each)| each.reading.wording.clone()).collect()
    }

    /// Fills in what requests and corrections have in common.
    pub fn add_evidence(&self, finding: &mut Finding) {
        finding.members = self.members.iter().map(|each| each.member.clone()).collect();
        let keys = [self.key].into_iter().chain(self.also.iter().copied());
        finding.lessons.splice(0..0, keys.filter_map(Key::lesson));
        finding.pattern.phrases = self.wordings(4);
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

    fn strength(&self) -> f64 {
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

fn sessions(members: &[Arc<Utterance>]) -> usize {
    members.iter().map(|each| &each.member.origin.session).collect::<BTreeSet<_>>().len()
}

/// Each term, with the share of the sessions that use it.
fn term_shares(members: &[Arc<Utterance>]) -> BTreeMap<Term, (Word, f64)> {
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

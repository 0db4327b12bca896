//! Each session as turns, with counts of how common every step and term is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::{RunResult, SessionId, SightingBody, Step};

use super::utterance::{Moment, Utterance};
use crate::Session;
use crate::steps::safety::{Risk, risk};
use crate::steps::{Role, command_line, identity, role};
use crate::words::Term;

/// A request is often settled only after a question or two.
const TURNS_FOLLOWED: usize = 4;
/// A prompt with more telling words than this starts something new.
const LONGEST_REPLY: usize = 1;

#[derive(Default)]
pub(super) struct Turns {
    sessions: BTreeMap<SessionId, Vec<Turn>>,
    /// How many turns ran each step.
    pub with_step: Tally<Arc<str>>,
    /// How many clauses hold each term.
    pub with_term: Tally<Term>,
    /// How many turns changed each file.
    pub with_file: Tally<String>,
    /// How many turns the user began by calling each skill.
    pub with_skill: Tally<Box<str>>,
    /// How many turns ran anything.
    pub working: usize,
}

#[derive(Default)]
pub(super) struct Turn {
    /// In the order first used, each as it was last used: by then any slip has been put right.
    pub steps: Vec<Use>,
    /// How many of `steps` came before the first edit.
    pub first_edit: Option<usize>,
    pub edited: BTreeSet<String>,
    skill: Option<Box<str>>,
    pub said: Vec<Arc<Utterance>>,
}

pub(super) struct Use {
    pub identity: Arc<str>,
    pub role: Role,
    call: Arc<[Step]>,
    index: usize,
}

pub(super) struct Tally<T>(BTreeMap<T, usize>);

impl Turns {
    pub fn update(&mut self, session: &Session, utterances: Vec<Arc<Utterance>>) {
        let old = self.sessions.remove(&session.id).unwrap_or_default();
        self.count(&old, -1);
        if utterances.is_empty() {
            return;
        }
        let mut turns = turns_of(session);
        for utterance in utterances {
            turns[utterance.turn].said.push(utterance);
        }
        turns.iter_mut().for_each(|turn| turn.said.shrink_to_fit());
        turns.shrink_to_fit();
        self.count(&turns, 1);
        self.sessions.insert(session.id.clone(), turns);
    }

    fn count(&mut self, turns: &[Turn], change: isize) {
        for turn in turns {
            self.working =
                self.working.saturating_add_signed(if turn.steps.is_empty() { 0 } else { change });
            turn.steps.iter().for_each(|step| self.with_step.add(&step.identity, change));
            turn.edited.iter().for_each(|path| self.with_file.add(path, change));
            turn.skill.iter().for_each(|name| self.with_skill.add(name, change));
            let words = turn.said.iter().flat_map(|each| &each.reading.words);
            words.for_each(|word| self.with_term.add(&word.term, change));
        }
    }

    /// The turn in which `utterance` was said, and those after it that only answer or nudge.
    pub fn stretch(&self, utterance: &Utterance) -> &[Turn] {
        let turns = self.sessions.get(&utterance.member.origin.session);
        let Some(turns) = turns.and_then(|turns| turns.get(utterance.turn..)) else { return &[] };
        &turns[..=turns[1..]
            .iter()
            .take(TURNS_FOLLOWED - 1)
            .take_while(|turn| turn.is_reply())
            .count()]
    }

    /// Every turn, after the turn whose prompt it serves: itself, or the one before a bare "yes".
    pub fn with_their_prompts(&self) -> impl Iterator<Item = (&Turn, &Turn)> {
        let pairs = self.sessions.values().flat_map(|turns| turns.windows(2));
        let is_bare = |turn: &Turn| {
            !turn.said.is_empty()
                && turn
                    .said
                    .iter()
                    .all(|each| each.reading.words.iter().all(|word| !word.is_telling()))
        };
        pairs.map(move |pair| (&pair[usize::from(!is_bare(&pair[1]))], &pair[1]))
    }

    /// The turns from that of `utterance` on, for as long as it may still be going on.
    pub fn aftermath(&self, utterance: &Utterance) -> impl Iterator<Item = &Turn> {
        let turns = self.sessions.get(&utterance.member.origin.session);
        turns.into_iter().flatten().skip(utterance.turn).take(2 * TURNS_FOLLOWED)
    }
}

impl Turn {
    /// Whether its prompt only answers or nudges.
    fn is_reply(&self) -> bool {
        let typed = self.said.iter().filter(|each| each.moment != Moment::Stopping);
        !self.said.is_empty() && typed.flat_map(|each| each.subjects()).count() <= LONGEST_REPLY
    }
}

impl Use {
    pub fn step(&self) -> &Step {
        &self.call[self.index]
    }
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord + Clone> Tally<T> {
    pub fn of(&self, value: &T) -> usize {
        self.0.get(value).copied().unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&T, &usize)> {
        self.0.iter()
    }

    fn add(&mut self, value: &T, change: isize) {
        match self.of(value).saturating_add_signed(change) {
            0 => self.0.remove(value),
            count => self.0.insert(value.clone(), count),
        };
    }
}

fn turns_of(session: &Session) -> Vec<Turn> {
    let (mut turns, mut turn) = (Vec::new(), Turn::default());
    for sighting in &session.sightings {
        match &sighting.body {
            SightingBody::Clause(_) | SightingBody::SkillUse(_) if sighting.id.1 == 0 => {
                turns.push(std::mem::take(&mut turn));
                if let SightingBody::SkillUse(name) = &sighting.body {
                    turn.skill = Some(name.as_str().into());
                }
            }
            SightingBody::Edit(edit) if edit.result == RunResult::Succeeded => {
                turn.first_edit.get_or_insert(turn.steps.len());
                turn.edited.extend(edit.paths.iter().cloned());
            }
            SightingBody::Run(run) => {
                // A merge with conflicts or a red test still belongs to the procedure.
                let counts = |step: &Step| match run.result {
                    RunResult::Succeeded => step.name.contains(' ') || role(step) > Role::Looking,
                    RunResult::Failed(_) => role(step) == Role::Stock,
                    RunResult::Refused | RunResult::Unknown => false,
                };
                for (index, step) in run.steps.iter().enumerate().filter(|(_, step)| counts(step)) {
                    let identity = identity(step);
                    if risk(&command_line(step)) == Risk::Unsafe {
                        continue;
                    }
                    let call = Arc::clone(&run.steps);
                    match turn.steps.iter_mut().find(|known| *known.identity == identity) {
                        // The first look takes in the whole, and later ones a detail.
                        Some(_) if role(step) == Role::Looking => {}
                        Some(known) => (known.call, known.index) = (call, index),
                        None => turn.steps.push(Use {
                            identity: identity.into(),
                            role: role(step),
                            call,
                            index,
                        }),
                    }
                }
            }
            _ => {}
        }
    }
    turns.push(turn);
    turns
}

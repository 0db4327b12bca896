//! What the agent did, and what the user added, after a group's clauses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::{Channel, RunResult, SessionId, SightingBody, Step};

use super::grouping::Group;
use super::utterance::{Moment, Utterance};
use crate::steps::safety::{Risk, risk};
use crate::steps::{Role, command_line, generalise, identity, role};
use crate::words::{Mood, Term, phrasing, words_of};
use crate::{Checkouts, Session};

/// A request is often settled only after a question or two.
const TURNS_FOLLOWED: usize = 3;
/// A step belongs to a request when it follows it this many times as often as it follows others.
const LEAST_LIFT: f64 = 2.5;
const MOST_STEPS: usize = 10;
const MOST_REMARKS: usize = 3;

/// Every session's turns, and how many of them ran each step.
#[derive(Default)]
pub(super) struct Turns {
    sessions: BTreeMap<SessionId, Vec<Turn>>,
    turns_with: BTreeMap<Term, usize>,
    total: usize,
}

#[derive(Default)]
struct Turn {
    /// The first successful use of each step.
    steps: Vec<(Term, Arc<[Step]>, usize)>,
    edited: BTreeSet<String>,
    said: Vec<Arc<Utterance>>,
}

#[derive(Default)]
pub(super) struct FollowUp {
    /// What at least half of the sessions ran, in their usual order.
    pub steps: Vec<FollowingStep>,
    /// Files that at least half of the sessions changed.
    pub files: Vec<String>,
    /// What the user added while it ran.
    pub remarks: Vec<String>,
    /// Another order that most of the same prompts hold.
    pub companion: Option<String>,
}

pub(super) struct FollowingStep {
    pub name: String,
    pub line: String,
    pub role: Role,
    /// It follows this request far more often than others.
    pub is_own: bool,
    /// The request's own words name it.
    pub is_named: bool,
}

impl Turns {
    pub fn update(&mut self, session: &Session, utterances: Vec<Arc<Utterance>>) {
        for turn in self.sessions.remove(&session.id).unwrap_or_default() {
            self.total -= 1;
            turn.steps
                .iter()
                .for_each(|(step, ..)| *self.turns_with.entry(*step).or_insert(1) -= 1);
        }
        self.turns_with.retain(|_, turns| *turns > 0);
        if utterances.is_empty() {
            return;
        }
        let mut turns = turns_of(session);
        for utterance in utterances {
            turns[utterance.turn].said.push(utterance);
        }
        self.total += turns.len();
        turns
            .iter()
            .flat_map(|turn| &turn.steps)
            .for_each(|(step, ..)| *self.turns_with.entry(*step).or_default() += 1);
        self.sessions.insert(session.id.clone(), turns);
    }

    pub fn after(&self, group: &Group, checkouts: &Checkouts) -> FollowUp {
        // One stretch of turns for each member, by session.
        let mut stretches = BTreeMap::<&SessionId, BTreeMap<usize, &[Turn]>>::new();
        for each in &group.members {
            let Some((session, turns)) = self.sessions.get_key_value(&each.member.origin.session)
            else {
                continue;
            };
            stretches.entry(session).or_default().insert(each.turn, stretch(turns, each.turn));
        }
        let by_session: Vec<Vec<&[Turn]>> =
            stretches.into_values().map(|each| each.into_values().collect()).collect();
        let steps = self.common_steps(group, &by_session, checkouts);
        let edited = by_session.iter().flat_map(|stretches| {
            let paths = stretches.iter().flat_map(|turns| &turns[0].edited);
            paths.map(|path| checkouts.relative(path).into_owned()).collect::<BTreeSet<_>>()
        });
        FollowUp {
            files: in_most(edited, by_session.len()),
            remarks: remarks(group, &by_session, &steps),
            companion: companion(group, &by_session),
            steps,
        }
    }

    fn common_steps(
        &self,
        group: &Group,
        by_session: &[Vec<&[Turn]>],
        checkouts: &Checkouts,
    ) -> Vec<FollowingStep> {
        let mut uses = BTreeMap::<Term, Vec<(&Step, f64)>>::new();
        let mut turns_with = BTreeMap::<Term, usize>::new();
        let mut turns = 0;
        for stretches in by_session {
            let mut seen = BTreeSet::new();
            for stretch in stretches {
                turns += stretch.len();
                let steps: Vec<_> = stretch.iter().flat_map(|turn| &turn.steps).collect();
                for (position, (key, call, index)) in steps.iter().enumerate() {
                    *turns_with.entry(*key).or_default() += 1;
                    if seen.insert(*key) {
                        uses.entry(*key)
                            .or_default()
                            .push((&call[*index], position as f64 / steps.len() as f64));
                    }
                }
            }
        }
        uses.retain(|_, uses| {
            uses.len() * 2 >= by_session.len() && (uses.len() > 1 || by_session.len() == 1)
        });
        let mut steps: Vec<_> = uses
            .into_iter()
            .map(|(key, uses)| {
                let elsewhere = self.turns_with[&key].saturating_sub(turns_with[&key]) as f64
                    / self.total.saturating_sub(turns).max(1) as f64;
                let (first, position) = (
                    uses[0].0,
                    uses.iter().map(|(_, position)| position).sum::<f64>() / uses.len() as f64,
                );
                let named = words_of(&first.name.replace(['_', '-', ':'], " "));
                let step = FollowingStep {
                    name: first.name.clone(),
                    line: generalise(
                        &uses.iter().map(|(step, _)| *step).collect::<Vec<_>>(),
                        checkouts,
                    ),
                    role: role(first),
                    is_own: turns_with[&key] as f64 / turns as f64 >= LEAST_LIFT * elsewhere,
                    is_named: named.iter().any(|word| word.is_telling() && group.has(word.term)),
                };
                (position, step)
            })
            .filter(|(_, step)| step.role > Role::Looking || step.is_own && step.name.contains(' '))
            .collect();
        steps.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        steps.into_iter().map(|(_, step)| step).take(MOST_STEPS).collect()
    }
}

fn turns_of(session: &Session) -> Vec<Turn> {
    let (mut turns, mut turn) = (Vec::new(), Turn::default());
    for sighting in &session.sightings {
        match &sighting.body {
            SightingBody::Clause(clause)
                if clause.channel == Channel::Typed && sighting.id.1 == 0 =>
            {
                turns.push(std::mem::take(&mut turn));
            }
            SightingBody::Edit(edit) if edit.result == RunResult::Succeeded => {
                turn.edited.extend(edit.paths.iter().cloned())
            }
            SightingBody::Run(run) if run.result == RunResult::Succeeded => {
                for (index, step) in run.steps.iter().enumerate() {
                    let key = Term::of(&identity(step));
                    if turn.steps.iter().all(|(known, ..)| *known != key)
                        && risk(&command_line(step)) != Risk::Unsafe
                    {
                        turn.steps.push((key, Arc::clone(&run.steps), index));
                    }
                }
            }
            _ => {}
        }
    }
    turns.push(turn);
    turns
}

/// The turn at `start`, and those after it that only answer or nudge.
fn stretch(turns: &[Turn], start: usize) -> &[Turn] {
    let is_reply = |turn: &&Turn| {
        let typed = turn.said.iter().filter(|each| each.moment != Moment::Stopping);
        typed.flat_map(|each| &each.reading.words).filter(|word| word.is_telling()).count() <= 3
    };
    let replies = turns[start + 1..].iter().take(TURNS_FOLLOWED - 1).take_while(is_reply).count();
    &turns[start..=start + replies]
}

/// Corrections made during the request that speak of it or of its steps.
fn remarks(group: &Group, by_session: &[Vec<&[Turn]>], steps: &[FollowingStep]) -> Vec<String> {
    let own = steps.iter().filter(|step| step.is_own && step.role == Role::Particular);
    let step_words: Vec<_> =
        own.flat_map(|step| words_of(&step.line.replace(['_', '-', '/', '<', '>'], " "))).collect();
    let is_relevant = |each: &Utterance| {
        let telling = each.reading.words.iter().filter(|word| word.is_telling());
        telling.into_iter().any(|word| {
            group.has(word.term) || step_words.iter().any(|known| known.term == word.term)
        })
    };
    let said =
        by_session.iter().flatten().flat_map(|turns| turns.iter()).flat_map(|turn| &turn.said);
    let remarks = said.filter(|each| {
        let reading = &each.reading;
        let is_lasting = reading.mood == Mood::Order
            && !reading.is_passing
            && reading.wording.len() <= 90
            && !reading.wording.contains(|c: char| c.is_ascii_digit());
        is_lasting
            && each.corrects()
            && is_relevant(each)
            && !group.members.contains(each)
            && !group.opposed.contains(each)
    });
    phrasing::by_frequency(remarks.map(|each| each.reading.wording.clone()))
        .into_iter()
        .take(MOST_REMARKS)
        .collect()
}

fn companion(group: &Group, by_session: &[Vec<&[Turn]>]) -> Option<String> {
    let prompts: BTreeSet<_> = group.members.iter().map(|each| each.member.id.0).collect();
    let beside: Vec<Vec<&Utterance>> = by_session
        .iter()
        .map(|stretches| {
            let said = stretches.iter().flat_map(|turns| &turns[0].said);
            let others = said.filter(|each| {
                prompts.contains(&each.member.id.0) && !group.members.contains(each)
            });
            others.filter(|each| each.reading.mood == Mood::Order).map(|each| &**each).collect()
        })
        .collect();
    let subject = |each: &Utterance| {
        each.reading.words.iter().find(|word| word.is_telling()).map(|word| word.term)
    };
    let subjects = beside
        .iter()
        .flat_map(|said| said.iter().filter_map(|each| subject(each)).collect::<BTreeSet<_>>());
    let common = in_most(subjects, by_session.len()).into_iter().find(|term| !group.has(*term))?;
    let wordings = beside.iter().flatten().filter(|each| subject(each) == Some(common));
    wordings.map(|each| &each.reading.wording).min_by_key(|wording| wording.len()).cloned()
}

/// The values that at least half of `sessions`, and two or more, contributed.
fn in_most<T: Ord>(values: impl Iterator<Item = T>, sessions: usize) -> Vec<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
        .into_iter()
        .filter(|(_, count)| *count > 1 && count * 2 >= sessions)
        .map(|(value, _)| value)
        .collect()
}

//! What the agent did, and what the user added, after a group's clauses.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::Step;

use super::grouping::Group;
use super::turns::{Turn, Turns};
use super::utterance::Utterance;
use crate::Checkouts;
use crate::steps::{Role, generalise, role};
use crate::words::{Class, Mood, Term, Word, phrasing, words_of};

/// A step belongs to a request when it follows it this many times as often as other work.
const LEAST_LIFT: f64 = 3.0;
const MOST_STEPS: usize = 10;
const MOST_REMARKS: usize = 3;
const LONGEST_REMARK: usize = 90;

pub(super) struct FollowUp {
    /// What at least half of the sessions ran, in their usual order.
    pub steps: Vec<FollowingStep>,
    /// How many of the steps come before the edits, if most sessions made any.
    pub edits_after: Option<usize>,
    /// Files that at least half of the sessions changed.
    pub files: Vec<String>,
    /// What the user added while it ran.
    pub remarks: Vec<String>,
    /// Another order that most of the same prompts hold.
    pub companion: Option<String>,
    /// The command behind "the build is failing".
    pub failing_check: Option<String>,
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

/// For each session, the stretch of turns after each time the group's words were said.
type Stretches<'a> = Vec<Vec<&'a [Turn]>>;

impl FollowUp {
    pub fn of(group: &Group, turns: &Turns, checkouts: &Checkouts) -> Self {
        let mut by_session = BTreeMap::<_, BTreeMap<_, _>>::new();
        for each in &group.members {
            by_session
                .entry(&each.member.origin.session)
                .or_default()
                .insert(each.turn, turns.stretch(each));
        }
        let stretches: Stretches =
            by_session.into_values().map(|each| each.into_values().collect()).collect();
        let (steps, edits_after) = common_steps(group, turns, &stretches, checkouts);
        let edited = stretches.iter().flat_map(|stretches| {
            let paths = stretches
                .iter()
                .flat_map(|turns| turns.iter().take(1))
                .flat_map(|turn| &turn.edited);
            paths.map(|path| checkouts.relative(path).into_owned()).collect::<BTreeSet<_>>()
        });
        Self {
            files: in_most(edited, stretches.len()),
            remarks: remarks(group, turns, &steps),
            companion: companion(group, &stretches),
            failing_check: failing_check(group, turns),
            edits_after,
            steps,
        }
    }
}

fn common_steps(
    group: &Group,
    turns: &Turns,
    stretches: &Stretches,
    checkouts: &Checkouts,
) -> (Vec<FollowingStep>, Option<usize>) {
    let mut uses = BTreeMap::<&Arc<str>, Vec<&Step>>::new();
    let mut turns_with = BTreeMap::<&Arc<str>, usize>::new();
    let mut working = 0;
    for session in stretches {
        let mut latest = BTreeMap::new();
        for turn in session.iter().copied().flatten().filter(|turn| !turn.steps.is_empty()) {
            working += 1;
            for each in &turn.steps {
                *turns_with.entry(&each.identity).or_default() += 1;
                latest.insert(&each.identity, each.step());
            }
        }
        latest
            .into_iter()
            .for_each(|(identity, step)| uses.entry(identity).or_default().push(step));
    }
    let is_own = |identity: &Arc<str>| {
        let here = turns_with[identity];
        let elsewhere = turns.with_step.of(identity).saturating_sub(here) as f64
            / turns.working.saturating_sub(working).max(1) as f64;
        here as f64 / working as f64 >= LEAST_LIFT * elsewhere
    };
    // Everyday steps follow anything, so two sessions out of three prove nothing about them.
    let is_common = |uses: &[&Step]| {
        uses.len() == stretches.len()
            || is_most(uses.len(), stretches.len())
                && (uses.len() > 2 || role(uses[0]) == Role::Particular)
    };
    let mut kept: Vec<_> = uses.into_iter().filter(|(_, uses)| is_common(uses)).collect();
    // Looking around is the agent's own business, unless it is all that the request takes.
    let acts =
        kept.iter().any(|(identity, uses)| role(uses[0]) > Role::Looking && is_own(identity));
    kept.retain(|(_, uses)| role(uses[0]) > Role::Looking || !acts);
    kept.sort_by_key(|(identity, uses)| Reverse((is_own(identity), uses.len())));
    kept.truncate(MOST_STEPS);

    let identities: Vec<_> =
        kept.iter().map(|(identity, _)| Some(&***identity)).chain([None]).collect();
    let mut steps = Vec::new();
    let mut edits_after = None;
    for index in usual_order(&identities, stretches) {
        let Some((identity, uses)) = kept.get(index) else {
            let edited = |session: &&Vec<&[Turn]>| {
                session.iter().copied().flatten().any(|turn| turn.first_edit.is_some())
            };
            edits_after = is_most(stretches.iter().filter(edited).count(), stretches.len())
                .then_some(steps.len());
            continue;
        };
        steps.push(FollowingStep {
            name: uses[0].name.clone(),
            line: generalise(uses, checkouts),
            role: role(uses[0]),
            is_own: is_own(identity),
            is_named: words_in_command(&uses[0].name)
                .iter()
                .any(|word| word.is_telling() && group.has(word.term)),
        });
    }
    (steps, edits_after)
}

/// The indexes of `identities`, by how many of the others each usually precedes. `None` is the first edit.
fn usual_order(identities: &[Option<&str>], stretches: &Stretches) -> Vec<usize> {
    let mut lead = vec![vec![0_i32; identities.len()]; identities.len()];
    for stretch in stretches.iter().flatten() {
        let sequence: Vec<_> = stretch
            .iter()
            .flat_map(|turn| {
                let mut sequence: Vec<_> =
                    turn.steps.iter().map(|each| Some(&*each.identity)).collect();
                turn.first_edit.into_iter().for_each(|index| sequence.insert(index, None));
                sequence
            })
            .collect();
        let positions: Vec<_> = identities
            .iter()
            .map(|wanted| sequence.iter().position(|each| each == wanted))
            .collect();
        for (a, first) in positions.iter().enumerate() {
            for (b, second) in positions.iter().enumerate() {
                lead[a][b] +=
                    first.zip(*second).map_or(0, |(first, second)| second.cmp(&first) as i32);
            }
        }
    }
    let mut order: Vec<_> = (0..identities.len()).collect();
    order.sort_by_key(|index| {
        Reverse((
            lead[*index].iter().map(|lead| lead.signum()).sum::<i32>(),
            lead[*index].iter().sum::<i32>(),
        ))
    });
    order
}

/// Orders given during the request: corrections that speak of it, and details that recur only there.
fn remarks(group: &Group, turns: &Turns, steps: &[FollowingStep]) -> Vec<String> {
    let said =
        group.members.iter().flat_map(|each| turns.aftermath(each)).flat_map(|turn| &turn.said);
    let said: BTreeMap<_, _> = said.map(|each| ((each.member.at, each.member.id), each)).collect();
    let details = |each: &'_ Utterance| -> Vec<Term> {
        each.reading
            .words
            .iter()
            .filter(|word| word.is_telling() && !group.has(word.term))
            .map(|word| word.term)
            .collect()
    };
    let mut users = BTreeMap::<Term, Vec<_>>::new();
    for each in said.values() {
        details(each)
            .into_iter()
            .for_each(|term| users.entry(term).or_default().push(&each.member.origin.session));
    }
    let recurrence = |term: &Term| {
        let is_confined = users[term].len() * 2 >= turns.with_term.of(term);
        if is_confined { users[term].iter().collect::<BTreeSet<_>>().len() - 1 } else { 0 }
    };
    let own = steps.iter().filter(|step| step.is_own && step.role == Role::Particular);
    let step_words: Vec<_> = own.flat_map(|step| words_in_command(&step.line)).collect();
    let is_relevant = |word: &Word| {
        word.is_telling()
            && (group.has(word.term) || step_words.iter().any(|known| known.term == word.term))
    };

    let mut rated: Vec<_> = said
        .values()
        .filter(|each| {
            each.is_lasting_order()
                && each.reading.wording.len() <= LONGEST_REMARK
                && !group.opposed.contains(each)
        })
        .filter(|each| each.reading.words.iter().any(is_relevant))
        .map(|each| (details(each).iter().map(recurrence).sum::<usize>(), each))
        .filter(|(recurrence, each)| {
            *recurrence > usize::from(!each.corrects())
                || each.reading.is_standing && !group.members.contains(each)
        })
        .collect();
    rated.sort_by_key(|(recurrence, each)| (Reverse(*recurrence), details(each).len()));
    let mut covered = BTreeSet::new();
    let fresh = rated.into_iter().filter(|(_, each)| {
        let recurring: Vec<_> =
            details(each).into_iter().filter(|term| recurrence(term) > 0).collect();
        let is_fresh = recurring.iter().all(|term| !covered.contains(term));
        covered.extend(recurring);
        is_fresh
    });
    let mut seen = BTreeSet::new();
    fresh
        .map(|(_, each)| each.reading.wording.clone())
        .filter(|wording| seen.insert(wording.clone()))
        .take(MOST_REMARKS)
        .collect()
}

fn companion(group: &Group, stretches: &Stretches) -> Option<String> {
    let prompts: BTreeSet<_> = group.members.iter().map(|each| each.member.id.0).collect();
    let beside: Vec<Vec<&Utterance>> = stretches
        .iter()
        .map(|session| {
            let said =
                session.iter().flat_map(|turns| turns.iter().take(1)).flat_map(|turn| &turn.said);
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
    let common = in_most(subjects, stretches.len()).into_iter().find(|term| !group.has(*term))?;
    let wordings = beside.iter().flatten().filter(|each| subject(each) == Some(common));
    wordings
        .map(|each| &each.reading.wording)
        .min_by_key(|wording| wording.len())
        .map(|wording| phrasing::as_rule(wording))
}

/// The project's most used step that ends in what the user reports as failing.
fn failing_check(group: &Group, turns: &Turns) -> Option<String> {
    group.core.iter().find(|word| word.term == Term::of("fail"))?;
    let is_named = |name: &str| {
        let words = words_in_command(name);
        !name.contains("git ")
            && words.iter().any(|word| word.class == Class::Process && group.has(word.term))
    };
    let named = turns.with_step.iter().filter(|(name, _)| name.contains(' ') && is_named(name));
    named
        .max_by_key(|(name, turns)| {
            (name.rsplit(' ').next().is_some_and(is_named), **turns, Reverse(name.len()))
        })
        .map(|(name, _)| name.to_string())
}

fn words_in_command(command: &str) -> Vec<Word> {
    words_of(&command.replace(['_', '-', ':', '/', '<', '>', '='], " "))
}

fn is_most(count: usize, sessions: usize) -> bool {
    count > 1 && count * 2 >= sessions
}

/// The values that most of `sessions` contributed.
fn in_most<T: Ord>(values: impl Iterator<Item = T>, sessions: usize) -> Vec<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
        .into_iter()
        .filter(|(_, count)| is_most(*count, sessions))
        .map(|(value, _)| value)
        .collect()
}

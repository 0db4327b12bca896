//! What the agent did, and what the user added, after a group's clauses.

mod remarks;
mod steps;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use remarks::remarks;
use steps::common_steps;

use super::group::Group;
use super::turns::{Turn, Turns};
use super::utterance::Utterance;
use crate::Checkouts;
use crate::steps::Role;
use crate::words::{Class, Mood, phrasing, words_in_command};

pub(super) struct FollowUp {
    /// What at least half of the sessions ran, in their usual order.
    pub steps: Vec<FollowingStep>,
    /// How many of the steps come before the edits, if most sessions made any.
    pub edits_after: Option<usize>,
    /// Files that at least half of the sessions changed.
    pub files: Vec<String>,
    /// The project's files that the user names, the most changed first.
    pub named_files: Vec<String>,
    /// What the user added while it ran.
    pub remarks: Vec<String>,
    /// A skill that the user has called, whose name says what the request does.
    pub related_skill: Option<String>,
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
            named_files: named_files(group, turns, checkouts),
            remarks: remarks(group, turns, &steps),
            related_skill: related_skill(group, turns),
            companion: companion(group, &stretches),

            edits_after,
            steps,
        }
    }
}

fn companion(group: &Group, stretches: &Stretches) -> Option<String> {
    let prompts: BTreeSet<_> = group.members.iter().map(|each| each.member.id.0).collect();
    let beside: Vec<Vec<&Utterance>> = stretches
        .iter()
        .map(|session| {
            let said =
                session.iter().flat_map(|turns| turns.iter().take(1)).flat_map(|turn| &turn.said);
            let others = said.filter(|each| {
                prompts.contains(&each.member.id.0) && !each.is_among(&group.members)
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
pub(super) fn failing_check(group: &Group, turns: &Turns) -> Option<String> {
    group.reports_failure().then_some(())?;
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

fn named_files(group: &Group, turns: &Turns, checkouts: &Checkouts) -> Vec<String> {
    let wordings = group.members.iter().map(|each| &each.reading.wording);
    let names: BTreeSet<_> =
        wordings.flat_map(|text| text.split(' ')).filter(|word| word.contains('.')).collect();
    let is_named = |path: &str| {
        names
            .iter()
            .any(|name| path.rsplit('/').next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    };
    let mut named: Vec<_> =
        turns.with_file.iter().filter(|(path, _)| !names.is_empty() && is_named(path)).collect();
    named.sort_by_key(|(_, turns)| Reverse(**turns));
    named.into_iter().map(|(path, _)| checkouts.relative(path).into_owned()).collect()
}

fn related_skill(group: &Group, turns: &Turns) -> Option<String> {
    let is_related = |name: &str| {
        words_in_command(name)
            .iter()
            .filter(|word| word.is_telling() && group.has(word.term))
            .count()
            > 1
    };
    let related = turns.with_skill.iter().filter(|(name, uses)| **uses > 1 && is_related(name));
    related.max_by_key(|(_, uses)| **uses).map(|(name, _)| name.to_string())
}

//! What the user added while a request ran.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{FollowingStep, Group, Turns, Utterance, words_in_command};
use crate::steps::Role;
use crate::words::{Term, Word};

const MOST_REMARKS: usize = 3;
const LONGEST_REMARK: usize = 90;

/// Orders given during the request: corrections that speak of it, and details that recur only there.
pub(super) fn remarks(group: &Group, turns: &Turns, steps: &[FollowingStep]) -> Vec<String> {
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
                || each.reading.is_standing && !each.is_among(&group.members)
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

//! Clauses that share only one word, and are tied together by what happened around them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::{RecordId, SessionId};

use super::group::{Group, sessions};
use super::key::Key;
use super::turns::{Turn, Turns};
use super::utterance::Utterance;
use crate::detectors::{BySession, Clusters};
use crate::steps::Role;
use crate::words::{Term, words_in_command};

const LEAST_SESSIONS: usize = 3;
/// A word stands for something when this share of the sessions that use it use it there.
const CONCENTRATION: f64 = 0.6;

/// In a longer clause, one shared word can be an accident.
const TERSE_BYTES: usize = 80;
const SESSIONS_PER_INSTRUCTION: usize = 4;

type Clauses = Clusters<Key, Arc<Utterance>>;

/// Requests in any words that the same rare step follows.
pub(super) fn cued_steps(clauses: &Clauses, turns: &Turns) -> Vec<Group> {
    let mut runs = BTreeMap::<&Arc<str>, Vec<(&Turn, bool)>>::new();
    for (prompt, turn) in turns.with_their_prompts() {
        for each in turn.steps.iter().filter(|each| each.role == Role::Particular) {
            runs.entry(&each.identity).or_default().push((prompt, turn.edited.len() < 2));
        }
    }
    let groups = runs.into_iter().filter(|(_, runs)| runs.len() >= LEAST_SESSIONS).filter_map(
        |(step, runs)| {
            let said = || {
                runs.iter()
                    .flat_map(|(prompt, _)| &prompt.said)
                    .filter(|each| !each.reading.is_passing)
            };
            let mut users = BTreeMap::<Term, BTreeSet<&SessionId>>::new();
            for each in said() {
                each.subjects().for_each(|term| {
                    _ = users.entry(term).or_default().insert(&each.member.origin.session)
                });
            }
            users.retain(|term, users| {
                users.len() > 1 && is_concentrated(users.len(), *term, clauses)
            });
            let members = distinct(
                said().filter(|each| each.subjects().any(|term| users.contains_key(&term))),
            );
            let is_cued = |(prompt, _): &&(&Turn, bool)| {
                prompt.said.iter().any(|each| each.is_among(&members))
            };
            let cued: Vec<_> = runs.iter().filter(is_cued).collect();
            // Among edits a step is part of building a feature, unless the user named it.
            let is_named =
                || words_in_command(step).iter().any(|word| users.contains_key(&word.term));
            let is_the_task = cued.iter().filter(|(_, edits_little)| *edits_little).count() * 2
                > cued.len()
                || is_named();
            // After a step that follows everything, any rare word would seem to call for it.
            let has_common_word = users.values().any(|users| users.len() * 3 >= sessions(&members));
            let is_request = sessions(&members) >= LEAST_SESSIONS
                && cued.len() * 2 >= runs.len()
                && is_the_task
                && has_common_word;
            is_request.then(|| Group::new(Key::Cue(Term::of(step)), members)).flatten()
        },
    );
    groups.collect()
}

/// Words that come up only when the user objects, at least once in an outright instruction.
pub(super) fn sore_points(clauses: &Clauses) -> Vec<Group> {
    let groups = mentions(clauses, 2).filter_map(|(term, said)| {
        let members = distinct(said.filter(|each| each.objects && !each.reading.is_passing));
        let outright: Vec<_> =
            members.iter().filter(|each| each.is_outright_about(term)).cloned().collect();
        let (objecting, everywhere) = (sessions(&members), clauses.get(&Key::Mention(term))?.len());
        // One instruction can speak for a rare word, but not for one that is in constant use.
        let is_backed = sessions(&outright) * SESSIONS_PER_INSTRUCTION >= everywhere;
        let is_terse = members.iter().all(|each| each.reading.wording.len() <= TERSE_BYTES);
        let is_sore = objecting > 1
            && objecting * 2 >= everywhere
            && is_backed
            && (is_terse || objecting > 2 || sessions(&outright) > 1);
        is_sore.then(|| Group::new(Key::Objection(term), members)).flatten()
    });
    groups.collect()
}

/// Keeps each of `found` unless a stronger group already holds half of its prompts.
pub(super) fn without_repeats<'a>(
    found: &'a [Group],
    taken: &mut BTreeSet<RecordId>,
) -> Vec<&'a Group> {
    let mut found = Vec::from_iter(found);
    found.sort_by_key(|group| std::cmp::Reverse(group.sessions()));
    found.retain(|group| {
        let is_new = group.share(|each| taken.contains(&each.member.id.0)) < 0.5;
        taken.extend(group.members.iter().filter(|_| is_new).map(|each| each.member.id.0));
        is_new
    });
    found
}

fn mentions(
    clauses: &Clauses,
    least_sessions: usize,
) -> impl Iterator<Item = (Term, impl Iterator<Item = &Arc<Utterance>>)> {
    clauses.iter().filter_map(move |(key, sessions)| match key {
        Key::Mention(term) if sessions.len() >= least_sessions => {
            Some((*term, sessions.values().flatten()))
        }
        _ => None,
    })
}

fn is_concentrated(sessions_here: usize, term: Term, clauses: &Clauses) -> bool {
    let everywhere = clauses.get(&Key::Mention(term)).map_or(0, BySession::len);
    sessions_here as f64 >= CONCENTRATION * everywhere as f64
}

/// Oldest first.
fn distinct<'a>(said: impl Iterator<Item = &'a Arc<Utterance>>) -> Vec<Arc<Utterance>> {
    let by_time: BTreeMap<_, _> =
        said.map(|each| ((each.member.at, each.member.id), each)).collect();
    by_time.into_values().cloned().collect()
}

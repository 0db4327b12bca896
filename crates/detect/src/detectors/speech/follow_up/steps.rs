//! The steps that most sessions ran after a request, in their usual order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::Step;

use super::{FollowingStep, Group, Stretches, Turn, Turns, is_most, words_in_command};
use crate::Checkouts;
use crate::steps::{Role, generalise, role};
use crate::words::Term;

/// A step belongs to a request when it follows it this many times as often as other work.
const LEAST_LIFT: f64 = 3.0;
const MOST_STEPS: usize = 10;

/// The steps, and how many of them come before the edits.
pub(super) fn common_steps(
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
                if each.role > Role::Looking || !latest.contains_key(&each.identity) {
                    latest.insert(&each.identity, each.step());
                }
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
            || is_saving(&uses[0].name) && uses.len() > 2 && uses.len() * 4 >= stretches.len()
            || is_most(uses.len(), stretches.len())
                && (uses.len() > 2 || role(uses[0]) == Role::Particular)
    };
    let mut kept: Vec<_> = uses.into_iter().filter(|(_, uses)| is_common(uses)).collect();
    let edited = |session: &&Vec<&[Turn]>| {
        session.iter().copied().flatten().any(|turn| turn.first_edit.is_some())
    };
    let edits = is_most(stretches.iter().filter(edited).count(), stretches.len());
    // Without edits there is nothing to save, whatever happened to be unsaved at the time.
    kept.retain(|(_, uses)| edits || group.has(Term::of("commit")) || !is_saving(&uses[0].name));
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
            edits_after = edits.then_some(steps.len());
            continue;
        };
        // A look at a whole branch also covers the sessions that looked at less.
        let spans_commits = |step: &&Step| {
            step.words.iter().any(|word| word.contains("..") && !word.contains("/."))
        };
        let wide: Vec<_> = uses.iter().copied().filter(spans_commits).collect();
        let line = generalise(
            if role(uses[0]) == Role::Looking && wide.len() > 1 { &wide } else { uses },
            checkouts,
        );
        // A summary is where the agent starts. The changes themselves are what it has to read.
        let line = if wide.len() > 1 { line.replace(" --stat", "") } else { line };
        // Building or testing whatever was touched goes without saying.
        if role(uses[0]) == Role::Stock
            && !is_own(identity)
            && !line.contains("git ")
            && line.contains('<')
        {
            continue;
        }
        steps.push(FollowingStep {
            name: uses[0].name.clone(),
            line,
            role: role(uses[0]),
            is_own: is_own(identity),
            is_named: words_in_command(&uses[0].name)
                .iter()
                .any(|word| word.is_telling() && group.has(word.term)),
        });
    }
    (steps, edits_after)
}

fn is_saving(name: &str) -> bool {
    name.ends_with("git add") || name.ends_with("git commit")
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

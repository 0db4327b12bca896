//! The steps that most sessions ran after a request, in their usual order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::{Step, StepKind};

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
    let has_edits = |session: &&Vec<&[Turn]>| {
        session.iter().copied().flatten().any(|turn| turn.first_edit.is_some())
    };
    let edits = is_most(stretches.iter().filter(has_edits).count(), stretches.len());
    // Without edits there is nothing to save, whatever happened to be unsaved at the time.
    let saves = edits || group.has(Term::of("commit"));
    let kept = worth_telling(tally(turns, stretches), stretches.len(), saves);

    let identities: Vec<_> = kept.iter().map(|each| Some(each.identity)).chain([None]).collect();
    let (mut steps, mut edits_after) = (Vec::new(), None);
    for index in usual_order(&identities, stretches) {
        match kept.get(index) {
            Some(each) => steps.extend(each.describe(group, checkouts)),
            None => edits_after = edits.then_some(steps.len()),
        }
    }
    (steps, edits_after)
}

/// One step, as each session ran it after the request.
struct Tallied<'a> {
    identity: &'a str,
    uses: Vec<&'a Step>,
    role: Role,
    is_own: bool,
}

fn tally<'a>(turns: &Turns, stretches: &Stretches<'a>) -> Vec<Tallied<'a>> {
    let mut tallies = BTreeMap::<&Arc<str>, (usize, BTreeMap<usize, &Step>)>::new();
    let mut working = 0;
    for (session, stretches) in stretches.iter().enumerate() {
        for turn in stretches.iter().copied().flatten().filter(|turn| !turn.steps.is_empty()) {
            working += 1;
            for each in &turn.steps {
                let (turns, uses) = tallies.entry(&each.identity).or_default();
                *turns += 1;
                if each.role > Role::Looking || !uses.contains_key(&session) {
                    uses.insert(session, each.step());
                }
            }
        }
    }
    let other_work = turns.working.saturating_sub(working).max(1) as f64;
    let tallied = tallies.into_iter().map(|(identity, (here, uses))| {
        let elsewhere = turns.with_step.of(identity).saturating_sub(here) as f64 / other_work;
        let uses: Vec<_> = uses.into_values().collect();
        let is_own = here as f64 / working as f64 >= LEAST_LIFT * elsewhere;
        Tallied { identity, role: role(uses[0]), uses, is_own }
    });
    tallied.collect()
}

fn worth_telling(mut steps: Vec<Tallied>, sessions: usize, saves: bool) -> Vec<Tallied> {
    // Saving often comes a turn too late to be seen, so a quarter of the sessions is enough.
    let is_saved =
        |step: &Tallied| step.is_saving() && step.uses.len() > 2 && step.uses.len() * 4 >= sessions;
    let saves = saves
        && steps
            .iter()
            .any(|step| is_saved(step) || step.is_saving() && step.uses.len() == sessions);
    steps.retain(|step| match step.uses.len() {
        uses if step.is_saving() => saves && uses >= sessions.min(2),
        uses if uses == sessions => true,
        // A skill is a whole way of working, which most is not enough to impose.
        _ if step.uses[0].kind == StepKind::Skill => false,
        // Everyday steps follow anything, so two sessions out of three prove nothing about them.
        uses => is_most(uses, sessions) && (uses > 2 || step.role == Role::Particular),
    });
    // Looking around is the agent's own business, unless it is all that the request takes.
    if steps.iter().any(|step| step.role > Role::Looking && step.is_own) {
        steps.retain(|step| step.role > Role::Looking);
    }
    steps.sort_by_key(|step| Reverse((step.is_own, step.uses.len())));
    steps.truncate(MOST_STEPS);
    steps
}

impl Tallied<'_> {
    fn is_saving(&self) -> bool {
        self.identity.ends_with("git add") || self.identity.ends_with("git commit")
    }

    /// `None` for building or testing whatever was touched, which goes without saying.
    fn describe(&self, group: &Group, checkouts: &Checkouts) -> Option<FollowingStep> {
        let (name, line) = (self.uses[0].name.clone(), self.line(checkouts));
        let is_routine = self.role == Role::Stock && !self.is_own && !name.contains("git ");
        let is_named =
            words_in_command(&name).iter().any(|word| word.is_telling() && group.has(word.term));
        (!is_routine || !line.contains('<')).then_some(FollowingStep {
            name,
            line,
            role: self.role,
            is_own: self.is_own,
            is_named,
        })
    }

    /// A look at a whole branch covers the sessions that looked at less, or only at its summary.
    fn line(&self, checkouts: &Checkouts) -> String {
        let spans_commits = |step: &&Step| {
            step.words.iter().any(|word| word.contains("..") && !word.contains("/."))
        };
        let wide: Vec<_> = self.uses.iter().copied().filter(spans_commits).collect();
        if self.role == Role::Looking && wide.len() > 1 {
            return generalise(&wide, checkouts).replace(" --stat", "");
        }
        // Staging everything was safe that day, and may not be the next.
        generalise(&self.uses, checkouts).replace("git add -A", "git add <file>")
    }
}

/// The indexes of `identities`, by how many of the others each usually precedes.
/// `None` stands for the first edit.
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

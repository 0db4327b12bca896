//! What happened between a failure and the next success at the same job.

use jiff::SignedDuration;
use patternd_model::{Run, RunResult, Sighting, SightingBody, Step, StepKind};

use super::cause::{self, Cause, is_hinted_at, names};
use crate::Checkouts;
use crate::steps::{Change, Role, changes, role};

/// How far a failure is followed in search of a success.
const FOLLOWED_CALLS: usize = 40;
const FOLLOWED_TIME: SignedDuration = SignedDuration::from_hours(2);
/// A different program does the same job only if it comes this soon.
const SWAP_REACH: usize = 3;
/// Of the steps in between, only the last few can be what made the difference.
const STEPS_BETWEEN: usize = 3;

#[derive(Debug, PartialEq)]
pub(super) struct Recovery {
    /// The attempt that worked.
    pub step: Step,
    pub changes: Vec<Change>,
    /// What ran in between, with the name that it is compared by.
    pub between: Vec<(String, Step)>,
    /// Files changed in between, which may be the real remedy.
    pub edited: bool,
}

impl Recovery {
    pub fn step_named(&self, name: &str) -> Option<&Step> {
        self.between.iter().find(|(own, _)| own == name).map(|(_, step)| step)
    }
}

/// `from_failure` starts with the call that failed.
pub(super) fn recovery(
    failed: &Run,
    step: &Step,
    line: &str,
    from_failure: &[Sighting],
    checkouts: &Checkouts,
) -> Option<Recovery> {
    let (failure, later) = from_failure.split_first()?;
    let later = later.iter().take_while(|each| each.at.duration_since(failure.at) < FOLLOWED_TIME);
    let (mut between, mut edited, mut calls, mut attempts) = (Vec::<&Step>::new(), false, 0, 0);
    let mut swap: Option<(usize, Recovery)> = None;
    for sighting in later.filter(|each| each.origin.unattended == failure.origin.unattended) {
        let run = match &sighting.body {
            SightingBody::Run(run)
                if calls < swap.as_ref().map_or(FOLLOWED_CALLS, |(at, _)| at + 1) =>
            {
                run
            }
            SightingBody::Run(_) => break,
            SightingBody::Edit(edit) => {
                edited |= edit.result == RunResult::Succeeded;
                continue;
            }
            _ => continue,
        };
        calls += 1;
        if run.result != RunResult::Succeeded {
            continue;
        }
        for (position, next) in run.steps.iter().enumerate() {
            let may_swap = attempts < SWAP_REACH && !edited && !failed.steps.contains(next);
            if let Some(changes) = same_job(step, next, line, may_swap) {
                let moved = run.steps[..position]
                    .iter()
                    .filter(|each| each.name == "cd" && !failed.steps.contains(each));
                let steps = between.iter().rev().take(STEPS_BETWEEN).rev().copied().chain(moved);
                let between =
                    steps.map(|each| (remedy_name(each, checkouts), each.clone())).collect();
                let is_swap = matches!(changes.first(), Some(Change::SwapsProgram(..)));
                let recovery = Recovery { step: next.clone(), changes, between, edited };
                if !is_swap {
                    return Some(recovery);
                }
                // If the first command works right after this one, this was a step in between.
                swap.get_or_insert((calls, recovery));
            }
            if role(next) > Role::Looking && failed.steps.iter().all(|own| own.name != next.name) {
                between.retain(|earlier| *earlier != next);
                between.push(next);
            }
        }
        attempts += usize::from(run.steps.iter().any(|each| role(each) > Role::Looking));
    }
    swap.map(|(_, recovery)| recovery)
}

/// How `next` differs from `failed`, if it is another attempt at the same thing.
fn same_job(failed: &Step, next: &Step, line: &str, may_swap: bool) -> Option<Vec<Change>> {
    let last_word = failed.name.rsplit(' ').next().unwrap_or_default();
    let Some(changes) = changes(failed, next) else {
        // A variable that lifts a denial does so for all of a program's subcommands.
        let is_same_program = failed.words.first() == next.words.first();
        if is_same_program && failed.variables.is_empty() && cause::classify(line) == Cause::Denied
        {
            let names = next.variables.iter().filter_map(|variable| variable.split('=').next());
            let names = names.filter(|name| is_hinted_at(name, line));
            return Some(Vec::from_iter(names.map(|name| Change::SetsVariable(name.into()))))
                .filter(|set| !set.is_empty());
        }
        // `npm test` has no script, and `npm run test:unit` follows.
        let is_renamed = may_swap
            && failed.kind == StepKind::Command
            && is_same_program
            && next.name.contains(last_word)
            && names(line, last_word)
            && line.to_lowercase().contains("missing");
        return is_renamed
            .then(|| vec![Change::SwapsProgram(failed.name.clone(), next.name.clone())]);
    };
    match changes.first() {
        Some(Change::SwapsProgram(from, _)) => {
            let is_blamed = from.split(' ').any(|word| names(line, word));
            let is_peer = failed.words.first() != next.words.first()
                && role(next) > Role::Looking
                && role(failed) > Role::Looking;
            let is_replacement =
                is_blamed && (role(next) > Role::Looking || role(failed) == Role::Looking);
            (may_swap && (is_replacement || is_peer)).then_some(changes)
        }
        _ => Some(changes),
    }
}

/// A step's name. For those that act on a path, the first two parts of that path too.
fn remedy_name(step: &Step, checkouts: &Checkouts) -> String {
    let operand = step.words.iter().skip(1).find(|word| !word.starts_with(['-', '+']));
    match operand.filter(|_| matches!(&*step.name, "rm" | "cd" | "mkdir" | "cp" | "chmod")) {
        Some(path) => {
            let path = checkouts.relative(path);
            format!(
                "{} {}",
                step.name,
                path.split('/')
                    .filter(|part| !part.is_empty())
                    .take(2)
                    .collect::<Vec<_>>()
                    .join("/")
            )
        }

        None => step.name.clone(),
    }
}

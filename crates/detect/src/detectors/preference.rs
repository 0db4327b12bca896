//! A tool, flag or value chosen over one that the user refused or had replaced.

use std::sync::Arc;

use patternd_model::{Gate, Kind, Pattern, Run, RunResult, Sighting, SightingBody, Step};

use super::contrast::Contrast;
use super::{Clusters, Detector, Finding, Member, Setting, mark};
use crate::steps::{Change, Role, changes, command_line, role};
use crate::words::{Reading, Word, words_in_command};
use crate::{Checkouts, Session};

/// The replacement has to come within this many calls.
const REACH: usize = 3;

/// Replacements by the program and what changed.
#[derive(Default)]
pub(super) struct Preferences(Clusters<(String, Change), Replacement>);

#[derive(PartialEq)]
struct Replacement {
    member: Member,
    worse: Step,
    better: Step,
    /// The clause with which the user asked for it.
    asked: Option<Member>,
}

impl Detector for Preferences {
    fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let all = &session.sightings;
        self.0.replace(
            &session.id,
            (0..all.len()).flat_map(|index| replacements(&all[index..], checkouts)),
        );
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        self.0.findings(|(_, change), sessions| {
            let pairs: Vec<_> =
                sessions.values().map(|all| (&all[0].worse, &all[0].better)).collect();
            let contrast = Contrast::new(change, &pairs, setting.project.checkouts());
            let all = || sessions.values().flatten();
            let mut finding = Finding {
                pattern: Pattern {
                    kind: Kind::Preference,
                    action: contrast.instruction(None),
                    gate: Gate {
                        specificity: mark(4, "it names both alternatives"),
                        scope_fit: mark(4, "the user chose it in this project"),
                        ..Gate::default()
                    },
                    ..Pattern::default()
                },
                members: all().map(|each| each.member.clone()).collect(),
                prompted_by: all().filter_map(|each| Some(each.asked.as_ref()?.id)).collect(),
                ..Finding::default()
            };
            contrast.word(&mut finding);
            vec![finding]
        })
    }
}

/// The changes made to the first of `sightings` after the user refused it or spoke up.
fn replacements(
    sightings: &[Sighting],
    checkouts: &Checkouts,
) -> Vec<((String, Change), Replacement)> {
    let [sighting @ Sighting { body: SightingBody::Run(first), .. }, later @ ..] = sightings else {
        return Vec::new();
    };
    let is_refused = first.result == RunResult::Refused;
    let is_last_of_turn = later
        .first()
        .is_some_and(|next| matches!(next.body, SightingBody::Clause(_) | SightingBody::Interrupt));
    if !is_refused && !is_last_of_turn {
        return Vec::new();
    }
    let mut said = Vec::<(&Sighting, &str, Reading)>::new();
    let mut calls = 0;
    for next in later {
        match &next.body {
            SightingBody::Clause(clause) if calls == 0 => {
                said.push((next, &clause.text, Reading::of(&clause.text)))
            }
            SightingBody::Run(Run { steps, result }) if calls < REACH => {
                calls += 1;
                let mut pairs = first
                    .steps
                    .iter()
                    .flat_map(|worse| steps.iter().map(move |better| (worse, better)));
                let retry = pairs.find_map(|(worse, better)| {
                    Some((
                        worse,
                        better,
                        changes(worse, better).filter(|_| is_work(worse, better))?,
                    ))
                });
                let Some((worse, better, changes)) =
                    retry.filter(|_| *result == RunResult::Succeeded)
                else {
                    continue;
                };
                let excerpt = format!("{} → {}", command_line(worse), command_line(better));
                let replacement = |change: Change| {
                    let asked =
                        said.iter().find(|(_, _, reading)| asks_for(&reading.words, &change));
                    let asked = asked.map(|(clause, text, _)| Member::new(clause, text));
                    // Unasked, only another program is a choice; other differences are the task's.
                    let objects = is_refused || said.iter().any(|(.., reading)| reading.corrects);
                    let is_choice = asked.is_some() && objects
                        || is_refused && said.is_empty() && is_other_program(worse, better);
                    let member = Member::new(sighting, &checkouts.relative(&excerpt));
                    is_choice.then(|| {
                        (
                            (worse.words[0].clone(), change),
                            Replacement {
                                member,
                                worse: worse.clone(),
                                better: better.clone(),
                                asked,
                            },
                        )
                    })
                };
                return changes.into_iter().filter_map(replacement).collect();
            }
            SightingBody::Clause(_) | SightingBody::Run(_) => break,
            _ => {}
        }
    }
    Vec::new()
}

fn is_work(worse: &Step, better: &Step) -> bool {
    (role(worse) > Role::Looking) == (role(better) > Role::Looking)
        && (worse.name == better.name || is_other_program(worse, better))
}

fn is_other_program(worse: &Step, better: &Step) -> bool {
    worse.words.first() != better.words.first()
}

fn asks_for(said: &[Word], change: &Change) -> bool {
    let words = match change {
        Change::SwapsOperand(..) => return false,
        _ => words_in_command(&change.key()),
    };
    words.iter().any(|word| word.is_telling() && said.iter().any(|each| each.term == word.term))
}

//! Whether two findings are about the same thing.

use std::collections::BTreeSet;

use patternd_model::{Form, Kind};

use crate::detectors::Finding;
use crate::words::{Class, words_of};

/// How a weaker finding bears on a stronger one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    /// The same lesson, seen another way.
    Same,
    /// Said in the same breath, or met on the way: it becomes a note.
    Part,
}

pub(super) fn relation(host: &Finding, guest: &Finding) -> Option<Relation> {
    use Kind::{Correction, Fix, Preference, Request, Workflow};
    let (own, other) = (&host.pattern, &guest.pattern);
    let same_if = |holds: bool| holds.then_some(Relation::Same);
    let part_if = |holds: bool| holds.then_some(Relation::Part);
    let are_due_together =
        own.form == Form::Rule && !own.steps.is_empty() && own.trigger == other.trigger;
    match (own.kind, other.kind) {
        (Request, Request) | (Correction, Correction) if own.title == other.title => {
            Some(Relation::Same)
        }
        (Request, Request) if is_same_task(host, guest) => Some(Relation::Same),
        (Correction, Correction) | (Workflow, Workflow) if are_due_together => Some(Relation::Part),
        (Preference, Request | Correction) => same_if(shared_prompts(host, guest) > 0.0),
        (Request | Correction, Request | Correction) => {
            let least = match (own.form, other.kind) {
                (Form::Skill, _) => 0.7,
                // Two rules can each be approved alone, unless one is never asked for alone.
                (Form::Rule, Request) => 1.0,
                (Form::Rule, _) => 0.5,
            };
            part_if(shared_prompts(host, guest) >= least)
        }
        (Request, Fix | Preference) => part_if(is_met_on_the_way(host, guest)),
        (Fix, Correction) => {
            let is_said = |step: &String| other.phrases.iter().any(|phrase| phrase.contains(step));
            same_if(own.steps.iter().any(is_said))
        }
        (Request | Fix, Workflow) => same_if(holds_most_steps(host, guest)),
        _ => None,
    }
}

/// The share of the guest's members that stand in one of the host's prompts.
fn shared_prompts(host: &Finding, guest: &Finding) -> f64 {
    let prompts = |finding: &Finding| -> BTreeSet<_> {
        let ids = finding.members.iter().map(|member| &member.id).chain(&finding.prompted_by);
        ids.map(|id| id.0).collect()
    };
    prompts(host).intersection(&prompts(guest)).count() as f64 / guest.members.len() as f64
}

/// The guest is about one of the request's own steps, and mostly happens in its sessions.
fn is_met_on_the_way(request: &Finding, guest: &Finding) -> bool {
    let sessions: BTreeSet<_> =
        request.members.iter().map(|member| &member.origin.session).collect();
    let together = guest.members.iter().filter(|member| sessions.contains(&member.origin.session));
    guest.subject.as_ref().is_some_and(|step| request.own_steps.contains(step))
        && together.count() * 2 >= guest.members.len()
}

fn holds_most_steps(host: &Finding, workflow: &Finding) -> bool {
    let lessons = workflow.lessons.iter().map(|lesson| &lesson.0);
    let lists = lessons
        .filter_map(|lesson| lesson.strip_prefix("steps:").or(lesson.strip_prefix("upkeep:")));
    let names: Vec<_> = lists.flat_map(|steps| steps.split(" > ")).collect();
    let own = || host.step_names.iter().chain(&host.pattern.steps).chain(&host.subject);
    let held = names.iter().filter(|name| own().any(|step| step.starts_with(**name)));
    held.count() * 3 >= names.len().max(1) * 2
}

/// Two wordings are one request if the same rare steps follow, or one subject and one first step.
fn is_same_task(a: &Finding, b: &Finding) -> bool {
    let subjects = |finding: &Finding| -> BTreeSet<_> {
        words_of(&finding.pattern.title)
            .iter()
            .filter(|word| word.class == Class::Open)
            .map(|word| word.term)
            .collect()
    };
    let own_steps = |finding: &Finding| finding.own_steps.iter().cloned().collect::<BTreeSet<_>>();
    let start_alike =
        !a.pattern.steps.is_empty() && a.pattern.steps.first() == b.pattern.steps.first();
    !a.own_steps.is_empty()
        && own_steps(a) == own_steps(b)
        && a.pattern.steps.last() == b.pattern.steps.last()
        || start_alike && !subjects(a).is_disjoint(&subjects(b))
}

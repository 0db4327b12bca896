//! What the human keeps asking for: a skill where steps follow it, else a rule.

use patternd_model::text::code_span;
use patternd_model::{Form, Gate, Kind, Mark, Pattern};

use super::follow_up::{FollowUp, FollowingStep};
use super::grouping::{Group, Key};
use super::utterance::Moment;
use crate::detectors::{Finding, mark};
use crate::steps::Role;
use crate::words::{Mood, Term, phrasing};

/// Clauses this much alike are a habit whatever their subject.
const VERBATIM: f64 = 0.85;
const COHESIVE: f64 = 0.6;

pub(super) fn describe(group: &Group, follow_up: &FollowUp) -> Finding {
    let wordings = group.wordings(3);
    let title = phrasing::title(&wordings[0]);
    let is_procedure = is_procedure(&follow_up.steps);
    let mut pattern = Pattern {
        kind: Kind::Request,
        title,
        files: follow_up.files.clone(),
        ..Pattern::default()
    };
    if is_procedure {
        pattern.form = Form::Skill;
        pattern.trigger = format!("When the user says {}.", phrasing::quoted_list(&wordings, "or"));
        pattern.action =
            format!("{}, the way this project does it.", phrasing::sentence(&wordings[0]));
        pattern.steps = follow_up.steps.iter().map(|step| step.line.clone()).collect();
    } else {
        let occasion = occasion(group, follow_up);
        let order = phrasing::lower_first(&phrasing::sentence(&wordings[0]));
        pattern.trigger = format!("{occasion}.");
        pattern.action = format!(
            "{occasion}, {order}{} without waiting to be asked.",
            where_to(group, follow_up, &order)
        );
    }
    pattern.notes = follow_up
        .remarks
        .iter()
        .map(|remark| format!("The user has added: \"{remark}\"."))
        .collect();
    pattern.gate = Gate {
        specificity: specificity(group, follow_up),
        actionability: actionability(group, follow_up, is_procedure),
        scope_fit: scope_fit(group),
    };
    let own = follow_up.steps.iter().filter(|step| step.is_own && step.role == Role::Particular);
    Finding {
        pattern,
        own_steps: own.map(|step| step.name.clone()).collect(),
        ..Finding::default()
    }
}

/// Saving the work is what ends most turns, so it makes no procedure.
fn is_procedure(steps: &[FollowingStep]) -> bool {
    let saves =
        |step: &&FollowingStep| step.name.ends_with("git add") || step.name.ends_with("git commit");
    let own: Vec<_> = steps.iter().filter(|step| step.is_own && !saves(step)).collect();
    own.iter().any(|step| step.role == Role::Particular)
        || own.iter().filter(|step| step.role == Role::Stock).count() > 1
}

/// When the user usually has to ask, which is when the agent should act instead.
fn occasion(group: &Group, follow_up: &FollowUp) -> String {
    match &follow_up.companion {
        _ if group.share(|each| each.moment == Moment::Opening) > 0.5 => {
            "At the start of a session".into()
        }
        Some(other) => format!("When you {}", phrasing::lower_first(&phrasing::sentence(other))),
        None if group
            .share(|each| matches!(each.moment, Moment::AfterEdits | Moment::Stopping))
            >= 0.4 =>
        {
            "When you finish a change".into()
        }
        None => "Whenever the work calls for it".into(),
    }
}

/// The file that the request names loosely, spelled out.
fn where_to(group: &Group, follow_up: &FollowUp, order: &str) -> String {
    let is_named =
        |path: &&String| crate::words::words_of(path).iter().any(|word| group.has(word.term));
    let file = follow_up.files.iter().find(is_named).filter(|path| !order.contains(*path));
    file.map(|path| format!(" ({})", code_span(path))).unwrap_or_default()
}

pub(super) fn specificity(group: &Group, follow_up: &FollowUp) -> Mark {
    let is_everyday = |term| ["commit", "push"].map(Term::of).contains(&term);
    let has_own_steps =
        follow_up.steps.iter().any(|step| step.is_own && step.role == Role::Particular);
    let names_a_step = follow_up
        .steps
        .iter()
        .any(|step| step.is_own && step.is_named && step.role == Role::Particular);
    let telling = group.core.iter().filter(|word| word.is_telling()).count();
    match () {
        () if group.core.iter().all(|word| !word.is_telling() || is_everyday(word.term)) => {
            mark(1, "it is shorter to type than any skill, and the agent does it right")
        }
        () if matches!(group.key, Key::Order(_)) && !has_own_steps => {
            mark(2, "it is one word, and no particular steps follow it")
        }
        () if group.cohesion < COHESIVE => {
            mark(2, "the clauses share a phrase but ask for different things")
        }
        () if names_a_step || has_own_steps && group.is_about_process() => {
            mark(5, "the same particular steps follow it")
        }
        () if group.is_about_process() && group.core.len() > 1 => {
            mark(4, "it names a part of the development process")
        }
        () if group.cohesion >= VERBATIM && (telling > 1 || has_own_steps) => {
            mark(3, "it is said in nearly the same words each time")
        }
        () => mark(2, "it is a topic of the work, not a way of working"),
    }
}

fn actionability(group: &Group, follow_up: &FollowUp, is_procedure: bool) -> Mark {
    let ordered = group.share(|each| each.reading.mood == Mood::Order);
    let is_foreign = group.cohesion >= VERBATIM && group.core.len() > 2;
    match () {
        () if ordered == 0.0 && !is_foreign && !is_procedure => {
            mark(2, "it is never put as an instruction")
        }
        () if is_procedure => mark(5, "it comes with the commands that carry it out"),
        () if follow_up.companion.is_some()
            || group.share(|each| each.moment == Moment::Other) <= 0.5 =>
        {
            mark(4, "it is an instruction, with a usual moment")
        }
        () => mark(3, "it is an instruction"),
    }
}

fn scope_fit(group: &Group) -> Mark {
    match group.days() {
        1 if group.cohesion < VERBATIM => mark(2, "it came up on one day only, as a task does"),
        1 | 2 => mark(3, "it recurs across sessions"),
        3 | 4 => mark(4, "it recurs over several days"),
        _ => mark(5, "it recurs over many days"),
    }
}

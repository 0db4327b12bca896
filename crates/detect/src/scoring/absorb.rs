//! What a finding takes over from one that is merged into it.

use patternd_model::text::code_span;
use patternd_model::{Form, Kind};

use super::relation::Relation;
use crate::detectors::Finding;
use crate::words::phrasing;

pub(super) fn absorb(host: &mut Finding, guest: &Finding, relation: Relation) {
    let (own, other) = (&mut host.pattern, &guest.pattern);
    add_new(&mut own.merged, &[format!("{}: {}", other.kind, other.title)]);
    add_new(&mut own.contradictions, &other.contradictions);
    add_new(&mut host.lessons, &guest.lessons);
    host.agreeing.extend((other.kind != own.kind).then_some(other.kind));
    match relation {
        Relation::Same => take_evidence(host, guest),
        Relation::Part => take_advice(host, guest),
    }
}

fn take_evidence(host: &mut Finding, guest: &Finding) {
    let (own, other) = (&mut host.pattern, &guest.pattern);
    if !other.contradictions.is_empty() {
        host.veto = host.veto.take().or_else(|| guest.veto.clone());
    }
    if own.form == Form::Skill && other.form == Form::Skill && other.kind == Kind::Request {
        own.phrases.splice(own.phrases.len().min(2).., other.phrases.iter().take(2).cloned());
        own.trigger = phrasing::trigger_for(&own.phrases);
    }
    // A workflow's runs are the work itself, not occasions on which the lesson was missing.
    if other.kind != Kind::Workflow {
        host.members.extend(guest.members.iter().cloned());
    }
}

fn take_advice(host: &mut Finding, guest: &Finding) {
    let start = |finding: &Finding| finding.members.iter().map(|member| member.at).min();
    let comes_first = start(guest) < start(host);
    let is_usual = guest.sessions() * 2 >= host.members.len().min(6);
    let (own, other) = (&mut host.pattern, &guest.pattern);
    match other.kind {
        Kind::Fix => {
            // The procedure should show the way that works.
            for better in &other.steps {
                let shorter =
                    own.steps.iter_mut().find(|step| better.starts_with(&format!("{step} ")));
                shorter.into_iter().for_each(|step| step.clone_from(better));
            }
            own.notes.insert(0, format!("Known failure: {}", phrasing::lower_first(&other.action)));
        }
        Kind::Preference => own.notes.insert(0, other.action.clone()),
        Kind::Workflow => {
            let position = if comes_first { 0 } else { own.steps.len() };
            own.steps.splice(position..position, other.steps.iter().cloned());
            let spans: Vec<_> = own.steps.iter().map(|step| code_span(step)).collect();
            own.action = format!("{}, run {}.", own.trigger, spans.join(", then "));
        }
        Kind::Correction => own.notes.push(match other.steps.first() {
            Some(check) => format!("The same goes for {}.", code_span(check)),
            None => other.action.clone(),
        }),
        _ => own.notes.extend(
            other.phrases.first().filter(|_| is_usual).map(|said| phrasing::instruction(said)),
        ),
    }
}

fn add_new<T: PartialEq + Clone>(known: &mut Vec<T>, offered: &[T]) {
    for item in offered {
        if !known.contains(item) {
            known.push(item.clone());
        }
    }
}

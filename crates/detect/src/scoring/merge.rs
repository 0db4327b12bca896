//! One lesson, one candidate.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use patternd_model::text::code_span;
use patternd_model::{Form, Kind, Lesson, ProjectRoot, RecordId, Scope};
use rustc_hash::FxHashMap;

use super::coverage;
use crate::Context;
use crate::detectors::{Finding, Member, Setting};
use crate::words::{Class, phrasing, words_of};

type Placed<'a> = (&'a ProjectRoot, &'a Context, Arc<Finding>);

/// How a weaker finding bears on a stronger one.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    /// The same lesson, seen another way.
    Same,
    /// Said in the same breath, or met on the way: it becomes a note.
    Part,
}

/// Folds each of one project's findings into a stronger one about the same thing.
pub(crate) fn merge(mut findings: Vec<Arc<Finding>>, setting: &Setting) -> Vec<Arc<Finding>> {
    findings.sort_by_cached_key(|finding| std::cmp::Reverse(precedence(finding)));
    let mut kept = Vec::<Arc<Finding>>::new();
    let mut by_lesson = FxHashMap::<Lesson, usize>::default();
    let mut hosts = Vec::<usize>::new();
    for finding in findings {
        let shared = finding.lessons.iter().find_map(|lesson| by_lesson.get(lesson));
        let same = shared.map(|index| (*index, Relation::Same));
        let related =
            || hosts.iter().find_map(|index| Some((*index, relation(&kept[*index], &finding)?)));
        let index = match same.or_else(|| finding.is_promising().then(related).flatten()) {
            Some((index, relation)) => {
                absorb(Arc::make_mut(&mut kept[index]), &finding, relation);
                index
            }
            None => {
                hosts.extend(finding.is_promising().then_some(kept.len()));
                kept.push(Arc::clone(&finding));
                kept.len() - 1
            }
        };
        for lesson in &finding.lessons {
            by_lesson.entry(lesson.clone()).or_insert(index);
        }
    }
    coverage::mark(&mut kept, &setting.context.surroundings);
    kept
}

/// Which of two related findings keeps its wording.
fn precedence(finding: &Finding) -> (bool, u8, usize) {
    let tier = match (finding.pattern.kind, finding.pattern.form) {
        (Kind::Request, Form::Skill) => 3,
        (Kind::Fix | Kind::Preference, _) => 2,
        (Kind::Request | Kind::Correction, _) => 1,
        _ => 0,
    };
    (finding.is_promising(), tier, finding.sessions())
}

fn relation(host: &Finding, guest: &Finding) -> Option<Relation> {
    let prompts = |finding: &Finding| -> BTreeSet<RecordId> {
        finding
            .members
            .iter()
            .map(|member| member.id.0)
            .chain(finding.prompted_by.iter().map(|id| id.0))
            .collect()
    };
    let shared_prompts =
        || prompts(host).intersection(&prompts(guest)).count() as f64 / guest.members.len() as f64;
    let runs = |step: &str| {
        host.step_names.iter().chain(&host.pattern.steps).any(|own| own.starts_with(step))
    };
    let mostly_together = || {
        let sessions: BTreeSet<_> =
            host.members.iter().map(|member| &member.origin.session).collect();
        guest.members.iter().filter(|member| sessions.contains(&member.origin.session)).count() * 2
            >= guest.members.len()
    };
    match (host.pattern.kind, guest.pattern.kind) {
        (Kind::Request, Kind::Request) if is_same_task(host, guest) => Some(Relation::Same),
        (Kind::Preference, Kind::Request | Kind::Correction) => {
            (shared_prompts() > 0.0).then_some(Relation::Same)
        }
        (Kind::Correction, Kind::Correction)
            if host.pattern.steps.len() + guest.pattern.steps.len() == 2
                && host.pattern.trigger == guest.pattern.trigger =>
        {
            Some(Relation::Part)
        }
        (Kind::Request | Kind::Correction, Kind::Request | Kind::Correction) => {
            let least = match (host.pattern.form, guest.pattern.kind) {
                (Form::Skill, _) => 0.7,
                // Two rules can each be approved alone, unless one is never asked for alone.
                (Form::Rule, Kind::Request) => 1.0,
                (Form::Rule, _) => 0.5,
            };
            (shared_prompts() >= least).then_some(Relation::Part)
        }
        (Kind::Request, Kind::Fix | Kind::Preference) => {
            let is_own = guest.subject.as_ref().is_some_and(|step| host.own_steps.contains(step));
            (is_own && mostly_together()).then_some(Relation::Part)
        }
        (Kind::Fix, Kind::Correction) => {
            let names_remedy = host.pattern.steps.iter().any(|step| {
                guest.pattern.phrases.iter().any(|phrase| phrase.contains(step.as_str()))
            });
            names_remedy.then_some(Relation::Same)
        }
        (Kind::Workflow, Kind::Workflow)
            if host.pattern.trigger == guest.pattern.trigger && host.pattern.form == Form::Rule =>
        {
            Some(Relation::Part)
        }
        (Kind::Request | Kind::Fix, Kind::Workflow) => {
            let names: Vec<_> = guest
                .lessons
                .iter()
                .filter_map(|lesson| {
                    lesson.0.strip_prefix("steps:").or(lesson.0.strip_prefix("upkeep:"))
                })
                .flat_map(|steps| steps.split(" > "))
                .collect();
            let is_held = |name: &&&str| runs(name) || host.subject.as_deref() == Some(**name);
            (names.iter().filter(is_held).count() * 3 >= names.len().max(1) * 2)
                .then_some(Relation::Same)
        }
        _ => None,
    }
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

fn absorb(host: &mut Finding, guest: &Finding, relation: Relation) {
    let (own, other) = (&mut host.pattern, &guest.pattern);
    let line = format!("{}: {}", other.kind, other.title);
    if !own.merged.contains(&line) {
        own.merged.push(line);
    }
    own.contradictions.extend(
        other
            .contradictions
            .iter()
            .filter(|each| !own.contradictions.contains(each))
            .cloned()
            .collect::<Vec<_>>(),
    );
    if other.kind != own.kind {
        host.agreeing.insert(other.kind);
    }
    match (relation, other.kind) {
        (Relation::Part, Kind::Fix) => {
            // The procedure should show the way that works.
            for better in &other.steps {
                let shorter =
                    own.steps.iter_mut().find(|step| better.starts_with(&format!("{step} ")));
                shorter.into_iter().for_each(|step| step.clone_from(better));
            }
            own.notes.insert(0, format!("Known failure: {}", phrasing::lower_first(&other.action)))
        }
        (Relation::Part, Kind::Preference) => own.notes.insert(0, other.action.clone()),
        (Relation::Part, Kind::Workflow) => {
            let start = |members: &[Member]| members.iter().map(|member| member.at).min();
            let position =
                if start(&guest.members) < start(&host.members) { 0 } else { own.steps.len() };
            own.steps.splice(position..position, other.steps.iter().cloned());
            let spans: Vec<_> = own.steps.iter().map(|step| code_span(step)).collect();
            own.action = format!("{}, run {}.", own.trigger, spans.join(", then "));
        }
        (Relation::Part, Kind::Correction) if other.steps.is_empty() => {
            own.notes.push(other.action.clone())
        }
        (Relation::Part, Kind::Correction) => {
            own.notes.extend(
                other.steps.iter().map(|step| format!("The same goes for {}.", code_span(step))),
            );
        }
        (Relation::Part, _) if guest.sessions() * 2 < host.members.len().min(6) => {}
        (Relation::Part, _) => {
            own.notes.extend(other.phrases.first().map(|phrase| phrasing::instruction(phrase)))
        }
        // A workflow's runs are the work itself, not occasions on which the lesson was missing.
        (Relation::Same, Kind::Workflow) => {}
        (Relation::Same, Kind::Preference) if own.kind == Kind::Request => {}
        (Relation::Same, Kind::Request) if own.form == Form::Skill && other.form == Form::Skill => {
            own.phrases.splice(own.phrases.len().min(2).., other.phrases.iter().take(2).cloned());
            own.trigger =
                format!("When the user says {}.", phrasing::quoted_list(&own.phrases, "or"));
            host.members.extend(guest.members.iter().cloned());
        }
        (Relation::Same, _) => host.members.extend(guest.members.iter().cloned()),
    }
    if relation == Relation::Same && !other.contradictions.is_empty() {
        host.veto = host.veto.take().or_else(|| guest.veto.clone());
    }
    let new: Vec<_> =
        guest.lessons.iter().filter(|lesson| !host.lessons.contains(lesson)).cloned().collect();
    host.lessons.extend(new);
}

/// Joins a failure of the machine that several projects have seen into one global finding.
pub(super) fn across_projects(findings: Vec<Placed>) -> Vec<Placed> {
    let (of_machine, mut all): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|(.., finding)| finding.of_machine);
    let mut by_lesson = BTreeMap::<_, Vec<Placed>>::new();
    for placed in of_machine {
        by_lesson
            .entry((placed.2.lessons.first().cloned(), placed.2.pattern.title.clone()))
            .or_default()
            .push(placed);
    }
    for mut group in by_lesson.into_values() {
        group.sort_by_key(|(.., finding)| finding.members.iter().map(|member| member.at).min());
        let mut group = group.into_iter();
        let Some((root, context, mut first)) = group.next() else { continue };
        for (.., other) in group {
            let joined = Arc::make_mut(&mut first);
            joined.members.extend(other.members.iter().cloned());
            joined.pattern.scope = Scope::Global;
        }
        all.push((root, context, first));
    }
    all
}

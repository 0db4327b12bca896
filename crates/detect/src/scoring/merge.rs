//! One lesson, one candidate.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::{Form, Kind, Lesson, ProjectRoot, Scope};
use rustc_hash::FxHashMap;

use super::absorb::absorb;
use super::coverage;
use super::relation::{Relation, relation};
use crate::Context;
use crate::detectors::{Finding, Setting};

type Placed<'a> = (&'a ProjectRoot, &'a Context, Arc<Finding>);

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

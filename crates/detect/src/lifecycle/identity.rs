//! Recognises known patterns among those just detected, so that ids and decisions carry forward.

use std::collections::BTreeMap;

use patternd_model::{Detected, Lesson, Pattern, Scope, SightingId};
use rustc_hash::FxHashMap;

/// A pattern as it was when last detected.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub pattern: &'a Pattern,
    pub members: &'a [SightingId],
    pub lessons: &'a [Lesson],
    /// The user approved or rejected it. It then speaks for its variants, and is never merged away.
    pub is_decided: bool,
}

/// Who a detected pattern is. The numbers index the known patterns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub known: usize,
    pub merged: Vec<usize>,
}

#[derive(Default)]
struct Likeness {
    shared_members: usize,
    shares_lesson: bool,
}

/// An identity for each of `detected` that is not new. Only a decided one is given more than once.
///
/// Where several known patterns have merged, the first in `known` lives on, so list the decided
/// ones first and then the oldest.
pub fn identify(known: &[Known], detected: &[Detected]) -> Vec<Option<Identity>> {
    let mut identities: Vec<Option<Identity>> = vec![None; detected.len()];
    let matches = matches(known, detected);
    let claim = |known| Identity { known, merged: Vec::new() };
    let decided = || matches.iter().enumerate().filter(|(index, _)| known[*index].is_decided);
    for (index, matches) in decided() {
        if let Some(&closest) = matches.first() {
            identities[closest].get_or_insert(claim(index));
        }
    }
    for (index, matches) in decided() {
        for &other in matches.iter().skip(1) {
            if is_variant(&known[index], &detected[other]) {
                identities[other].get_or_insert(claim(index));
            }
        }
    }
    for (index, matches) in matches.iter().enumerate() {
        match matches.first().filter(|_| !known[index].is_decided).map(|&at| &mut identities[at]) {
            Some(Some(identity)) => identity.merged.push(index),
            Some(free) => *free = Some(claim(index)),
            None => {}
        }
    }
    identities
}

/// For each known pattern, the detected ones that may be it, closest first.
fn matches(known: &[Known], detected: &[Detected]) -> Vec<Vec<usize>> {
    let mut by_member = FxHashMap::<SightingId, Vec<usize>>::default();
    let mut by_lesson = FxHashMap::<&Lesson, Vec<usize>>::default();
    for (index, old) in known.iter().enumerate() {
        old.members.iter().for_each(|member| by_member.entry(*member).or_default().push(index));
        old.lessons.iter().for_each(|lesson| by_lesson.entry(lesson).or_default().push(index));
    }

    let mut matches = vec![Vec::new(); known.len()];
    for (position, new) in detected.iter().enumerate() {
        let mut alike = BTreeMap::<usize, Likeness>::new();
        for &index in new.members.iter().filter_map(|member| by_member.get(member)).flatten() {
            alike.entry(index).or_default().shared_members += 1;
        }
        for &index in new.lessons.iter().filter_map(|lesson| by_lesson.get(lesson)).flatten() {
            alike.entry(index).or_default().shares_lesson = true;
        }
        for (index, likeness) in alike {
            matches[index]
                .extend(closeness(&known[index], new, &likeness).map(|by| (by, position)));
        }
    }
    let closest_first = |mut found: Vec<(f64, usize)>| {
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, position)| position).collect()
    };
    matches.into_iter().map(closest_first).collect()
}

/// The members' Jaccard index, plus one for a shared lesson. `None` for different patterns.
fn closeness(old: &Known, new: &Detected, likeness: &Likeness) -> Option<f64> {
    let shared = likeness.shared_members;
    let (fewer, both) =
        (old.members.len().min(new.members.len()), old.members.len() + new.members.len());
    // Shared members show one project under two roots, as when a clone joins it.
    let same_lesson = likeness.shares_lesson && (shared > 0 || share_scope(old, new));
    let same_members = old.pattern.kind == new.pattern.kind && shared > 0 && shared * 2 >= fewer;
    let jaccard = shared as f64 / both.saturating_sub(shared).max(1) as f64;
    (same_lesson || same_members).then_some(jaccard + f64::from(u8::from(same_lesson)))
}

/// One call can be evidence for two lessons, so a few shared members do not make a variant.
fn is_variant(old: &Known, new: &Detected) -> bool {
    let shared = new.members.iter().filter(|member| old.members.contains(member));
    new.lessons.iter().any(|lesson| old.lessons.contains(lesson))
        || shared.count() * 2 > new.members.len()
}

fn share_scope(old: &Known, new: &Detected) -> bool {
    old.pattern.project == new.pattern.project
        || [old.pattern.scope, new.pattern.scope].contains(&Scope::Global)
}

#[cfg(test)]
mod tests {
    use patternd_model::{Kind, RecordId};

    use super::*;

    fn pattern(project: &str, lesson: &str, members: std::ops::Range<u64>) -> Detected {
        Detected {
            pattern: Pattern { project: project.into(), ..Pattern::default() },
            members: members.map(|record| SightingId(RecordId(record), 0)).collect(),
            evidence: Vec::new(),
            lessons: vec![Lesson(lesson.into())],
        }
    }

    fn identities(known: &[(Detected, bool)], detected: &[Detected]) -> Vec<Option<Identity>> {
        let known = known.iter().map(|(old, is_decided)| Known {
            pattern: &old.pattern,
            members: &old.members,
            lessons: &old.lessons,
            is_decided: *is_decided,
        });
        identify(&known.collect::<Vec<_>>(), detected)
    }

    fn continues(known: usize, merged: &[usize]) -> Option<Identity> {
        Some(Identity { known, merged: merged.to_vec() })
    }

    #[test]
    fn a_pattern_is_known_by_its_members_or_by_its_lesson() {
        let known = [(pattern("/a", "x", 0..4), false), (pattern("/a", "y", 10..14), false)];
        let detected = [pattern("/a", "y", 50..53), pattern("/a", "reworded", 2..9)];
        assert_eq!(identities(&known, &detected), [continues(1, &[]), continues(0, &[])]);
    }

    #[test]
    fn the_same_lesson_in_another_project_is_new() {
        let known = [(pattern("/a", "x", 0..4), true)];
        assert_eq!(identities(&known, &[pattern("/b", "x", 9..12)]), [None]);
    }

    #[test]
    fn another_kind_of_pattern_over_the_same_calls_is_new() {
        let mut other = pattern("/a", "y", 0..4);
        other.pattern.kind = Kind::Workflow;
        assert_eq!(identities(&[(pattern("/a", "x", 0..4), true)], &[other]), [None]);
    }

    #[test]
    fn a_merge_keeps_the_first_and_absorbs_only_the_undecided() {
        let known = [
            (pattern("/a", "x", 0..3), true),
            (pattern("/a", "y", 3..6), true),
            (pattern("/a", "z", 6..9), false),
        ];
        assert_eq!(identities(&known, &[pattern("/a", "x", 0..9)]), [continues(0, &[2])]);
    }

    #[test]
    fn a_decision_holds_for_both_halves_of_a_split() {
        let halves = [pattern("/a", "y", 0..3), pattern("/a", "z", 3..9)];
        let split = |is_decided| identities(&[(pattern("/a", "x", 0..9), is_decided)], &halves);
        assert_eq!(split(true), [continues(0, &[]), continues(0, &[])]);
        assert_eq!(split(false), [None, continues(0, &[])]);
    }
}

//! Instincts that have something in common.

use std::collections::BTreeMap;

use crate::ledger::Entry;

/// The groups of two or more that are linked, directly or not, by sharing one of their keys.
/// Each has its surest member first.
pub(super) fn groups<'a, K: Ord>(
    entries: &[&'a Entry],
    keys: impl Fn(&Entry) -> Vec<K>,
) -> Vec<Vec<&'a Entry>> {
    let mut leaders: Vec<usize> = (0..entries.len()).collect();
    let leader = |leaders: &mut Vec<usize>, mut index: usize| {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    };
    let mut first_with = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        for key in keys(entry) {
            let other = leader(&mut leaders, *first_with.entry(key).or_insert(index));
            let own = leader(&mut leaders, index);
            leaders[own] = other;
        }
    }
    let mut groups = BTreeMap::<usize, Vec<&Entry>>::new();
    for (index, entry) in entries.iter().enumerate() {
        groups.entry(leader(&mut leaders, index)).or_default().push(entry);
    }
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    for group in &mut groups {
        group.sort_by(|a, b| b.pattern.confidence.total_cmp(&a.pattern.confidence));
    }
    groups
}

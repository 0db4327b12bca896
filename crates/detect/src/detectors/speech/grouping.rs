//! Finds the clauses that say the same thing in different words.
//!
//! Clauses that share a key are a cluster. The strongest cluster claims its clauses first, and a
//! weaker one stands only on those that are left.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::SightingId;
use rustc_hash::FxHashMap;

use super::group::{Group, LEAST_FIT, sessions};
use super::key::Key;
use super::utterance::Utterance;
use crate::detectors::Clusters;
use crate::words::{Mood, Term, phrasing};

/// Only a clause this close to a weaker cluster follows it into a stronger one.
const CLOSE_FIT: f64 = 0.6;

/// The groups said in `least_sessions` or more, and single corrections as first strikes.
pub(super) fn groups(clauses: &Clusters<Key, Arc<Utterance>>, least_sessions: usize) -> Vec<Group> {
    let members_of = |key: &Key| {
        clauses.get(key).into_iter().flat_map(|sessions| sessions.values().flatten().cloned())
    };
    let mut clusters: Vec<_> = clauses
        .iter()
        .filter(|(key, sessions)| match key {
            Key::Mention(_) => false,
            Key::Choice { .. } => true,
            _ => sessions.len() >= least_sessions || sessions.values().any(|said| said.len() > 2),
        })
        .filter_map(|(key, _)| {
            let mut members: Vec<_> = members_of(key).collect();
            // A ban said once is backed by a complaint about the same thing, unless those are common.
            if let Key::Choice { term, negated: true } = *key {
                let complaints: Vec<_> = members_of(&Key::Mention(term))
                    .filter(|each| each.reading.mood == Mood::Complaint)
                    .collect();
                if sessions(&complaints) <= sessions(&members)
                    && members.iter().any(|each| each.bans_first(term))
                {
                    members.extend(complaints);
                }
            }
            Group::new(*key, members)
        })
        .map(|group| (group.strength(), group))
        .collect();
    clusters.sort_by(|(a, _), (b, _)| b.total_cmp(a));

    let mut groups = Vec::<Group>::new();
    let mut claims = FxHashMap::<SightingId, usize>::default();
    for (_, cluster) in clusters {
        // What was said about a folder may each belong to another lesson as well.
        if matches!(cluster.key, Key::Folder(_)) {
            groups.push(cluster);
            continue;
        }
        let (claimed, free): (Vec<_>, Vec<_>) =
            cluster.members.iter().cloned().partition(|each| claims.contains_key(&each.member.id));
        let owners = phrasing::by_frequency(claimed.iter().map(|each| claims[&each.member.id]));
        let shared = owners.first().map(|&owner| {
            (owner, claimed.iter().filter(|each| claims[&each.member.id] == owner).count())
        });
        let is_akin = |&(owner, shared): &(usize, usize)| {
            let (host, terms) = (&groups[owner], cluster.key.terms());
            let is_subject =
                |term: &Term| host.core.iter().any(|word| word.term == *term && word.is_telling());
            shared * 2 >= cluster.members.len()
                && (terms.iter().all(|term| host.has(*term))
                    || shared > 1 && terms.iter().any(is_subject))
        };
        let (index, taken) = match shared.filter(is_akin) {
            // Mostly the same clauses: another handle on the same lesson, with more wordings.
            Some((owner, _)) => {
                let host = &mut groups[owner];
                let close: Vec<_> = free
                    .into_iter()
                    .filter(|each| cluster.fit(each) >= CLOSE_FIT && host.fit(each) >= LEAST_FIT)
                    .collect();
                host.also.push(cluster.key);
                host.members.extend(close.iter().cloned());
                (owner, close)
            }
            None => {
                let Some(group) = Group::new(cluster.key, free) else { continue };
                let is_repeated = group.sessions() >= least_sessions || group.members.len() > 2;
                if !is_repeated && !group.is_correction() {
                    continue;
                }
                let members = group.members.clone();
                groups.push(group);
                (groups.len() - 1, members)
            }
        };
        claims.extend(taken.iter().map(|each| (each.member.id, index)));
    }
    for group in &mut groups {
        group.members.sort_by_key(|each| (each.member.at, each.member.id));
        let opposites =
            [group.key].into_iter().chain(group.also.iter().copied()).filter_map(Key::opposite);
        let opposed: BTreeMap<_, _> = opposites
            .flat_map(|key| members_of(&key))
            .map(|each| ((each.member.at, each.member.id), each))
            .collect();
        group.opposed = opposed
            .into_values()
            .filter(|each| {
                each.reading.mood == Mood::Order
                    && each.member.at > group.members[0].member.at
                    && group.fit(each) >= LEAST_FIT
                    && !each.is_among(&group.members)
            })
            .collect();
    }
    groups
}

impl Utterance {
    /// "Don't rename …", as opposed to a negation somewhere in a longer thought.
    fn bans_first(&self, term: Term) -> bool {
        self.reading.mood == Mood::Order
            && self.reading.words.first().is_some_and(|word| word.term == term)
    }
}

//! Brings the ledger in line with what has just been detected.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use patternd_detect::lifecycle::identity::{Identity, Known, identify};
use patternd_model::{Detected, PatternId, ProjectRoot, RecordId, SightingId};

use super::follow::Summary;
use super::{Basis, Entry, Ledger};

/// When, and under what rules, the patterns were detected.
pub(crate) struct Moment<'a> {
    pub now: Timestamp,
    pub evidence_start: Timestamp,
    pub allows_detection: &'a dyn Fn(&ProjectRoot) -> bool,
}

impl Ledger {
    pub fn reconcile(&mut self, detected: Vec<Detected>, moment: &Moment) {
        let (known, identities) = self.identify(&detected);
        let before: BTreeMap<_, _> =
            self.entries().map(|entry| (entry.id().clone(), Summary::of(entry))).collect();

        let mut new = Vec::new();
        let mut continued = BTreeMap::<&PatternId, Vec<Detected>>::new();
        for (detected, identity) in detected.into_iter().zip(identities) {
            let Some(Identity { known: keeper, merged }) = identity else {
                new.push(detected);
                continue;
            };
            merged.iter().for_each(|&other| self.merge(&known[other], &known[keeper], moment.now));
            continued.entry(&known[keeper]).or_default().push(detected);
        }

        let mut expired = Vec::new();
        for (id, entry) in &mut self.entries {
            match continued.remove(id) {
                Some(variants) => entry.follow(variants, moment.now),
                None if entry.has_expired(moment) => expired.push(id.clone()),
                None => entry.go_undetected(moment),
            }
            entry.apply_decision();
            if before.get(id) != Some(&Summary::of(entry)) {
                self.unsaved.insert(id.clone());
                self.unpublished.insert(id.clone());
            }
        }
        expired.iter().for_each(|id| drop(self.remove(id)));
        self.add(new, moment.now);
    }

    /// The id of the entry that each of `detected` is, if any.
    pub fn recognise(&self, detected: &[Detected]) -> Vec<Option<PatternId>> {
        let (known, identities) = self.identify(detected);
        identities.into_iter().map(|identity| Some(known[identity?.known].clone())).collect()
    }

    /// The ids in use, including former ones.
    pub fn ids(&self) -> BTreeSet<PatternId> {
        self.entries().flat_map(|entry| entry.aliases.iter().chain([entry.id()])).cloned().collect()
    }

    /// Two patterns can start from one sighting, as after a split. The later one gets another id.
    pub fn give_free_id(detected: &mut Detected, taken: &mut BTreeSet<PatternId>) {
        let pattern = &mut detected.pattern;
        while !taken.insert(pattern.id.clone()) {
            let stand_in = SightingId(RecordId::of(&[pattern.id.as_str()]), 0);
            pattern.id = PatternId::new(pattern.kind, &pattern.project, stand_in);
        }
    }

    fn identify(&self, detected: &[Detected]) -> (Vec<PatternId>, Vec<Option<Identity>>) {
        let mut entries: Vec<_> = self.entries().filter(|entry| entry.follows_evidence()).collect();
        entries.sort_by_key(|entry| {
            let age = (entry.created, entry.pattern.first_seen);
            (entry.approval().is_none(), entry.decision.is_none(), age)
        });
        let known = entries.iter().map(|entry| Known {
            pattern: &entry.pattern,
            members: &entry.members,
            lessons: &entry.lessons,
            is_decided: entry.decision.is_some(),
        });
        let identities = identify(&known.collect::<Vec<_>>(), detected);
        (entries.into_iter().map(|entry| entry.id().clone()).collect(), identities)
    }

    fn merge(&mut self, from: &PatternId, into: &PatternId, now: Timestamp) {
        if let Some((other, keeper)) = self.remove(from).zip(self.entries.get_mut(into)) {
            keeper.absorb(other, now);
        }
    }

    fn add(&mut self, new: Vec<Detected>, now: Timestamp) {
        let mut taken = self.ids();
        let mut no_patterns = Vec::new();
        self.no_patterns.clear();
        for mut detected in new {
            Self::give_free_id(&mut detected, &mut taken);
            if detected.pattern.below_threshold {
                no_patterns.push(detected);
            } else {
                let mut entry = Entry::new(detected, Basis::Detected, now);
                entry.note(format!("Created: {}.", entry.pattern.saved), now);
                self.put(entry);
            }
        }
        self.no_patterns = no_patterns;
    }
}

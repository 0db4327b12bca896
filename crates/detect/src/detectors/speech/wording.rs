//! Chooses which of a group's clauses speak for it.

use std::collections::BTreeSet;

use super::group::{Group, term_shares};
use super::key::Key;
use super::utterance::Utterance;
use crate::words::{Class, Mood, Word};

/// A term counts for a clause when more than this share of the sessions use it, else against.
const TYPICAL_SHARE: f64 = 0.3;
const IDEAL_BYTES: usize = 28;

impl Group {
    /// The members from most to least typical: whole orders first, then by what they share with the rest.
    pub fn typical(&self) -> Vec<&Utterance> {
        let shares = term_shares(&self.members);
        let typicality = |each: &Utterance| {
            let terms: BTreeSet<_> = each.reading.words.iter().map(|word| word.term).collect();
            let closeness: f64 = terms.iter().map(|term| shares[term].1 - TYPICAL_SHARE).sum();
            let negates = |words: &[Word]| words.iter().any(|word| word.negated);
            let directness = match (self.key, each.reading.mood) {
                (Key::Objection(term), _) if each.is_outright_about(term) => 3.0,
                (_, Mood::Order) if negates(&each.reading.words) == negates(&self.core) => 1.0,
                (_, Mood::Order) => 0.5,
                (_, Mood::Fragment) => 0.3,
                _ => 0.0,
            };
            closeness + directness - blemishes(&each.reading.wording)
        };
        let mut rated: Vec<_> =
            self.members.iter().map(|each| (typicality(each), &**each)).collect();
        rated.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        rated.into_iter().map(|(_, each)| each).collect()
    }

    /// Up to `limit` wordings that differ in more than their filler.
    pub fn wordings(&self, limit: usize) -> Vec<String> {
        // A wording with a word that nobody used twice belongs to one occasion.
        let shares = term_shares(&self.members);
        let is_repeated = |word: &Word| {
            word.class == Class::Light || shares[&word.term].1 * self.sessions() as f64 > 1.5
        };
        let is_general = |each: &Utterance| match self.is_loose() {
            true => {
                self.core.is_empty() || self.fit(each) >= 0.25 && each.reading.mood > Mood::Remark
            }
            false => {
                each.reading.mood != Mood::Complaint && each.reading.words.iter().all(is_repeated)
            }
        };
        let mut seen = BTreeSet::new();
        let distinct = self.typical().into_iter().filter(|each| {
            seen.insert(each.reading.words.iter().map(|word| word.term).collect::<Vec<_>>())
        });
        let brief = distinct.enumerate().filter(|(rank, each)| {
            *rank == 0 || each.reading.wording.len() <= 60 && is_general(each)
        });
        brief.take(limit).map(|(_, each)| each.reading.wording.clone()).collect()
    }
}

/// How much worse a wording would read as a title.
fn blemishes(wording: &str) -> f64 {
    let counts_things =
        wording.split(' ').any(|word| ["two", "three", "these", "those"].contains(&word));
    let is_particular = counts_things
        || wording.contains(|c: char| c.is_ascii_digit() || "<(\"/".contains(c))
        || wording.ends_with(" it") && wording.len() < 16;
    let hedges = [" if you ", " if possible", " maybe ", " probably "]
        .iter()
        .any(|hedge| wording.contains(hedge));
    let is_roundabout = wording.starts_with("get ") || wording.starts_with("have ");
    let weights = [(is_particular, 1.0), (hedges, 1.0), (is_roundabout, 0.2)];
    let flaws: f64 = weights.iter().filter(|(applies, _)| *applies).map(|(_, weight)| weight).sum();
    flaws + wording.len().abs_diff(IDEAL_BYTES) as f64 / 200.0
}

//! Weighs a sequence against what its steps' frequencies predict.
//!
//! The yardstick is the same sessions with each one's steps shuffled.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::matching::ROUTINE_GAP;
use super::{Corpus, Sequence, Symbol};

pub(crate) struct Chance {
    gap: usize,
    strand_lengths: Vec<usize>,
    /// How often each symbol occurs, by strand.
    counts: FxHashMap<Symbol, BTreeMap<usize, usize>>,
    /// Each symbol's number of sessions, highest first.
    spreads: Vec<usize>,
}

impl Chance {
    pub fn of_routines(corpus: &Corpus) -> Self {
        Self { gap: ROUTINE_GAP, ..Self::of_repeats(corpus) }
    }

    pub fn of_repeats(corpus: &Corpus) -> Self {
        let mut counts = FxHashMap::<Symbol, BTreeMap<usize, usize>>::default();
        for strand in 0..corpus.strands.len() {
            for item in corpus.items(strand) {
                *counts.entry(item.symbol).or_default().entry(strand).or_default() += 1;
            }
        }
        let mut spreads: Vec<_> = counts.values().map(BTreeMap::len).collect();
        spreads.sort_unstable_by(|a, b| b.cmp(a));
        let strand_lengths = corpus.strands.iter().map(|(_, strand)| strand.items.len()).collect();
        Self { gap: 0, strand_lengths, counts, spreads }
    }

    /// The number of sessions that `symbol` occurs in.
    pub fn spread(&self, symbol: Symbol) -> usize {
        self.counts.get(&symbol).map_or(0, BTreeMap::len)
    }

    /// −log₁₀ of the probability that shuffled sessions hold `sequence` as often.
    pub fn surprise(&self, sequence: &Sequence) -> f64 {
        let rarest =
            sequence.symbols.iter().filter_map(|it| self.counts.get(it)).min_by_key(|it| it.len());
        let strands = rarest.into_iter().flat_map(BTreeMap::keys);
        let odds = strands.map(|&strand| self.probability_in(strand, &sequence.symbols));
        let odds: Vec<f64> = odds.filter(|odds| *odds > 0.0).collect();
        let mean = odds.iter().sum::<f64>() / odds.len().max(1) as f64;
        -binomial_tail(odds.len(), sequence.sessions(), mean) / std::f64::consts::LN_10
    }

    /// log₁₀ of the number of sequences that had as good a chance to be found as this one.
    pub fn rivals(&self, sequence: &Sequence) -> f64 {
        let sessions = sequence.sessions();
        let as_common = self.spreads.partition_point(|&spread| spread >= sessions);
        let choices = (0..sequence.symbols.len()).map(|used| as_common.saturating_sub(used).max(1));
        choices.map(|choices| (choices as f64).log10()).sum()
    }

    /// The expected number of matches, which for a rare sequence is close to the probability of one.
    fn probability_in(&self, strand: usize, symbols: &[Symbol]) -> f64 {
        let (length, steps) = (self.strand_lengths[strand], symbols.len());
        let mut one_placement = 1.0;
        for (used, symbol) in symbols.iter().enumerate() {
            let count = self.counts.get(symbol).and_then(|counts| counts.get(&strand));
            let Some(&count) = count.filter(|_| length >= steps) else { return 0.0 };
            one_placement *= count as f64 / (length - used) as f64;
        }
        let anywhere: f64 =
            (0..steps).map(|used| (length - used) as f64 / (used + 1) as f64).product();
        let within_gaps =
            (length - steps + 1) as f64 * ((self.gap + 1) as f64).powi(steps as i32 - 1);
        (one_placement * anywhere.min(within_gaps)).min(1.0)
    }
}

/// The natural logarithm of the probability of `hits` or more in `trials`.
fn binomial_tail(trials: usize, hits: usize, odds: f64) -> f64 {
    if hits as f64 <= trials as f64 * odds || hits > trials {
        return 0.0;
    }
    let ways: f64 = (0..hits).map(|i| ((trials - i) as f64 / (i + 1) as f64).ln()).sum();
    let exactly = ways + hits as f64 * odds.ln() + (trials - hits) as f64 * (-odds).ln_1p();
    let (mut term, mut sum) = (1.0, 1.0);
    for hits in hits..trials {
        term *= (trials - hits) as f64 / (hits + 1) as f64 * odds / (1.0 - odds);
        sum += term;
    }
    exactly + f64::ln(sum)
}

/// Whether most steps of one are also steps of the other, so that both tell of one routine.
pub(crate) fn overlaps<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    let mostly_in = |a: &[T], b: &[T]| a.iter().filter(|it| b.contains(it)).count() * 2 > a.len();
    mostly_in(a, b) || mostly_in(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_that_of_coin_tosses() {
        assert!((binomial_tail(4, 3, 0.5).exp() - 5.0 / 16.0).abs() < 1e-12);
        assert!(binomial_tail(2000, 2000, 0.001).is_finite());
    }
}

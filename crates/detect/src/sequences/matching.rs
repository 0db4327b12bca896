//! Finds the sequences that recur, by growing each one step at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::{Corpus, Occurrence, Sequence, Symbol};

/// How many other steps may come between two of a routine's.
const ROUTINE_GAP: usize = 3;
/// A routine takes on a further step when this share of its sessions go on to it.
const FOLLOWED: f64 = 0.5;

/// Every unbroken sequence found in `sessions` or more, longest first and then most frequent.
/// One is left out when a longer one that holds it occurs in all the same sessions.
pub(super) fn repeats(
    corpus: &Corpus,
    lengths: RangeInclusive<usize>,
    sessions: usize,
) -> Vec<Sequence> {
    let (mut found, mut shorter) = (Vec::new(), single_steps(corpus, sessions));
    for length in 1..=*lengths.end() {
        let growing = shorter.iter().filter(|_| length < *lengths.end());
        let longer: Vec<_> = growing.flat_map(|it| extensions(corpus, it, 0, sessions)).collect();
        let covered: BTreeSet<_> = longer
            .iter()
            .flat_map(|it| {
                [&it.symbols[1..], &it.symbols[..length]].map(|part| (part, it.sessions()))
            })
            .collect();
        shorter.retain(|it| !covered.contains(&(&it.symbols[..], it.sessions())));
        found.extend(shorter.into_iter().filter(|_| lengths.contains(&length)));
        shorter = longer;
    }
    found.sort_by_cached_key(|it| std::cmp::Reverse((it.symbols.len(), it.sessions())));
    found
}

/// Sequences of distinct steps, with gaps, found in `sessions` or more.
///
/// Trying every choice of gaps would take exponential time. So each recurring pair only ever
/// takes on its commonest next step, for as long as half of its sessions follow.
pub(crate) fn routines(corpus: &Corpus, longest: usize, sessions: usize) -> Vec<Sequence> {
    let next_steps = |sequence: &Sequence, needed| {
        let mut all = extensions(corpus, sequence, ROUTINE_GAP, needed);
        all.retain(|it| it.symbols.last().is_some_and(|last| !sequence.symbols.contains(last)));
        all
    };
    let grow = |routine: &Sequence| {
        (routine.symbols.len() < longest).then_some(())?;
        let needed = sessions.max((routine.sessions() as f64 * FOLLOWED).ceil() as usize);
        // On a tie the nearest comes first: a further one can still follow it, but not the reverse.
        let mean_span = |it: &Sequence| {
            let spans = it.occurrences.iter().map(|at| at.last - at.first);
            spans.sum::<usize>() as f64 / it.occurrences.len() as f64
        };
        next_steps(routine, needed).into_iter().min_by(|a, b| {
            b.sessions().cmp(&a.sessions()).then(mean_span(a).total_cmp(&mean_span(b)))
        })
    };
    let pairs = single_steps(corpus, sessions).into_iter().flat_map(|it| next_steps(&it, sessions));
    pairs.flat_map(|pair| std::iter::successors(Some(pair), grow)).collect()
}

fn single_steps(corpus: &Corpus, sessions: usize) -> Vec<Sequence> {
    let all = (0..corpus.strands.len()).flat_map(|strand| {
        let items = corpus.items(strand).iter().enumerate();
        items.map(move |(at, item)| (item.symbol, Occurrence { strand, first: at, last: at }))
    });
    grouped(&[], all, sessions)
}

/// `sequence` with each step that follows it, after at most `gap` others, in `sessions` or more.
fn extensions(corpus: &Corpus, sequence: &Sequence, gap: usize, sessions: usize) -> Vec<Sequence> {
    let all = sequence.occurrences.iter().flat_map(|&at| {
        let following = corpus.items(at.strand).iter().enumerate().skip(at.last + 1).take(gap + 1);
        following.map(move |(last, item)| (item.symbol, Occurrence { last, ..at }))
    });
    grouped(&sequence.symbols, all, sessions)
}

fn grouped(
    prefix: &[Symbol],
    all: impl Iterator<Item = (Symbol, Occurrence)>,
    sessions: usize,
) -> Vec<Sequence> {
    let mut by_symbol = BTreeMap::<Symbol, Vec<Occurrence>>::new();
    for (symbol, at) in all {
        let occurrences = by_symbol.entry(symbol).or_default();
        // Of two that end on one item, the tighter is enough.
        let mut recent = occurrences.iter_mut().rev().take(ROUTINE_GAP + 1);
        match recent.find(|known| (known.strand, known.last) == (at.strand, at.last)) {
            Some(known) => known.first = known.first.max(at.first),
            None => occurrences.push(at),
        }
    }
    let frequent = by_symbol.into_iter().filter(|(_, occurrences)| occurrences.len() >= sessions);
    frequent
        .map(|(symbol, occurrences)| Sequence {
            symbols: [prefix, &[symbol]].concat(),
            occurrences,
        })
        .filter(|sequence| sequence.sessions() >= sessions)
        .collect()
}

//! Chooses the routines worth a pattern: those that chance does not explain, each told once.

use std::collections::BTreeSet;

use patternd_model::Settings;

use super::{SIGNIFICANT, USUAL};
use crate::sequences::{
    Chance, Corpus, Occurrence, Point, Sequence, dbscan, is_particular, routines,
};

/// Grouping compares every two routines, so only the most surprising take part.
const MAX_ROUTINES: usize = 400;

/// A routine, and other ways in which it was run.
pub(super) struct Group {
    pub routine: Sequence,
    pub variants: Vec<Sequence>,
}

pub(super) fn recurring(corpus: &Corpus, settings: &Settings) -> Vec<Group> {
    let ranked = ranked(corpus, settings);
    let point = |it: &Sequence| Point::new(it.symbols.clone(), it.sessions());
    let points: Vec<_> = ranked.iter().map(point).collect();
    let mut clusters = vec![None; ranked.len()];
    let min_samples = settings.min_samples as usize;
    for (label, members) in
        dbscan(&points, settings.similarity, settings.epsilon, min_samples).iter().enumerate()
    {
        members.iter().for_each(|&member| clusters[member] = Some(label));
    }

    let pairs: BTreeSet<_> =
        ranked.iter().map(|it| &it.symbols[..]).filter(|it| it.len() == 2).collect();
    let (mut groups, mut told) = (Vec::new(), BTreeSet::new());
    for (index, best) in ranked.iter().enumerate() {
        // The best is often the core of a longer routine, each link of which beats chance as well.
        let completes = |it: &&Sequence| {
            is_fragment(best, it)
                && it.sessions() * 2 >= best.sessions()
                && it.symbols.windows(2).all(|link| pairs.contains(link))
        };
        let is_new = |it: &&Sequence| {
            it.symbols.iter().filter(|step| told.contains(*step)).count() * 2 < it.symbols.len()
        };
        let whole = ranked.iter().rev().filter(completes).chain([best]).filter(is_new);
        let routine = whole.max_by_key(|it| it.symbols.len());
        let Some(routine) =
            routine.filter(|it| it.symbols.len() >= settings.min_sequence_length as usize)
        else {
            continue;
        };
        if clusters[index].is_some() {
            let cluster =
                ranked.iter().zip(&clusters).filter(|(_, label)| **label == clusters[index]);
            let variants = cluster.map(|(it, _)| it).filter(|it| !is_fragment(it, routine));
            told.extend(routine.symbols.iter().copied());
            groups.push(Group {
                routine: routine.clone(),
                variants: variants.take(3).cloned().collect(),
            });
        }
    }
    groups
}

/// The sequences that chance does not explain, the most surprising first.
fn ranked(corpus: &Corpus, settings: &Settings) -> Vec<Sequence> {
    let chance = Chance::new(corpus);
    let is_usual = |routine: &Sequence| {
        let rarest = routine.symbols.iter().map(|&symbol| chance.spread(symbol)).min();
        routine.sessions() as f64 >= USUAL * rarest.unwrap_or(0) as f64
    };
    let (longest, sessions) = (settings.max_sequence_length, settings.min_occurrences.max(2));
    let found = routines(corpus, longest as usize, sessions as usize).into_iter();
    let mut ranked: Vec<_> = found.filter(is_usual).map(|it| (chance.surprise(&it), it)).collect();
    ranked.retain(|(surprise, _)| *surprise >= SIGNIFICANT);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MAX_ROUTINES).map(|(_, routine)| routine).collect()
}

fn is_fragment(part: &Sequence, whole: &Sequence) -> bool {
    let mut steps = whole.symbols.iter();
    part.symbols.iter().all(|symbol| steps.any(|step| step == symbol))
}

/// One session has no repeats to go by, so its routine is the turn with most particular steps.
pub(super) fn best_turn(corpus: &Corpus, settings: &Settings) -> Option<Group> {
    let (_, strand) = corpus.strands.first()?;
    let mut first = 0;
    let turns = strand.items.chunk_by(|a, b| a.turn == b.turn).map(|turn| {
        let at = Occurrence { strand: 0, first, last: first + turn.len() - 1 };
        first += turn.len();
        let mut seen = BTreeSet::new();
        let steps = turn.iter().filter(|item| !item.failed && seen.insert(item.symbol));
        let steps: Vec<_> = steps.take(settings.max_sequence_length as usize).collect();
        let particular =
            steps.iter().filter(|item| is_particular(&corpus.call(at, item)[item.step]));
        let symbols = steps.iter().map(|item| item.symbol).collect();
        (particular.count(), Sequence { symbols, occurrences: vec![at] })
    });
    let long_enough =
        turns.filter(|(_, it)| it.symbols.len() >= settings.min_sequence_length as usize);
    let (_, routine) = long_enough.max_by_key(|(particular, _)| *particular)?;
    Some(Group { routine, variants: Vec::new() })
}

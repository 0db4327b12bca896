//! The runs that `discover` clusters, and what a cluster of them amounts to.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use patternd_model::{Detected, Level, SequenceCluster};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::discover::{id_of, names, sessions};
use super::{Corpus, Occurrence, Point, Query, Scorer, Sequence, Symbol, finding};
use crate::detectors::Finding;
use crate::scoring::{self, Threshold};
use crate::steps::safety::{Risk, risk};
use patternd_model::figures::rounded;

/// What repeats within a session add to a cluster's stability, at most.
const REPEAT_WEIGHT: f64 = 0.25;

/// The distinct runs, commonest first. A run is one turn's steps, cut at the longest length.
pub(super) fn runs(corpus: &Corpus, query: &Query) -> Vec<Sequence> {
    let settings = &query.context.settings;
    let mut by_symbols = FxHashMap::<Vec<Symbol>, Vec<Occurrence>>::default();
    for strand in 0..corpus.strands.len() {
        let turns = corpus.items(strand).chunk_by(|a, b| a.turn == b.turn);
        let mut first = 0;
        for run in turns.flat_map(|turn| turn.chunks(settings.max_sequence_length.max(1) as usize))
        {
            if run.len() >= settings.min_sequence_length as usize {
                let at = Occurrence { strand, first, last: first + run.len() - 1 };
                by_symbols.entry(run.iter().map(|it| it.symbol).collect()).or_default().push(at);
            }
            first += run.len();
        }
    }
    let mut runs: Vec<_> = by_symbols
        .into_iter()
        .map(|(symbols, occurrences)| Sequence { symbols, occurrences })
        .collect();
    runs.sort_by_cached_key(|run| (Reverse(run.sessions()), run.symbols.clone()));
    runs
}

pub(super) fn describe(
    corpus: &Corpus,
    members: &[(&Sequence, &Point)],
    query: &Query,
    scorer: &Scorer,
) -> Option<(SequenceCluster, Detected)> {
    let measure = query.context.settings.similarity;
    let total_distance = |from: &Point, weight: fn(&Sequence) -> usize| -> f64 {
        members.iter().map(|(run, to)| from.distance(to, measure) * weight(run) as f64).sum()
    };
    let remoteness = |it: &Point| (total_distance(it, Sequence::sessions) * 1e6).round() as u64;
    let (typical, centre) =
        members.par_iter().min_by_key(|(_, it)| (remoteness(it), it.symbols.len(), &it.symbols))?;

    let mut occurrences: Vec<_> =
        members.iter().flat_map(|(run, _)| run.occurrences.clone()).collect();
    occurrences.sort_by_key(|at| (at.strand, at.first));
    let by_session = occurrences.chunk_by(|a, b| a.strand == b.strand);
    let stability =
        by_session.map(|runs| 1.0 + REPEAT_WEIGHT * (1.0 - 1.0 / runs.len() as f64)).sum();
    let mean_distance =
        total_distance(centre, |run| run.occurrences.len()) / occurrences.len() as f64;
    let all = Sequence { symbols: typical.symbols.clone(), occurrences };
    let tool_sequence = names(corpus, typical);
    let cluster = SequenceCluster {
        id: id_of(&tool_sequence),
        project: corpus.project.root().clone(),
        tool_sequence,
        occurrences: all.occurrences.len() as u32,
        sessions: sessions(corpus, &all),
        similarity_score: rounded(1.0 - mean_distance),
        stability: rounded(stability),
        variant_of: None,
        draft_skill_path: None,
    };

    let skill = skill(corpus, &all, scorer);
    let root = corpus.project.root();
    Some((cluster, scoring::judge(&skill, root, query.context, query.now, Threshold::OneSession)))
}

/// The steps of the typical run that most of a cluster's sessions take.
fn skill(corpus: &Corpus, cluster: &Sequence, scorer: &Scorer) -> Finding {
    let wherever = |symbols: Vec<Symbol>| {
        let holds = |at: &Occurrence| corpus.spelled(&symbols, *at).len() == symbols.len();
        Sequence {
            occurrences: cluster.occurrences.iter().copied().filter(holds).collect(),
            symbols,
        }
    };
    let mut skill = match corpus.level {
        Level::Tools => finding(corpus, &wherever(cluster.symbols.clone()), scorer),
        Level::Steps => {
            let mut seen = BTreeSet::new();
            let distinct = cluster.symbols.iter().filter(|symbol| seen.insert(**symbol));
            let steps = distinct.map(|&symbol| wherever(vec![symbol]));
            let usual: Vec<_> = steps.filter(|it| it.sessions() * 2 > cluster.sessions()).collect();
            let mut skill =
                finding(corpus, &wherever(usual.iter().map(|it| it.symbols[0]).collect()), scorer);
            // Each step is worded from all its runs, whatever their order.
            skill.pattern.steps =
                usual.iter().flat_map(|it| finding(corpus, it, scorer).pattern.steps).collect();
            skill.pattern.files = corpus.files(cluster, cluster.sessions() / 2 + 1);
            skill
        }
    };
    // Left out rather than vetoed, so that the rest of the draft can still be used.
    skill.pattern.steps.retain(|step| risk(step) != Risk::Unsafe);
    skill
}

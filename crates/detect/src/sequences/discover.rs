//! One project's repeated sequences and their clusters, ungated.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use patternd_model::{Detected, Level, RepeatedSequence, SequenceCluster, SessionId, sha256_hex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::confidence::rounded;
use super::{Chance, Corpus, Occurrence, Point, Scorer, Sequence, Strand, Symbol};
use super::{dbscan, finding, matching};
use crate::scoring::{self, Threshold};
use crate::steps::safety::{Risk, risk};
use crate::{Context, Project};

/// Clustering compares every two distinct runs, so only this many of the commonest take part.
const MAX_POINTS: usize = 3000;
/// What repeats within a session add to a cluster's stability, at most.
const REPEAT_WEIGHT: f64 = 0.25;

pub struct Query<'a> {
    pub level: Level,
    /// Choose epsilon from the data, instead of taking it from the settings.
    pub tune: bool,
    pub context: &'a Context,
    pub now: Timestamp,
}

pub struct Discovery {
    /// Those with a step within the lookback.
    pub sessions: usize,
    pub epsilon: f64,
    /// Distinct runs that were too many to cluster.
    pub unclustered: usize,
    pub sequences: Vec<RepeatedSequence>,
    /// Each with the skill that it would make.
    pub clusters: Vec<(SequenceCluster, Detected)>,
}

pub fn discover(project: &Project, query: &Query) -> Discovery {
    let settings = &query.context.settings;
    let lookback = SignedDuration::from_hours(i64::from(settings.lookback_days) * 24);
    let period = query.now.checked_sub(lookback).unwrap_or(Timestamp::MIN)..=query.now;
    let strands = project.sessions().map(|session| {
        let mut strand = Strand::new(session, query.level);
        strand.items.retain(|item| period.contains(&session.sightings[item.sighting].at));
        let strand = strand.without(&query.context.surroundings.ignored_tools, session);
        (session, Cow::<Strand>::Owned(strand.into_owned()))
    });
    let strands = strands.filter(|(_, strand)| !strand.items.is_empty()).collect();
    let corpus = Corpus { project, level: query.level, strands };
    let scorer = Scorer::new(project, &query.context.surroundings, query.now);

    let mut runs = runs(&corpus, query);
    let unclustered = runs.len().saturating_sub(MAX_POINTS);
    runs.truncate(MAX_POINTS);
    let point = |run: &Sequence| Point::new(run.symbols.clone(), run.occurrences.len());
    let points: Vec<_> = runs.iter().map(point).collect();
    let (measure, min_samples) = (settings.similarity, settings.min_samples as usize);
    let tuned = query.tune.then(|| dbscan::tuned_epsilon(&points, measure, min_samples));
    let epsilon = tuned.flatten().unwrap_or(settings.epsilon);
    let describe = |members: Vec<usize>| {
        let members: Vec<_> = members.into_iter().map(|it| (&runs[it], &points[it])).collect();
        cluster(&corpus, &members, query, &scorer)
    };
    let mut clusters: Vec<_> =
        dbscan(&points, measure, epsilon, min_samples).into_iter().filter_map(describe).collect();
    clusters.sort_by(|(a, _), (b, _)| b.stability.total_cmp(&a.stability));
    mark_variants(
        clusters.iter_mut().map(|(it, _)| (&it.id, &it.tool_sequence, &mut it.variant_of)),
    );

    let sequences = sequences(&corpus, query, &scorer);
    Discovery { sessions: corpus.strands.len(), epsilon, unclustered, sequences, clusters }
}

fn sequences(corpus: &Corpus, query: &Query, scorer: &Scorer) -> Vec<RepeatedSequence> {
    let settings = &query.context.settings;
    let lengths = settings.min_sequence_length as usize..=settings.max_sequence_length as usize;
    let chance = Chance::new(corpus);
    let describe = |sequence: &Sequence| {
        let (confidence, confidence_parts) = scorer.score(corpus, sequence, sequence.symbols.len());
        let tool_sequence = names(corpus, sequence);
        RepeatedSequence {
            id: id_of(&tool_sequence),
            project: corpus.project.root().clone(),
            tool_sequence,
            occurrences: sequence.sessions() as u32,
            sessions: sessions(corpus, sequence),
            confidence,
            confidence_parts,
            surprise: rounded(chance.surprise(sequence)),
            variant_of: None,
        }
    };
    let repeats = matching::repeats(corpus, lengths, settings.min_occurrences as usize);
    let mut all: Vec<_> = repeats.par_iter().map(describe).collect();

    let mut by_surprise: Vec<_> = all.iter_mut().collect();
    by_surprise.sort_by(|a, b| b.surprise.total_cmp(&a.surprise));
    mark_variants(
        by_surprise.into_iter().map(|it| (&it.id, &it.tool_sequence, &mut it.variant_of)),
    );
    all
}

/// Points each entry that mostly shares its steps with an earlier one at that one's id.
fn mark_variants<'a>(
    entries: impl Iterator<Item = (&'a String, &'a Vec<String>, &'a mut Option<String>)>,
) {
    let mostly_in =
        |a: &[String], b: &[String]| a.iter().filter(|it| b.contains(it)).count() * 2 > a.len();
    let mut leaders = Vec::<(&String, &Vec<String>)>::new();
    for (id, steps, variant_of) in entries {
        match leaders.iter().find(|(_, own)| mostly_in(own, steps) || mostly_in(steps, own)) {
            Some((leader, _)) => *variant_of = Some((*leader).clone()),
            None => leaders.push((id, steps)),
        }
    }
}

/// The distinct runs, commonest first. A run is one turn's steps, cut at the longest length.
fn runs(corpus: &Corpus, query: &Query) -> Vec<Sequence> {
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

fn cluster(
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

    let mut skill = finding(corpus, &common_core(corpus, all), scorer);
    // Left out rather than vetoed, so that the rest of the draft can still be used.
    skill.pattern.steps.retain(|step| risk(step) != Risk::Unsafe);
    let root = corpus.project.root();
    Some((cluster, scoring::judge(&skill, root, query.context, query.now, Threshold::OneSession)))
}

/// The steps of a cluster's typical run that most of its sessions take, wherever they all occur.
fn common_core(corpus: &Corpus, mut cluster: Sequence) -> Sequence {
    let sessions = cluster.sessions();
    if corpus.level == Level::Steps {
        let mut seen = BTreeSet::new();
        cluster.symbols.retain(|&symbol| {
            let takes = |at: &Occurrence| !corpus.spelled(&[symbol], *at).is_empty();
            let by_session = cluster.occurrences.chunk_by(|a, b| a.strand == b.strand);
            seen.insert(symbol)
                && by_session.filter(|runs| runs.iter().any(takes)).count() * 2 > sessions
        });
    }
    cluster
        .occurrences
        .retain(|&at| corpus.spelled(&cluster.symbols, at).len() == cluster.symbols.len());
    cluster
}

fn names(corpus: &Corpus, sequence: &Sequence) -> Vec<String> {
    corpus.names(sequence).into_iter().map(String::from).collect()
}

fn sessions(corpus: &Corpus, sequence: &Sequence) -> Vec<SessionId> {
    sequence.once_a_session().map(|at| corpus.session(at).id.clone()).collect()
}

fn id_of(names: &[String]) -> String {
    sha256_hex(names.join("-").as_bytes())[..12].to_owned()
}

//! One project's repeated sequences and their clusters, ungated.

use std::borrow::Cow;

use jiff::{SignedDuration, Timestamp};
use patternd_model::{Detected, Level, RepeatedSequence, SequenceCluster, SessionId, sha256_hex};
use rayon::prelude::*;

use super::{Chance, Corpus, Point, Scorer, Sequence, Strand, clusters, dbscan, matching};
use crate::{Context, Project};
use patternd_model::figures::rounded;

/// Clustering compares every two distinct runs, so only this many of the commonest take part.
const MAX_POINTS: usize = 3000;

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

    let mut runs = clusters::runs(&corpus, query);
    let unclustered = runs.len().saturating_sub(MAX_POINTS);
    runs.truncate(MAX_POINTS);
    let point = |run: &Sequence| Point::new(run.symbols.clone(), run.occurrences.len());
    let points: Vec<_> = runs.iter().map(point).collect();
    let (measure, min_samples) = (settings.similarity, settings.min_samples as usize);
    let tuned = query.tune.then(|| dbscan::tuned_epsilon(&points, measure, min_samples));
    let epsilon = tuned.flatten().unwrap_or(settings.epsilon);
    let describe = |members: Vec<usize>| {
        let members: Vec<_> = members.into_iter().map(|it| (&runs[it], &points[it])).collect();
        clusters::describe(&corpus, &members, query, &scorer)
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

pub(super) fn names(corpus: &Corpus, sequence: &Sequence) -> Vec<String> {
    corpus.names(sequence).into_iter().map(String::from).collect()
}

pub(super) fn sessions(corpus: &Corpus, sequence: &Sequence) -> Vec<SessionId> {
    sequence.once_a_session().map(|at| corpus.session(at).id.clone()).collect()
}

pub(super) fn id_of(names: &[String]) -> String {
    sha256_hex(names.join("-").as_bytes())[..12].to_owned()
}

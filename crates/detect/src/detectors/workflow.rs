//! Steps that follow each other in session after session.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::text::count;
use patternd_model::{Level, SessionId, Settings};

use super::{Detector, Finding, Setting};
use crate::scoring::Threshold;
use crate::sequences::{
    Chance, Corpus, Occurrence, Point, Scorer, Sequence, Strand, dbscan, finding, is_particular,
    overlaps, routines,
};
use crate::{Checkouts, Context, Session};

/// As a power of ten: shuffled sessions would give such a routine less than once in twenty times.
const SIGNIFICANT: f64 = 1.3;
/// A routine is how its rarest step is usually run: in this share of that step's sessions.
const USUAL: f64 = 0.6;
/// Grouping compares every two routines, so only the most surprising take part.
const MAX_ROUTINES: usize = 200;

#[derive(Default)]
pub(super) struct Workflows {
    strands: BTreeMap<SessionId, Strand>,
    /// Each routine with its variants. Most events add no step, and so leave these as they are.
    groups: Option<(Context, Vec<Vec<Sequence>>)>,
}

impl Detector for Workflows {
    fn update(&mut self, session: &Session, _checkouts: &Checkouts) {
        let strand = Some(Strand::new(session, Level::Steps)).filter(|it| !it.items.is_empty());
        if self.strands.get(&session.id) != strand.as_ref() {
            self.groups = None;
            match strand {
                Some(strand) => self.strands.insert(session.id.clone(), strand),
                None => self.strands.remove(&session.id),
            };
        }
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        let Setting { project, context, .. } = setting;
        let ignored = &context.surroundings.ignored_tools;
        let strands = self.strands.iter().filter_map(|(id, strand)| {
            project.session(id).map(|session| (session, strand.without(ignored, session)))
        });
        let corpus = Corpus { project, level: Level::Steps, strands: strands.collect() };
        self.groups.take_if(|(valid_for, _)| valid_for != *context);
        let (_, groups) = self.groups.get_or_insert_with(|| {
            let groups = match setting.threshold {
                Threshold::Recurring => recurring(&corpus, &context.settings),
                Threshold::OneSession => best_turn(&corpus, &context.settings),
            };
            ((*context).clone(), groups)
        });

        let scorer = Scorer::new(project, &context.surroundings, setting.now);
        let describe = |group: &Vec<Sequence>| {
            let (routine, variants) = group.split_first()?;
            let mut finding = finding(&corpus, routine, &scorer);
            finding.pattern.merged.extend(variants.iter().take(3).filter_map(|variant| {
                let steps =
                    corpus.names(&variant.symbols, *variant.occurrences.first()?).join(" → ");
                Some(format!("the variant {steps}, in {}", count(variant.sessions(), "session")))
            }));
            Some(Arc::new(finding))
        };
        groups.iter().filter_map(describe).collect()
    }
}

/// The routines that chance does not explain, each followed by its variants. No two overlap.
fn recurring(corpus: &Corpus, settings: &Settings) -> Vec<Vec<Sequence>> {
    let lengths = settings.min_sequence_length as usize..=settings.max_sequence_length as usize;
    let chance = Chance::of_routines(corpus);
    let is_usual = |routine: &Sequence| {
        let rarest = routine.symbols.iter().map(|&symbol| chance.spread(symbol)).min();
        routine.sessions() as f64 >= USUAL * rarest.unwrap_or(0) as f64
    };
    let found = routines(corpus, lengths, settings.min_occurrences.max(2) as usize).into_iter();
    let mut ranked: Vec<_> = found.filter(is_usual).map(|it| (chance.surprise(&it), it)).collect();
    ranked.retain(|(surprise, routine)| surprise - chance.rivals(routine) >= SIGNIFICANT);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(MAX_ROUTINES);

    let points: Vec<_> =
        ranked.iter().map(|(_, it)| Point::new(it.symbols.clone(), it.sessions())).collect();
    let mut groups = Vec::<Vec<Sequence>>::new();
    // Members and clusters both come in the order of the points, so the best leads.
    for cluster in
        dbscan(&points, settings.similarity, settings.epsilon, settings.min_samples as usize)
    {
        let group: Vec<_> = cluster.into_iter().map(|index| ranked[index].1.clone()).collect();
        if !groups.iter().any(|kept| overlaps(&kept[0].symbols, &group[0].symbols)) {
            groups.push(group);
        }
    }
    groups
}

/// One session has no repeats to go by, so its routine is the turn with most particular steps.
fn best_turn(corpus: &Corpus, settings: &Settings) -> Vec<Vec<Sequence>> {
    let Some((_, strand)) = corpus.strands.first() else { return Vec::new() };
    let mut first = 0;
    let turns = strand.items.chunk_by(|a, b| a.turn == b.turn).map(|turn| {
        let at = Occurrence { strand: 0, first, last: first + turn.len() - 1 };
        first += turn.len();
        let (mut symbols, mut particular) = (Vec::new(), 0);
        for item in turn.iter().filter(|item| !item.failed) {
            if !symbols.contains(&item.symbol)
                && symbols.len() < settings.max_sequence_length as usize
            {
                symbols.push(item.symbol);
                particular +=
                    usize::from(corpus.call(at, item).get(item.step).is_some_and(is_particular));
            }
        }
        (particular, Sequence { symbols, occurrences: vec![at] })
    });
    let long_enough =
        turns.filter(|(_, it)| it.symbols.len() >= settings.min_sequence_length as usize);
    long_enough
        .max_by_key(|(particular, _)| *particular)
        .map(|(_, it)| vec![it])
        .into_iter()
        .collect()
}

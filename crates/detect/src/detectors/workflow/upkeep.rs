//! A step that follows the edits of certain files, such as a generator after its source.

use std::collections::{BTreeMap, BTreeSet};

use patternd_model::text::{code_span, count};
use patternd_model::{Form, Lesson, RunResult, SessionId, SightingBody, Step};

use super::{SIGNIFICANT, USUAL};
use crate::detectors::{Finding, mark};
use crate::sequences::{self, Corpus, Occurrence, Scorer, Sequence, Strand, Symbol};
use crate::words::phrasing;
use crate::{Checkouts, Session};

/// What one session edited, and which of the project's own steps came next.
#[derive(Default)]
pub(super) struct Upkeep {
    /// Each path, and each extension as `*.ext`.
    edited: BTreeSet<String>,
    /// For each step, the files edited since the prompt, with the step's item.
    followed: BTreeMap<Symbol, BTreeMap<String, usize>>,
}

impl Upkeep {
    /// `None` for a session with no edit and no step of the project's own.
    pub fn new(session: &Session, strand: &Strand, checkouts: &Checkouts) -> Option<Self> {
        let mut upkeep = Self::default();
        let (mut items, mut recent) = (strand.items.iter().enumerate().peekable(), BTreeMap::new());
        for (index, sighting) in session.sightings.iter().enumerate() {
            match &sighting.body {
                SightingBody::Edit(edit) if edit.result == RunResult::Succeeded => {
                    let paths = edit.paths.iter().map(|path| checkouts.relative(path));
                    for path in paths.filter(|path| !path.starts_with(['/', '~'])) {
                        let extension = path.rsplit_once('.').filter(|(_, end)| !end.contains('/'));
                        recent.extend(extension.map(|(_, end)| (format!("*.{end}"), index)));
                        recent.insert(path.into_owned(), index);
                    }
                }
                SightingBody::Run(run) => {
                    while let Some((number, item)) = items.next_if(|(_, it)| it.sighting == index) {
                        if is_upkeep(&run.steps[item.step]) {
                            let followed = upkeep.followed.entry(item.symbol).or_default();
                            for (files, _) in recent.iter().filter(|(_, at)| **at >= item.turn) {
                                followed.entry(files.clone()).or_insert(number);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        upkeep.edited = recent.into_keys().collect();
        (!upkeep.edited.is_empty() || !upkeep.followed.is_empty()).then_some(upkeep)
    }
}

/// A task such as `build:icons` is stock in a routine, but may well belong to certain files.
fn is_upkeep(step: &Step) -> bool {
    sequences::is_particular(step) || step.name.contains(" build:")
}

/// One finding for each step that mostly follows, and is mostly run for, the same files.
pub(super) fn findings(
    corpus: &Corpus,
    sessions: &BTreeMap<SessionId, Upkeep>,
    needed: usize,
    scorer: &Scorer,
) -> Vec<Finding> {
    let mut runs = BTreeMap::<Symbol, (usize, BTreeMap<&str, Vec<Occurrence>>)>::new();
    for (strand, (session, _)) in corpus.strands.iter().enumerate() {
        for (symbol, followed) in sessions.get(&session.id).into_iter().flat_map(|it| &it.followed)
        {
            let (spread, after) = runs.entry(*symbol).or_default();
            *spread += 1;
            for (files, &item) in followed {
                after.entry(files).or_default().push(Occurrence {
                    strand,
                    first: item,
                    last: item,
                });
            }
        }
    }
    let active = sessions.len();
    let best_cause = |(symbol, (spread, after)): (Symbol, (usize, BTreeMap<&str, Vec<_>>))| {
        let usual = |hits: usize, of: usize| hits as f64 >= USUAL * of as f64;
        let causes =
            after.into_iter().filter(|(_, hits)| hits.len() >= needed && usual(hits.len(), spread));
        let weighed = causes.filter_map(|(files, hits)| {
            let edits = sessions.values().filter(|session| session.edited.contains(files)).count();
            let surprise = sequences::association(active, (spread, edits), hits.len());
            // Twice the usual margin, since every file had its chance.
            (usual(hits.len(), edits) && surprise >= 2.0 * SIGNIFICANT)
                .then_some((surprise, files, hits, edits))
        });
        let (_, files, occurrences, edits) = weighed.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(describe(
            corpus,
            &Sequence { symbols: vec![symbol], occurrences },
            files,
            edits,
            scorer,
        ))
    };
    runs.into_iter().filter_map(best_cause).collect()
}

fn describe(
    corpus: &Corpus,
    step: &Sequence,
    files: &str,
    edits: usize,
    scorer: &Scorer,
) -> Finding {
    let mut finding = sequences::finding(corpus, step, scorer);
    let pattern = &mut finding.pattern;
    let what = if files.starts_with('*') {
        format!("a {} file", code_span(files))
    } else {
        code_span(files)
    };
    let name = corpus.names(step).concat();
    pattern.form = Form::Rule;
    pattern.title = format!("Run {} after changing {what}", code_span(&name));
    pattern.name = phrasing::name(&format!("{} after edits", pattern.name));
    pattern.trigger = format!("After changing {what}");
    pattern.action =
        format!("{}, run {}.", pattern.trigger, code_span(&pattern.steps.join(" && ")));
    // The edit is the first of two steps.
    (pattern.confidence, pattern.confidence_parts) = scorer.score(corpus, step, 2);
    let reason =
        format!("it followed that change in {} of {}", step.sessions(), count(edits, "session"));
    pattern.gate.specificity = mark(5, reason);
    finding.lessons = vec![Lesson(format!("upkeep:{name}"))];
    finding
}

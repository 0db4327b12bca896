//! One project's strands, and the places in them where a sequence occurs.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use patternd_model::{Level, RunResult, Sighting, SightingBody, Step};

use super::strand::{self, Item, Strand, Symbol};
use crate::{Project, Session};

pub(crate) struct Corpus<'a> {
    pub project: &'a Project,
    pub level: Level,
    pub strands: Vec<(&'a Session, Cow<'a, Strand>)>,
}

/// From the item of a sequence's first step to that of its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrence {
    pub strand: usize,
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sequence {
    pub symbols: Vec<Symbol>,
    /// In the order of the corpus.
    pub occurrences: Vec<Occurrence>,
}

impl Sequence {
    /// The occurrences that count: the first of each session.
    pub fn once_a_session(&self) -> impl Iterator<Item = Occurrence> {
        self.occurrences.chunk_by(|a, b| a.strand == b.strand).map(|same| same[0])
    }

    pub fn sessions(&self) -> usize {
        self.once_a_session().count()
    }
}

impl<'a> Corpus<'a> {
    pub fn items(&self, strand: usize) -> &[Item] {
        &self.strands[strand].1.items
    }

    pub fn session(&self, at: Occurrence) -> &'a Session {
        self.strands[at.strand].0
    }

    /// The items that spell `symbols` at `at`, less those in its gaps.
    pub fn spelled(&self, symbols: &[Symbol], at: Occurrence) -> Vec<&Item> {
        let mut items = self.items(at.strand)[at.first..=at.last].iter();
        symbols.iter().map_while(|symbol| items.find(|item| item.symbol == *symbol)).collect()
    }

    pub fn sighting(&self, at: Occurrence, item: &Item) -> &'a Sighting {
        &self.session(at).sightings[item.sighting]
    }

    /// The steps of the call that `item` belongs to.
    pub fn call(&self, at: Occurrence, item: &Item) -> &'a [Step] {
        match &self.sighting(at, item).body {
            SightingBody::Run(run) => &run.steps,
            _ => &[],
        }
    }

    /// The name of each step or tool.
    pub fn names(&self, sequence: &Sequence) -> Vec<&'a str> {
        let Some(&at) = sequence.occurrences.first() else { return Vec::new() };
        let name = |item: &Item| match self.level {
            Level::Steps => Some(self.call(at, item).get(item.step)?.name.as_str()),
            Level::Tools => Some(strand::tool(&self.sighting(at, item).body)?.0),
        };
        self.spelled(&sequence.symbols, at).into_iter().filter_map(name).collect()
    }

    /// The files changed from the start of the turn to the end of the occurrence.
    fn changed(&self, at: Occurrence) -> impl Iterator<Item = &'a str> + use<'a> {
        let items = self.items(at.strand);
        let turn = &self.session(at).sightings[items[at.first].turn..=items[at.last].sighting];
        let paths = turn.iter().flat_map(|sighting| match &sighting.body {
            SightingBody::Edit(edit) if edit.result != RunResult::Refused => &edit.paths[..],
            _ => &[],
        });
        paths.map(String::as_str)
    }

    /// The project's files that were changed along with `sequence` in `sessions` or more.
    pub fn files(&self, sequence: &Sequence, sessions: usize) -> Vec<String> {
        let mut spreads = BTreeMap::<Cow<str>, usize>::new();
        for at in sequence.once_a_session() {
            let distinct: BTreeSet<_> = self.changed(at).collect();
            for path in distinct.into_iter().map(|path| self.project.checkouts().relative(path)) {
                *spreads.entry(path).or_default() += 1;
            }
        }
        spreads.retain(|path, spread| *spread >= sessions && !path.starts_with(['/', '~']));
        let mut files: Vec<_> = spreads.into_iter().collect();
        files.sort_by_key(|(_, spread)| Reverse(*spread));
        files.into_iter().map(|(path, _)| path.into_owned()).collect()
    }
}

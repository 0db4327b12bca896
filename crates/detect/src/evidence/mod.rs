//! Every sighting of the evidence period, by project and session.

mod checkouts;
mod places;
mod project;
mod sight;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use jiff::Timestamp;
use patternd_model::{Place, ProjectRoot, RecordId, SessionId, Sighting};
use rustc_hash::FxHashSet;

pub use checkouts::Checkouts;
use places::Places;
pub use project::{Project, Session};
pub(crate) use sight::sightings_of;

type Changes = BTreeMap<ProjectRoot, BTreeSet<SessionId>>;

pub struct Evidence {
    places: Places,
    projects: BTreeMap<ProjectRoot, Project>,
    /// Not yet in a project. Filing waits, because a later place can change an earlier one's root.
    unfiled: Vec<Sighting>,
    records: FxHashSet<RecordId>,
    changes: Changes,
}

impl Evidence {
    pub(crate) fn new(home: &str) -> Self {
        Self {
            places: Places::new(home),
            projects: BTreeMap::new(),
            unfiled: Vec::new(),
            records: FxHashSet::default(),
            changes: Changes::new(),
        }
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values()
    }

    pub fn project(&self, root: &ProjectRoot) -> Option<&Project> {
        self.projects.get(root)
    }

    pub fn project_of(&self, place: &Place) -> ProjectRoot {
        self.places.root_of(place)
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.unfiled.is_empty() || !self.changes.is_empty()
    }

    /// The sessions that gained or lost a sighting since the last call.
    pub(crate) fn take_changes(&mut self) -> Changes {
        self.settle();
        mem::take(&mut self.changes)
    }

    /// Returns the records that were known at another time or in another session, and so moved.
    pub(crate) fn insert(&mut self, sightings: Vec<Sighting>) -> FxHashSet<RecordId> {
        let mut moved = FxHashSet::default();
        for sighting in sightings.iter().filter(|sighting| sighting.id.1 == 0) {
            if !self.records.insert(sighting.id.0) && !self.holds_in_place(sighting) {
                moved.insert(sighting.id.0);
            }
        }
        if !moved.is_empty() {
            self.retain(|sighting, _| !moved.contains(&sighting.id.0));
            self.records.extend(&moved);
        }
        self.unfiled.extend(sightings);
        moved
    }

    fn holds_in_place(&mut self, sighting: &Sighting) -> bool {
        self.settle();
        let project = self.projects.get(&self.places.root_of(&sighting.origin.place));
        project.is_some_and(|project| project.holds(sighting))
    }

    pub(crate) fn expire(&mut self, start: Timestamp) {
        self.settle();
        let is_due =
            |session: &Session| session.sightings.first().is_some_and(|first| first.at < start);
        if self.projects.values().flat_map(Project::sessions).any(is_due) {
            self.retain(|sighting, _| sighting.at >= start);
        }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&Sighting, &ProjectRoot) -> bool) {
        self.settle();
        for (root, project) in &mut self.projects {
            project.retain(|sighting| {
                let kept = keep(sighting, root);
                if !kept {
                    self.records.remove(&sighting.id.0);
                    self.changes
                        .entry(root.clone())
                        .or_default()
                        .insert(sighting.origin.session.clone());
                }
                kept
            });
        }
        self.projects.retain(|_, project| project.sessions().next().is_some());
        let remaining = self.projects.values().flat_map(Project::sessions);
        let places = remaining.flat_map(|session| places_of(&session.sightings)).collect();
        let affected = self.places.keep_only(&places);
        self.refile(affected);
    }

    /// Files what has arrived under its project.
    pub(crate) fn settle(&mut self) {
        if !self.unfiled.is_empty() {
            let affected = self.places.add(places_of(&self.unfiled));
            self.refile(affected);
        }
    }

    /// Files the unfiled sightings, and again those of projects whose folders have changed.
    fn refile(&mut self, affected: BTreeSet<ProjectRoot>) {
        let mut sightings = Vec::new();
        for project in affected.iter().filter_map(|root| self.projects.remove(root)) {
            let changed = self.changes.entry(project.root().clone()).or_default();
            changed.extend(project.sessions().map(|session| session.id.clone()));
            sightings.extend(project.into_sightings());
        }
        let mut arrivals = sightings.into_iter().chain(mem::take(&mut self.unfiled)).peekable();
        while let Some(origin) = arrivals.peek().map(|first| Arc::clone(&first.origin)) {
            let root = self.places.root_of(&origin.place);
            self.changes.entry(root.clone()).or_default().insert(origin.session.clone());
            let new_project = |root: &ProjectRoot| Project::new(root, self.places.checkouts(root));
            let run = std::iter::from_fn(|| arrivals.next_if(|next| next.origin == origin));
            self.projects.entry(root).or_insert_with_key(new_project).add(&origin.session, run);
        }
    }
}

fn places_of(sightings: &[Sighting]) -> impl Iterator<Item = &Place> {
    let runs = sightings.chunk_by(|a, b| Arc::ptr_eq(&a.origin, &b.origin));
    runs.map(|run| &run[0].origin.place)
}

//! One project's sessions, each a timeline of sightings.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::Timestamp;
use patternd_model::{ProjectRoot, SessionId, Sighting, SightingId};

use super::Checkouts;

pub struct Project {
    root: ProjectRoot,
    checkouts: Checkouts,
    sessions: BTreeMap<SessionId, Session>,
}

/// What one session did in one project.
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub id: SessionId,
    /// Oldest first.
    pub sightings: Vec<Sighting>,
}

impl Project {
    pub(super) fn new(root: &ProjectRoot, checkouts: Checkouts) -> Self {
        Self { root: root.clone(), checkouts, sessions: BTreeMap::new() }
    }

    pub fn root(&self) -> &ProjectRoot {
        &self.root
    }

    pub fn checkouts(&self) -> &Checkouts {
        &self.checkouts
    }

    /// In the order of their ids.
    pub fn sessions(&self) -> impl ExactSizeIterator<Item = &Session> {
        self.sessions.values()
    }

    pub fn session(&self, id: &SessionId) -> Option<&Session> {
        self.sessions.get(id)
    }

    pub(crate) fn session_or_empty(&self, id: &SessionId) -> Cow<'_, Session> {
        self.session(id).map_or_else(|| Cow::Owned(Session::empty(id)), Cow::Borrowed)
    }

    /// The project as if `id` were its only session.
    pub(crate) fn only(&self, id: &SessionId) -> Option<Self> {
        let sessions = BTreeMap::from([(id.clone(), self.session(id)?.clone())]);
        Some(Self { root: self.root.clone(), checkouts: self.checkouts.clone(), sessions })
    }

    /// Whether adding `sighting` would replace one.
    pub(super) fn holds(&self, sighting: &Sighting) -> bool {
        self.session(&sighting.origin.session).is_some_and(|session| session.find(sighting).is_ok())
    }

    pub(super) fn add(&mut self, id: &SessionId, sightings: impl Iterator<Item = Sighting>) {
        let session = self.sessions.entry(id.clone()).or_insert_with_key(Session::empty);
        let is_new = session.sightings.is_empty();
        for sighting in sightings {
            match session.find(&sighting) {
                Ok(index) => session.sightings[index] = sighting,
                Err(index) => session.sightings.insert(index, sighting),
            }
        }
        // Most sessions are read whole and never grow again.
        if is_new {
            session.sightings.shrink_to_fit();
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Sighting) -> bool) {
        self.sessions.retain(|_, session| {
            session.sightings.retain(&mut keep);
            !session.sightings.is_empty()
        });
    }

    pub(super) fn into_sightings(self) -> impl Iterator<Item = Sighting> {
        self.sessions.into_values().flat_map(|session| session.sightings)
    }
}

impl Session {
    fn empty(id: &SessionId) -> Self {
        Self { id: id.clone(), sightings: Vec::new() }
    }

    fn find(&self, sighting: &Sighting) -> Result<usize, usize> {
        self.sightings.binary_search_by_key(&position(sighting), position)
    }
}

fn position(sighting: &Sighting) -> (Timestamp, u64, SightingId) {
    (sighting.at, sighting.order, sighting.id)
}

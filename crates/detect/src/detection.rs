//! The one entry point: events in, patterns out.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use patternd_model::{
    Detected, Event, Origin, Place, ProjectRoot, RecordId, SessionId, Settings, Sighting,
    Surroundings,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Window;
use crate::detectors::{self, Detector, Finding, Setting};
use crate::evidence::{Evidence, Project, sightings_of};
use crate::scoring::{self, Threshold};
use crate::steps::StepCache;

/// What one project's own files change about detection.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Context {
    pub settings: Settings,
    pub surroundings: Surroundings,
}

/// The window, the evidence, and each project's clusters.
pub struct Detection {
    evidence_span: SignedDuration,
    window: Window,
    evidence: Evidence,
    steps: StepCache,
    clusters: BTreeMap<ProjectRoot, ProjectClusters>,
}

/// One project's detectors, and what they last found.
struct ProjectClusters {
    detectors: Vec<Box<dyn Detector>>,
    findings: Vec<Arc<Finding>>,
    /// The hour and context that `findings` hold for. `None` once the evidence has changed.
    valid_for: Option<(i64, Context)>,
}

impl Detection {
    /// `home` is the user's home folder, which is never a project's root.
    pub fn new(settings: &Settings, home: &str) -> Self {
        Self {
            evidence_span: evidence_span(settings),
            window: Window::new(settings.window_hours),
            evidence: Evidence::new(home),
            steps: StepCache::default(),
            clusters: BTreeMap::new(),
        }
    }

    pub fn configure(&mut self, settings: &Settings) {
        self.evidence_span = evidence_span(settings);
        self.window.resize(settings.window_hours);
    }

    /// Takes events in any order, and returns the sightings to store.
    /// A record that was seen before is replaced.
    pub fn observe(&mut self, events: Vec<Event>) -> Vec<Sighting> {
        let sightings = sightings_of(&events, &mut self.steps);
        self.restore(sightings.clone(), events);
        sightings
    }

    /// Takes back stored sightings and window events, in any order and any number of batches.
    pub fn restore(&mut self, sightings: Vec<Sighting>, window: Vec<Event>) {
        let moved = self.evidence.insert(sightings);
        if !moved.is_empty() {
            self.window.retain(|event| !moved.contains(&event.id));
        }
        window.into_iter().for_each(|event| self.window.insert(event));
    }

    pub fn remove(&mut self, records: &[RecordId]) {
        if records.is_empty() {
            return;
        }
        let records: FxHashSet<_> = records.iter().collect();
        self.window.retain(|event| !records.contains(&event.id));
        self.evidence.retain(|sighting, _| !records.contains(&sighting.id.0));
    }

    /// Drops everything for which `is_forgotten` holds.
    pub fn forget(&mut self, is_forgotten: impl Fn(&Origin, &ProjectRoot) -> bool) {
        self.evidence.settle();
        let evidence = &self.evidence;
        self.window.retain(|event| {
            !is_forgotten(&event.origin, &evidence.project_of(&event.origin.place))
        });
        self.evidence.retain(|sighting, project| !is_forgotten(&sighting.origin, project));
        self.steps = StepCache::default();
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.window.expire(now);
        self.evidence.expire(now.checked_sub(self.evidence_span).unwrap_or(Timestamp::MIN));
    }

    /// Expires only the window, which keeps memory flat while the final time is still unknown.
    pub fn expire_window(&mut self, now: Timestamp) {
        self.window.expire(now);
    }

    /// Whether the evidence has changed since [`Self::patterns`] last ran.
    pub fn has_changed(&self) -> bool {
        self.evidence.has_changed()
    }

    /// Every pattern and no-pattern result, candidates first and best first.
    pub fn patterns(
        &mut self,
        now: Timestamp,
        context: &dyn Fn(&ProjectRoot) -> Context,
    ) -> Vec<Detected> {
        self.update_clusters(now, context);
        let projects = self.clusters.iter().filter_map(|(root, clusters)| {
            Some((root, &clusters.valid_for.as_ref()?.1, &clusters.findings[..]))
        });
        scoring::queue(projects, now)
    }

    /// What one session teaches by itself, best first. Only the three marks gate these.
    pub fn learn(
        &mut self,
        session: &SessionId,
        now: Timestamp,
        context: &dyn Fn(&ProjectRoot) -> Context,
    ) -> Vec<Detected> {
        self.evidence.settle();
        let mut learned = Vec::new();
        for project in self.evidence.projects().filter_map(|project| project.only(session)) {
            let context = context(project.root());
            let mut clusters = ProjectClusters::new();
            clusters.update(&project, [session]);
            let threshold = Threshold::OneSession;
            let window_start = self.window.start_at(now);
            clusters.find(&Setting {
                project: &project,
                context: &context,
                now,
                window_start,
                threshold,
            });
            let judge = |finding: &Arc<Finding>| {
                scoring::judge(finding, project.root(), &context, now, threshold)
            };
            learned.extend(clusters.findings.iter().map(judge));
        }
        scoring::sort(&mut learned);
        learned
    }

    /// The project that `place` belongs to, as far as the evidence so far shows.
    pub fn project_of(&self, place: &Place) -> ProjectRoot {
        self.evidence.project_of(place)
    }

    /// One project's evidence, as the last call of [`Self::patterns`] saw it.
    pub fn project(&self, root: &ProjectRoot) -> Option<&Project> {
        self.evidence.project(root)
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn evidence(&mut self) -> &Evidence {
        self.evidence.settle();
        &self.evidence
    }

    /// Hands each changed session to its project's detectors, and asks only those for findings.
    fn update_clusters(&mut self, now: Timestamp, context: &dyn Fn(&ProjectRoot) -> Context) {
        let mut changes = self.evidence.take_changes();
        self.clusters.retain(|root, _| self.evidence.project(root).is_some());
        for project in self.evidence.projects() {
            self.clusters.entry(project.root().clone()).or_insert_with(ProjectClusters::new);
        }
        let (hour, window_start) = (now.as_second() / 3600, self.window.start_at(now));
        let projects = self.evidence.projects().zip(self.clusters.values_mut());
        let stale = projects.filter_map(|(project, clusters)| {
            let valid_for = (hour, context(project.root()));
            let changed = changes.remove(project.root()).unwrap_or_default();
            let is_stale = !changed.is_empty() || clusters.valid_for.as_ref() != Some(&valid_for);
            is_stale.then_some((project, clusters, changed, valid_for))
        });
        stale.collect::<Vec<_>>().into_par_iter().for_each(
            |(project, clusters, changed, valid_for)| {
                clusters.update(project, &changed);
                let (context, threshold) = (&valid_for.1, Threshold::Recurring);
                clusters.find(&Setting { project, context, now, window_start, threshold });
                clusters.valid_for = Some(valid_for);
            },
        );
    }
}

impl ProjectClusters {
    fn new() -> Self {
        Self { detectors: detectors::all(), findings: Vec::new(), valid_for: None }
    }

    fn update<'a>(&mut self, project: &Project, changed: impl IntoIterator<Item = &'a SessionId>) {
        let sessions: Vec<_> = changed.into_iter().map(|id| project.session_or_empty(id)).collect();
        self.detectors.par_iter_mut().for_each(|detector| {
            sessions.iter().for_each(|session| detector.update(session, project.checkouts()));
        });
    }

    fn find(&mut self, setting: &Setting) {
        let found = self.detectors.par_iter_mut().flat_map_iter(|each| each.findings(setting));
        self.findings = scoring::merge(found.collect(), setting);
    }
}

fn evidence_span(settings: &Settings) -> SignedDuration {
    SignedDuration::from_hours(i64::from(settings.evidence_days) * 24)
}

//! The daemon's state, and what it does between requests.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use patternd_model::{Folders, Settings};
use patternd_protocol::{Error, RELEASE};
use patternd_sources::{LOOK_INTERVAL, Roots, Tailer};
use patternd_store::Store;

use crate::failure::Result;
use crate::ledger::Ledger;
use crate::pipeline::Pipeline;
use crate::publishing::published_ids;
use crate::storage::{Stored, Tally, Unsaved};
use crate::switches::Switches;

/// Patterns are found again once the logs have been quiet this long,
const QUIET_SPELL: Duration = Duration::from_millis(300);
/// or this long after the first change, so that a busy agent cannot put it off.
const LONGEST_DELAY: Duration = Duration::from_millis(1200);
/// After a start, stored results answer `status` and `list` while the evidence waits this long on disk.
const FIRST_UPKEEP: SignedDuration = SignedDuration::from_secs(2);
pub(crate) const UPKEEP_INTERVAL: SignedDuration = SignedDuration::from_hours(1);
/// Unasked, finding patterns takes at most one part in this many of a core, however long the history.
const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(30);
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// Reads logs, keeps evidence and decisions, and answers requests, all on its caller's thread.
pub struct Engine {
    pub(crate) folders: Folders,
    pub(crate) store: Store,
    pub(crate) tailer: Tailer,
    pub(crate) pipeline: Pipeline,
    pub(crate) ledger: Ledger,
    pub(crate) switches: Switches,
    /// Of the latest copy of the decisions.
    pub(crate) revision: u64,
    pub(crate) tally: Tally,
    pub(crate) unsaved: Unsaved,
    pub(crate) freshness: Freshness,
    pub(crate) troubles: Troubles,
    next_upkeep: Timestamp,
    clock: Box<dyn Fn() -> Timestamp + Send>,
}

/// How far what is in memory lags behind.
#[derive(Default)]
pub(crate) struct Freshness {
    /// The stored evidence is in the pipeline.
    pub is_loaded: bool,
    /// The ledger has met the evidence since the start, and holds more than what was stored.
    pub has_evaluated: bool,
    /// Nothing stored belongs to an excluded project.
    pub honours_exclusions: bool,
    /// When the first and the latest change came that the ledger does not reflect yet.
    pub changes: Option<(Instant, Instant)>,
    rests_until: Option<Instant>,
}

/// What `status` warns of.
#[derive(Default)]
pub(crate) struct Troubles {
    pub settings: Option<String>,
    /// Reading is paused while this is set.
    pub storage: Option<String>,
    /// Files of decisions and drafts that could not be written.
    pub files: Vec<String>,
    pub retry_at: Option<Instant>,
}

impl Engine {
    /// `wake` is called, from any thread, when [`Self::work`] should run before it said it would.
    pub fn open(
        folders: Folders,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> std::result::Result<Self, Error> {
        let mut engine = Self::with_clock(folders, Timestamp::now)?;
        engine.tailer.watch(wake);
        Ok(engine)
    }

    /// An engine that is told the time, and learns of changes only by looking. For simulations.
    pub fn with_clock(
        folders: Folders,
        clock: impl Fn() -> Timestamp + Send + 'static,
    ) -> std::result::Result<Self, Error> {
        let Stored { store, entries, switches, revision, tally, cursors } = Stored::open(&folders)?;
        let mut engine = Self {
            store,
            tailer: Tailer::new(roots(&folders, &switches), cursors),
            pipeline: Pipeline::new(tally.settings.clone(), &folders),
            ledger: Ledger::new(entries),
            switches,
            revision,
            tally,
            unsaved: Unsaved::default(),
            freshness: Freshness::default(),
            troubles: Troubles::default(),
            next_upkeep: clock() + FIRST_UPKEEP,
            clock: Box::new(clock),
            folders,
        };
        engine.reload_settings();
        engine.resume();
        Ok(engine)
    }

    /// Does one bounded piece of work, and returns how long it can now sleep.
    pub fn work(&mut self) -> Duration {
        if let Err(failure) = self.step() {
            self.cope_with(&failure);
        }
        if self.is_reading() {
            return Duration::ZERO;
        }
        let evaluation = self.evaluation_due().filter(|_| self.troubles.storage.is_none());
        let wait = |due: Instant| due.saturating_duration_since(Instant::now());
        evaluation.map_or(LOOK_INTERVAL, wait).min(LOOK_INTERVAL)
    }

    pub(crate) fn now(&self) -> Timestamp {
        (self.clock)()
    }

    /// Picks up from what was stored: after a start, a recovery or a reset.
    pub(crate) fn resume(&mut self) {
        self.pipeline = Pipeline::new(self.pipeline.settings().clone(), &self.folders);
        self.pipeline.totals = self.tally.read;
        self.unsaved = Unsaved::at_start();
        self.freshness = Freshness::default();
        let is_evaluated = self.tally.evaluated_by.as_deref() == Some(RELEASE);
        if !is_evaluated || self.tally.settings != *self.pipeline.settings() {
            self.note_change();
        }
        self.ledger.unpublished.extend(published_ids(&self.folders));
        self.apply_roots();
        self.finish_chores();
    }

    pub(crate) fn apply_roots(&mut self) {
        self.tailer.set_roots(roots(&self.folders, &self.switches));
        self.tailer.pass_over_before(self.pipeline.evidence_start(self.now()));
    }

    /// Marks the ledger as behind.
    pub(crate) fn note_change(&mut self) {
        let now = Instant::now();
        self.freshness.changes =
            Some((self.freshness.changes.map_or(now, |(first, _)| first), now));
    }

    pub(crate) fn retry_later(&mut self) {
        self.troubles.retry_at = Some(Instant::now() + RETRY_INTERVAL);
    }

    /// Keeps the last good settings after an error.
    pub(crate) fn reload_settings(&mut self) {
        let loaded = Settings::load(&self.folders.settings_file());
        let problem = loaded.as_ref().err().map(ToString::to_string);
        if let Some(new) = problem.as_ref().filter(|_| problem != self.troubles.settings) {
            tracing::warn!("keeping the last good settings: {new}");
        }
        self.troubles.settings = problem;
        if let Some(settings) = loaded.ok().filter(|new| new != self.pipeline.settings()) {
            self.pipeline.configure(settings);
            self.tailer.pass_over_before(self.pipeline.evidence_start(self.now()));
            self.freshness.honours_exclusions = false;
            self.next_upkeep = self.next_upkeep.min(self.now() + FIRST_UPKEEP);
            self.note_change();
        }
    }

    fn step(&mut self) -> Result<()> {
        self.reload_settings();
        if self.troubles.retry_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.retry()?;
        }
        if self.troubles.storage.is_some() {
            return Ok(());
        }
        if !self.switches.is_disabled(None) {
            self.tailer.look();
        }
        let now = self.now();
        // The second case is a clock that has jumped back.
        let is_upkeep_due = now >= self.next_upkeep || now + UPKEEP_INTERVAL < self.next_upkeep;
        if self.is_reading() {
            self.read_batch()?;
        }
        if self.is_reading() {
            Ok(())
        } else if is_upkeep_due {
            self.next_upkeep = now + UPKEEP_INTERVAL;
            self.upkeep().map(drop)
        } else if self.evaluation_due().is_some_and(|due| due <= Instant::now()) {
            // The first time builds every cluster, and says nothing about the cost of the next.
            let (began, is_first) = (Instant::now(), !self.freshness.has_evaluated);
            self.evaluate()?;
            let rest = (began.elapsed() * REST_FACTOR).min(LONGEST_REST);
            self.freshness.rests_until = (!is_first).then_some(began + rest);
            Ok(())
        } else {
            Ok(())
        }
    }

    fn evaluation_due(&self) -> Option<Instant> {
        let (first, latest) = self.freshness.changes?;
        Some((latest + QUIET_SPELL).min(first + LONGEST_DELAY)).max(self.freshness.rests_until)
    }
}

fn roots(folders: &Folders, switches: &Switches) -> Roots {
    Roots::defaults(folders).and(switches.watched.iter().cloned())
}

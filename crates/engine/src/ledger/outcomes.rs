//! Keeps counting after approval, to tell whether each instinct helped.

use jiff::Timestamp;
use patternd_detect::lifecycle::outcome::{self, LaterSession, Trial, loaded_skills};
use patternd_detect::{Evidence, Project, Session};
use patternd_model::figures::rounded;
use patternd_model::{Form, Kind, Pattern, Place, Scope, SessionId};
use patternd_protocol::{Outcome, Verdict};
use rustc_hash::FxHashMap;

use super::{Entry, Ledger};

/// The skills that each session loaded, worked out once for all instincts.
type Loads<'a> = FxHashMap<*const Session, Vec<&'a str>>;

impl Ledger {
    pub fn judge_outcomes(&mut self, evidence: &Evidence, now: Timestamp) {
        let mut loads = Loads::default();
        for (id, entry) in &mut self.entries {
            let Some(approval) = entry.approval() else { continue };
            let earlier = &approval.outcome;
            let outcome = judge(entry, approval.since, earlier.before, evidence, &mut loads);
            if outcome.verdict != earlier.verdict {
                let verdict = outcome.verdict.as_str().replace('_', " ");
                entry.note(format!("Outcome: {verdict}. {}", outcome.reason), now);
                self.unsaved.insert(id.clone());
            }
            entry.approval_mut().into_iter().for_each(|each| each.outcome = outcome.clone());
        }
    }
}

/// Where the trial of an instinct approved `now` starts, and its outcome so far.
///
/// The earlier rate is fixed here, because the evidence for it will expire.
pub(crate) fn begin_trial(
    entry: &Entry,
    evidence: &Evidence,
    now: Timestamp,
) -> (Timestamp, Outcome) {
    // Every log has just been read, so whatever follows the newest event follows the approval.
    let sessions = evidence.projects().flat_map(Project::sessions);
    let since = sessions.map(ended).max().unwrap_or(now).min(now);
    let earlier = sessions_for(&entry.pattern, evidence);
    let earlier = earlier.filter(|session| ended(session) >= entry.pattern.first_seen).count();
    let before = entry.evidence.len() as f64 / earlier.max(1) as f64;
    (since, judge(entry, since, rounded(before), evidence, &mut Loads::default()))
}

fn judge<'a>(
    entry: &Entry,
    since: Timestamp,
    before: f64,
    evidence: &'a Evidence,
    loads: &mut Loads<'a>,
) -> Outcome {
    let pattern = &entry.pattern;
    let mut sightings = FxHashMap::<&SessionId, u32>::default();
    for excerpt in entry.evidence.iter().filter(|excerpt| excerpt.at > since) {
        *sightings.entry(&excerpt.session).or_default() += 1;
    }
    // An agent loads its instructions as a session starts, so one under way does not count.
    let is_later = |session: &&Session| session.sightings.first().is_some_and(|s| s.at > since);
    let describe = |session: &'a Session| LaterSession {
        ended: ended(session),
        sightings: sightings.remove(&session.id).unwrap_or(0),
        loads: match pattern.form {
            Form::Rule => 0,
            Form::Skill => {
                let loaded = loads.entry(session).or_insert_with(|| loaded_skills(session));
                loaded.iter().filter(|name| **name == pattern.name).count() as u32
            }
        },
    };
    let mut sessions: Vec<_> =
        sessions_for(pattern, evidence).filter(is_later).map(describe).collect();
    sessions.sort_by_key(|session| session.ended);

    let trial = Trial { kind: pattern.kind, form: pattern.form, since, before, sessions };
    let (verdict, reason) = trial.judge();
    Outcome {
        verdict: match verdict {
            outcome::Verdict::Working => Verdict::Working,
            outcome::Verdict::Ignored => Verdict::Ignored,
            outcome::Verdict::Unused => Verdict::Unused,
            outcome::Verdict::TooEarly => Verdict::TooEarly,
        },
        before,
        after: rounded(trial.after()),
        sessions_after: trial.sessions.len() as u32,
        loads: trial.loads(),
        reason,
    }
}

/// The sessions in which the instinct applies.
fn sessions_for<'a>(
    pattern: &Pattern,
    evidence: &'a Evidence,
) -> impl Iterator<Item = &'a Session> {
    // Its project may since have joined a clone, under that one's root.
    let root =
        evidence.project_of(&Place { folder: pattern.project.to_string(), ..Place::default() });
    let applies =
        move |project: &&Project| pattern.scope == Scope::Global || *project.root() == root;
    // Nobody can ask for or correct anything in a subagent's or a headless run.
    let needs_human = matches!(pattern.kind, Kind::Request | Kind::Correction | Kind::Preference);
    let counts = move |session: &&Session| {
        !needs_human || session.sightings.iter().any(|each| !each.origin.unattended)
    };
    evidence.projects().filter(applies).flat_map(Project::sessions).filter(counts)
}

fn ended(session: &Session) -> Timestamp {
    session.sightings.last().map(|last| last.at).unwrap_or_default()
}

//! What the human keeps saying. One grouping of clauses feeds both `request` and `correction`.

mod correction;
mod follow_up;
mod group;
mod grouping;
mod key;
mod request;
mod subjects;
mod turns;
mod utterance;
mod wording;

use std::sync::Arc;

use patternd_model::Kind;

use group::Group;
use key::Key;
use utterance::Utterance;

use super::{Clusters, Detector, Finding, Setting};
use crate::scoring::Threshold;
use crate::words::Mood;
use crate::{Checkouts, Session};
use follow_up::FollowUp;
use turns::Turns;

#[derive(Default)]
pub(super) struct Speech {
    clauses: Clusters<Key, Arc<Utterance>>,
    turns: Turns,
    /// Kept until a clause comes or goes, which is rare beside calls.
    groups: Option<Groups>,
}

/// What follows from the clauses alone.
struct Groups {
    /// Each with its finding, where no call can change that.
    phrases: Vec<(Group, Option<Arc<Finding>>)>,
    sore_points: Vec<Group>,
}

impl Detector for Speech {
    fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let utterances = utterance::all_in(session, checkouts);
        let keyed =
            utterances.iter().flat_map(|each| key::keys(each).map(|key| (key, Arc::clone(each))));
        if self.clauses.replace(&session.id, keyed) {
            self.groups = None;
        }
        self.turns.update(session, utterances);
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        let (clauses, turns) = (&self.clauses, &self.turns);
        let describe = |group: &Group| {
            let mut finding = match group.is_correction() {
                true => correction::describe(group, follow_up::failing_check(group, turns)),
                false => request::describe(
                    group,
                    &FollowUp::of(group, turns, setting.project.checkouts()),
                ),
            };
            group.add_evidence(&mut finding);
            Arc::new(finding)
        };
        let groups = self.groups.get_or_insert_with(|| {
            let least_sessions = if setting.threshold == Threshold::OneSession { 1 } else { 2 };
            let phrases = grouping::groups(clauses, least_sessions).into_iter().map(|group| {
                let settled =
                    (group.is_correction() && !group.reports_failure()).then(|| describe(&group));
                (group, settled)
            });
            Groups { phrases: phrases.collect(), sore_points: subjects::sore_points(clauses) }
        });
        let phrases = groups.phrases.iter().filter_map(|(group, settled)| {
            let finding = settled.clone().unwrap_or_else(|| describe(group));
            // Fragments that lead to nothing are scraps of pasted output.
            let is_scrap = group.share(|each| each.reading.mood == Mood::Fragment) == 1.0
                && !finding.is_promising();
            (!is_scrap).then_some(finding)
        });
        let mut findings: Vec<_> = phrases.collect();

        // A single word counts only where no phrase has done better.
        let strong = findings.iter().filter(|finding| {
            finding.is_promising()
                && (finding.sessions() > 2 || finding.pattern.kind == Kind::Correction)
        });
        let mut taken =
            strong.flat_map(|finding| &finding.members).map(|member| member.id.0).collect();
        for found in [&subjects::cued_steps(clauses, turns), &groups.sore_points] {
            findings.extend(subjects::without_repeats(found, &mut taken).into_iter().map(describe));
        }
        findings
    }
}

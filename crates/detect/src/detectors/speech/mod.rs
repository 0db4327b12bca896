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

use std::sync::Arc;

use patternd_model::Kind;

use group::Group;
use key::Key;
use utterance::Utterance;

use super::{Clusters, Detector, Finding, Setting};
use crate::scoring::Threshold;
use crate::{Checkouts, Session};
use follow_up::FollowUp;
use turns::Turns;

#[derive(Default)]
pub(super) struct Speech {
    clauses: Clusters<Key, Arc<Utterance>>,
    turns: Turns,
    /// Kept until a clause comes or goes, which is rare beside calls.
    groups: Option<Vec<Group>>,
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
        let least_sessions = if setting.threshold == Threshold::OneSession { 1 } else { 2 };
        let groups =
            self.groups.get_or_insert_with(|| grouping::groups(&self.clauses, least_sessions));
        let describe = |group: &Group| {
            let follow_up = FollowUp::of(group, &self.turns, setting.project.checkouts());
            let mut finding = match group.is_correction() {
                true => correction::describe(group, &follow_up),
                false => request::describe(group, &follow_up),
            };
            group.add_evidence(&mut finding);
            Arc::new(finding)
        };
        let mut findings: Vec<_> = groups.iter().map(describe).collect();

        // A single word counts only where no phrase has done better.
        let settled = findings.iter().filter(|finding| {
            finding.is_promising()
                && (finding.sessions() > 2 || finding.pattern.kind == Kind::Correction)
        });
        let mut taken =
            settled.flat_map(|finding| &finding.members).map(|member| member.id.0).collect();
        let (clauses, turns) = (&self.clauses, &self.turns);
        for found in [subjects::cued_steps(clauses, turns), subjects::sore_points(clauses)] {
            findings.extend(subjects::without_repeats(found, &mut taken).iter().map(describe));
        }
        findings
    }
}

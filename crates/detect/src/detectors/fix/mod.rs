//! The same failure in two sessions, and the remedy that worked each time.

mod advice;
mod cause;
mod indentation;
mod quote;
mod recovery;
mod strike;
mod verdict;

use std::sync::Arc;

use indentation::Indentation;
use strike::{Key, Strike};

use super::{Clusters, Detector, Finding, Setting};
use crate::scoring::Threshold;
use crate::{Checkouts, Session};

#[derive(Default)]
pub(super) struct Fixes {
    strikes: Clusters<Key, Arc<Strike>>,
    indentation: Indentation,
}

impl Detector for Fixes {
    fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let strikes = strike::all_in(session, checkouts);
        let keyed =
            strikes.iter().flat_map(|strike| strike.keys().map(|key| (key, Arc::clone(strike))));
        self.strikes.replace(&session.id, keyed);
        self.indentation.update(session, checkouts);
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        let mut findings = self.strikes.findings(|key, sessions| {
            let strikes: Vec<_> = sessions.values().flatten().map(|strike| &**strike).collect();
            let verdict = verdict::of(&strikes);
            let is_repeat = !matches!(key, Key::Signature(_))
                && (sessions.len() < 2
                    || !matches!(verdict, verdict::Verdict::Remedied(..))
                    || strikes.iter().all(|each| each.signature == strikes[0].signature));
            let finding = (!is_repeat)
                .then(|| advice::describe(&strikes, &verdict, setting.project.checkouts()));
            finding.into_iter().collect()
        });
        if setting.threshold == Threshold::Recurring {
            findings.extend(self.indentation.finding().map(Arc::new));
        }
        findings
    }
}

//! Steps that follow each other, or follow certain edits, in session after session.

mod routines;
mod upkeep;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::text::count;
use patternd_model::{Level, SessionId};

use self::routines::Group;
use self::upkeep::Upkeep;
use super::{Detector, Finding, Setting};
use crate::scoring::Threshold;
use crate::sequences::{self, Corpus, Scorer, Strand};
use crate::{Checkouts, Context, Session};

/// As a power of ten: chance would give such a finding less than once in twenty times.
const SIGNIFICANT: f64 = 1.3;
/// A workflow is how its rarest step is usually run: in this share of that step's sessions.
const USUAL: f64 = 0.6;

#[derive(Default)]
pub(super) struct Workflows {
    strands: BTreeMap<SessionId, Strand>,
    upkeep: BTreeMap<SessionId, Upkeep>,
    /// Most events add no step, and so leave these as they are.
    groups: Option<(Context, Vec<Group>)>,
}

impl Detector for Workflows {
    fn update(&mut self, session: &Session, checkouts: &Checkouts) {
        let (id, strand) = (&session.id, Strand::new(session, Level::Steps));
        self.upkeep.remove(id);
        self.upkeep.extend(Upkeep::new(session, &strand, checkouts).map(|it| (id.clone(), it)));
        if self.strands.remove(id).unwrap_or_default() != strand {
            self.groups = None;
        }
        if !strand.items.is_empty() {
            self.strands.insert(id.clone(), strand);
        }
    }

    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>> {
        let Setting { project, context, .. } = *setting;
        let ignored = &context.surroundings.ignored_tools;
        let whole = || self.strands.iter().filter_map(|(id, it)| Some((project.session(id)?, it)));
        let strands = whole().map(|(session, it)| (session, it.without(ignored, session)));
        let corpus = Corpus { project, level: Level::Steps, strands: strands.collect() };
        self.groups.take_if(|(valid_for, _)| valid_for != context);
        let (_, groups) = self.groups.get_or_insert_with(|| {
            let groups = match setting.threshold {
                Threshold::Recurring => routines::recurring(&corpus, &context.settings),
                Threshold::OneSession => {
                    Vec::from_iter(routines::best_turn(&corpus, &context.settings))
                }
            };
            (context.clone(), groups)
        });
        let scorer = Scorer::new(project, &context.surroundings, setting.now);
        let mut findings: Vec<_> = groups.iter().map(|it| describe(&corpus, it, &scorer)).collect();

        // Upkeep refers to the items of whole strands.
        let strands = whole().map(|(session, it)| (session, Cow::Borrowed(it))).collect();
        let needed = context.settings.min_occurrences.max(2) as usize;
        let mut upkeep =
            upkeep::findings(&Corpus { strands, ..corpus }, &self.upkeep, needed, &scorer);
        let is_told = |step: &String| {
            ignored.iter().any(|name| step.starts_with(name))
                || findings.iter().any(|it| it.is_promising() && it.pattern.steps.contains(step))
        };
        upkeep.retain(|finding| !finding.pattern.steps.last().is_some_and(is_told));
        findings.extend(upkeep);
        findings.into_iter().map(Arc::new).collect()
    }
}

fn describe(corpus: &Corpus, group: &Group, scorer: &Scorer) -> Finding {
    let mut finding = sequences::finding(corpus, &group.routine, scorer);
    finding.pattern.merged.extend(group.variants.iter().map(|variant| {
        let (steps, sessions) = (corpus.names(variant).join(" → "), variant.sessions());
        format!("the variant {steps}, in {}", count(sessions, "session"))
    }));
    finding
}

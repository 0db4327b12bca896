//! Merging, gating and ranking: a pure function of the findings and the time.

mod absorb;
mod confidence;
mod coverage;
pub mod domain;
mod gate;
mod merge;
mod relation;

use std::sync::Arc;

use jiff::Timestamp;
use patternd_model::{Detected, ProjectRoot, Review};

pub(crate) use gate::{PASS_MARK, Threshold, judge};
pub(crate) use merge::merge;

use crate::Context;
use crate::detectors::Finding;

/// Judges every project's findings, after joining those that share a cause in the machine.
pub(crate) fn queue<'a>(
    projects: impl Iterator<Item = (&'a ProjectRoot, &'a Context, &'a [Arc<Finding>])>,
    now: Timestamp,
) -> Vec<Detected> {
    let findings = projects.flat_map(|(root, context, findings)| {
        findings.iter().map(move |finding| (root, context, Arc::clone(finding)))
    });
    let joined = merge::across_projects(findings.collect()).into_iter();
    let mut queue: Vec<_> = joined
        .map(|(root, context, finding)| judge(&finding, root, context, now, Threshold::Recurring))
        .collect();
    sort(&mut queue);
    queue
}

pub(crate) fn sort(queue: &mut [Detected]) {
    queue.sort_by(|Detected { pattern: a, .. }, Detected { pattern: b, .. }| {
        let tier = |pattern: &patternd_model::Pattern| {
            (pattern.review != Review::Pending, pattern.below_threshold)
        };
        tier(a).cmp(&tier(b)).then(b.rank.total_cmp(&a.rank)).then_with(|| a.id.cmp(&b.id))
    });
}

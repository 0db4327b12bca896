//! One lesson, one candidate.

use std::sync::Arc;

use patternd_model::ProjectRoot;

use crate::Context;
use crate::detectors::{Finding, Setting};

type Placed<'a> = (&'a ProjectRoot, &'a Context, Arc<Finding>);

pub(crate) fn merge(findings: Vec<Arc<Finding>>, _setting: &Setting) -> Vec<Arc<Finding>> {
    findings
}

pub(super) fn across_projects(findings: Vec<Placed>) -> Vec<Placed> {
    findings
}

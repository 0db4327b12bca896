//! One file for each kind of pattern. To add a kind, implement [`Detector`] and list it in [`all`].

mod clusters;
mod coedit;
mod contrast;
mod finding;
mod fix;
mod preference;
mod signature;
mod speech;
mod workflow;

use std::sync::Arc;

use jiff::Timestamp;

pub(crate) use clusters::{BySession, Clusters};
pub(crate) use finding::{Finding, Member, mark};

use crate::scoring::Threshold;
use crate::{Checkouts, Context, Project, Session};

/// Finds one kind of pattern in one project.
pub(crate) trait Detector: Send {
    /// Replaces all that it knew of `session`, which is empty once it has expired.
    fn update(&mut self, session: &Session, checkouts: &Checkouts);

    /// The same sessions must give the same findings, whatever updates led to them.
    fn findings(&mut self, setting: &Setting) -> Vec<Arc<Finding>>;
}

/// What a detector may read besides its own clusters.
pub(crate) struct Setting<'a> {
    pub project: &'a Project,
    pub context: &'a Context,
    pub now: Timestamp,
    pub window_start: Timestamp,
    pub threshold: Threshold,
}

pub(crate) fn all() -> Vec<Box<dyn Detector>> {
    vec![
        Box::<speech::Speech>::default(),
        Box::<fix::Fixes>::default(),
        Box::<preference::Preferences>::default(),
        Box::<coedit::Coedits>::default(),
        Box::<workflow::Workflows>::default(),
        Box::<signature::Signatures>::default(),
    ]
}

//! Steps that follow each other in session after session.

use std::sync::Arc;

use super::{Detector, Finding, Setting};
use crate::{Checkouts, Session};

#[derive(Default)]
pub(super) struct Workflows;

impl Detector for Workflows {
    fn update(&mut self, _session: &Session, _checkouts: &Checkouts) {}

    fn findings(&mut self, _setting: &Setting) -> Vec<Arc<Finding>> {
        Vec::new()
    }
}

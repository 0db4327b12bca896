//! The `evolution` requests.

use patternd_protocol::{Answer, evolution::Request};

use crate::Engine;
use crate::failure::Result;

impl Engine {
    pub(super) fn answer_evolution(&mut self, _request: Request) -> Result<Answer> {
        Err(crate::failure::Failure::refused("this release does not know that command"))
    }
}

impl Engine {
    /// Runs whenever the ledger has been brought up to date.
    pub(crate) fn notice_promotions(&mut self) -> Result<()> {
        Ok(())
    }
}

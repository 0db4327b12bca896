//! The `sharing` requests.

use patternd_protocol::{Answer, sharing::Request};

use crate::Engine;
use crate::failure::Result;

impl Engine {
    pub(super) fn answer_sharing(&mut self, _request: Request) -> Result<Answer> {
        Err(crate::failure::Failure::refused("this release does not know that command"))
    }
}

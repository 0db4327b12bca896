//! The `discovery` requests.

use patternd_protocol::{Answer, discovery::Request};

use crate::Engine;
use crate::failure::Result;

impl Engine {
    pub(super) fn answer_discovery(&mut self, _request: Request) -> Result<Answer> {
        Err(crate::failure::Failure::refused("this release does not know that command"))
    }
}

pub(super) fn answer_once(
    _folders: &patternd_model::Folders,
    _request: Request,
) -> patternd_protocol::Response {
    Err(patternd_protocol::Error::failed("this release does not know that command"))
}

//! Runs the pipeline and answers requests.
//!
//! The `pipeline` turns what the tailer reads into patterns. The `ledger` follows those over time
//! and holds the user's decisions, `storage` keeps both, and `requests` answers from them.
//!
//! This API is internal to patternd and may change in any release.

mod engine;
mod evaluation;
mod failure;
mod ledger;
mod notices;
mod pipeline;
mod publishing;
mod reading;
mod requests;
mod storage;
mod switches;

pub use engine::Engine;
pub use notices::Notice;
pub use patternd_protocol::Error;
pub use patternd_sources::redact;
pub use requests::answer_once;

//! Finds, tails, reads and redacts agent logs.
//!
//! `find` says which files are logs, `tail` keeps up with them and cuts them into records,
//! `formats` holds one reader for each agent, `transcript` turns what a reader saw into events,
//! and `redact` cleans them on the way out.
//!
//! This API is internal to patternd and may change in any release.

mod failure;
mod find;
mod formats;
mod json;
mod redact;
mod tail;
mod transcript;

pub use find::Roots;
pub use redact::{apply_privacy, redact};
pub use tail::{Batch, Counts, Cursor, LOOK_INTERVAL, LogId, Source, Tailer, Warning};
pub use transcript::place_of;

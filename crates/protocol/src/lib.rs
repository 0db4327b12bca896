//! The requests and answers on the local socket: one JSON line each way.
//!
//! This API is internal to patternd and may change in any release. The JSON is a promise.

mod answers;
mod client;
mod groups;
mod request;
mod response;
pub mod wire;

pub use answers::*;
pub use client::*;
pub use groups::*;
pub use request::*;
pub use response::*;

/// Rises only when an older peer would misread a message. Added fields and commands keep it.
pub const PROTOCOL_VERSION: u32 = 1;

/// The release that this program belongs to.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

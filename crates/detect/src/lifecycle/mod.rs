//! What happens to a pattern over time: its id, and the outcome of approving it.

pub mod identity;
pub mod outcome;

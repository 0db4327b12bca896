//! What happens to a pattern over time: its id, and the outcome of approving it.

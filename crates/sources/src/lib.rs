//! Finds, tails, reads and redacts agent logs.
//!
//! This API is internal to patternd and may change in any release.

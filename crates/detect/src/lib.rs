//! Turns events into patterns, without I/O.
//!
//! This API is internal to patternd and may change in any release.

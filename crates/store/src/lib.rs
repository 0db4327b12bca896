//! Keeps offsets, evidence and decisions in SQLite.
//!
//! This API is internal to patternd and may change in any release.

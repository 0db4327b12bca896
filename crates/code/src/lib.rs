//! Reads a project's code structure and design patterns.
//!
//! This API is internal to patternd and may change in any release.

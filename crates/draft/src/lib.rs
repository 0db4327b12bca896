//! Renders, lints and installs skills and rules.
//!
//! This API is internal to patternd and may change in any release.

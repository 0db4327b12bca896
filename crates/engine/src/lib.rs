//! Runs the pipeline and answers requests.
//!
//! This API is internal to patternd and may change in any release.

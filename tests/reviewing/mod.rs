//! Decisions, and how they last.

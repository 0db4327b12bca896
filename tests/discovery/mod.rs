//! Repeated sequences, and the analysis of sessions and code.

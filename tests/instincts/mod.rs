//! Outcomes, learning on demand and erasing.

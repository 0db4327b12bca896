//! Repeated sequences of steps, and clusters of their variants.

//! What installed skills and instruction files already say.

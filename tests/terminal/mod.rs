//! What patternctl shows and asks.

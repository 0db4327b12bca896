//! The database through crashes, damage and upgrades.

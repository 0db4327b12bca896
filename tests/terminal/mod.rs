//! What patternctl shows and asks.

mod config;
mod conventions;
mod doctor;
mod keys;
mod listings;
mod review;
mod screen;

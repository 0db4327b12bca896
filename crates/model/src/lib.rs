//! The shared vocabulary and settings: events, sightings, patterns and their ids.
//!
//! This API is internal to patternd and may change in any release.

mod event;
mod folders;
mod id;
mod pattern;
mod settings;
mod sighting;
mod surroundings;
pub mod text;

pub use event::*;
pub use folders::*;
pub use id::*;
pub use pattern::*;
pub use settings::*;
pub use sighting::*;
pub use surroundings::*;

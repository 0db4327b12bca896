//! Turns events into patterns, without I/O.
//!
//! An event enters the [`Window`] and leaves sightings in the [`Evidence`]. Each of the
//! `detectors` clusters those into findings, and `scoring` merges, gates and ranks them.
//!
//! This API is internal to patternd and may change in any release.

pub mod analysis;
mod detection;
mod detectors;
mod evidence;
pub mod lifecycle;
mod scoring;
pub mod sequences;
pub mod steps;
mod window;
mod words;

pub use detection::{Context, Detection};
pub use evidence::{Checkouts, Evidence, Project, Session};
pub use scoring::domain::domain_of;
pub use window::Window;

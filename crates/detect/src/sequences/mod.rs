//! Sequences of steps that recur: shared by `discover` and the `workflow` detector.
//!
//! A session becomes a `strand` of symbols. `matching` finds what repeats in a `corpus` of those,
//! `chance` ranks it, `dbscan` groups its variants, and `confidence` scores it.

mod chance;
mod clusters;
mod confidence;
mod corpus;
mod dbscan;
mod discover;
mod distance;
mod matching;
mod particular;
mod proposal;
mod strand;

pub(crate) use chance::{Chance, association};
pub(crate) use confidence::Scorer;
pub(crate) use corpus::{Corpus, Occurrence, Sequence};
pub(crate) use dbscan::{Point, dbscan};
pub use discover::{Discovery, Query, discover};
pub(crate) use matching::routines;
pub(crate) use particular::is_particular;
pub(crate) use proposal::finding;
pub(crate) use strand::{Strand, Symbol};

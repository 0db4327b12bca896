//! The human's words: cut into clauses, reduced to terms, and written back as sentences.

pub(crate) mod clauses;
pub(crate) mod phrasing;

use frostem::{Algorithm, Stemmer};

/// The English stem of a lower-case word. Other languages pass nearly unchanged.
pub(crate) fn stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

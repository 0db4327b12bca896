//! The human's words: cut into clauses, reduced to terms, and written back as sentences.

pub(crate) mod clauses;
mod lexicon;
pub(crate) mod phrasing;
mod reading;
mod terms;

pub(crate) use lexicon::Class;
pub(crate) use reading::{Mood, Reading};
pub(crate) use terms::{Term, Word, stem, words_of};

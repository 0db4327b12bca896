//! The human's words: cut into clauses, reduced to terms, and written back as sentences.

pub(crate) mod clauses;
mod lead_in;
mod lexicon;
mod mood;
pub(crate) mod phrasing;
mod reading;
mod terms;

pub(crate) use lexicon::Class;
pub(crate) use mood::Mood;
pub(crate) use reading::Reading;
pub(crate) use terms::{Term, Word, stem, words_in_command, words_of};

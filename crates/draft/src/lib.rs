//! From a pattern to a file that an agent loads: render, make inert, lint, install, undo.
//!
//! This API is internal to patternd and may change in any release.

mod draft;
pub mod exchange;
mod inert;
mod install;
mod journal;
mod lint;
mod name;
mod refusal;
mod render;
mod surroundings;
#[cfg(test)]
mod testing;

pub use draft::{Draft, Extension, diff};
pub use install::{Installation, Undone};
pub use journal::JournalProject;
pub use lint::{Problem, lint};
pub use name::skill_name;
pub use refusal::Refusal;
pub use surroundings::{COMMAND_MARK, surroundings};

/// A regular expression that is compiled on first use.
macro_rules! static_regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid literal"));
        &*REGEX
    }};
}
pub(crate) use static_regex;

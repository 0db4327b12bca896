//! Evolving, promoting and refining instincts.

use std::path::PathBuf;

use patternd_model::{Form, Pattern, PatternId, Review};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Request {
    /// [`Proposed`]: a skill for each group of related instincts.
    Evolve { project: Option<PathBuf> },
    /// [`Proposed`]: what holds in two projects, or the one instinct named, as global.
    Promote { id: Option<String> },
    /// [`Refinable`]. The client runs the command, and sends the result as an `edit`.
    Refine { id: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposed {
    pub candidates: Vec<Pattern>,
}

/// What may be handed to the user's `refine_command`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Refinable {
    pub id: PatternId,
    pub review: Review,
    /// `skill` only for a whole `SKILL.md`.
    pub form: Form,
    pub draft: String,
    /// The latest excerpts.
    pub evidence: Vec<String>,
}

//! What `discover` reports.
//!
//! Sent to scripts: add fields freely, but never rename or drop one.

use serde::{Deserialize, Serialize};

use crate::{ConfidencePart, ProjectRoot, SessionId};

crate::named_enum! {
    /// What a sequence is made of.
    #[derive(Default)]
    Level {
        /// Commands and MCP tools, such as `git push`.
        #[default]
        Steps = "steps",
        /// Kinds of call, such as `Read` and `Bash`.
        Tools = "tools",
    }
}

/// An unbroken sequence that recurs across sessions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepeatedSequence {
    pub id: String,
    pub project: ProjectRoot,
    pub tool_sequence: Vec<String>,
    /// Counted once a session.
    pub occurrences: u32,
    pub sessions: Vec<SessionId>,
    pub confidence: f64,
    pub confidence_parts: Vec<ConfidencePart>,
    /// −log₁₀ of how many such sequences chance alone would give.
    pub surprise: f64,
    /// The more surprising sequence that this one mostly overlaps.
    pub variant_of: Option<String>,
}

/// Runs of steps that resemble each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SequenceCluster {
    pub id: String,
    pub project: ProjectRoot,
    /// The run that is nearest to all the others.
    pub tool_sequence: Vec<String>,
    /// Every run counts, also several in one session.
    pub occurrences: u32,
    pub sessions: Vec<SessionId>,
    /// Coherence: the runs' mean similarity to `tool_sequence`.
    pub similarity_score: f64,
    /// The sessions, plus a little for repeats within each.
    pub stability: f64,
    /// The more stable cluster whose typical run this one mostly overlaps.
    pub variant_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft_skill_path: Option<String>,
}

//! Export and import. Parent sync is an export that the client copies.

use std::path::PathBuf;

use patternd_model::{Domain, Pattern, ProjectRoot};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Request {
    /// [`Exported`].
    Export {
        /// Any folder inside the project.
        project: Option<PathBuf>,
        domain: Option<Domain>,
        min_confidence: Option<f64>,
        /// Leaves out what still waits for a decision.
        #[serde(default)]
        approved: bool,
    },
    /// [`Imported`]. The daemon reads the file, which may be larger than a request.
    Import {
        file: PathBuf,
        /// Takes every instinct that is not global.
        project: Option<PathBuf>,
        /// Its repository takes the instincts of projects that are unknown here.
        folder: Option<PathBuf>,
        #[serde(default)]
        dry_run: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exported {
    pub exported: usize,
    /// Instincts left out because their project is `local-only`.
    pub withheld: usize,
    /// The root of the project that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<ProjectRoot>,
    /// The instinct file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Where the client wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Imported {
    /// New, or replacing a pending import of lower confidence.
    pub candidates: Vec<Pattern>,
    /// Instincts that were here already.
    pub unchanged: usize,
    /// Instincts that another one in the file covers.
    pub repeated: usize,
    /// Instincts left out because their project is `local-only`.
    pub withheld: usize,
    /// Instincts left out because of the `exclude` setting.
    pub excluded: usize,
}

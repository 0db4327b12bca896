//! One reader for each format. A new agent is a new file here and a line in [`ALL`].

mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod ecc;
mod events;
mod gemini;
mod gsd;
mod homunculus;
mod journal;
mod pi;

use std::path::{Path, PathBuf};

use patternd_model::Folders;

use crate::json::Json;
use crate::transcript::Transcript;

/// Tried in this order on a log's records, until one is recognised.
pub const ALL: &[Format] = &[
    events::FORMAT,
    journal::FORMAT,
    codex::FORMAT,
    copilot::FORMAT,
    gemini::FORMAT,
    pi::FORMAT,
    claude_code::FORMAT,
    cursor::FORMAT,
    ecc::FORMAT,
    homunculus::FORMAT,
    gsd::FORMAT,
];

pub struct Format {
    /// Stored in cursors, and the agent's name unless the reader sets another.
    pub name: &'static str,
    pub habitat: Habitat,
    pub recognises: fn(Json) -> bool,
    /// Reads one record. It must not touch the transcript if the record is malformed.
    pub read: fn(&[u8], &mut Transcript) -> Verdict,
}

/// Where logs of a format are found.
pub enum Habitat {
    /// An agent's own transcripts, in these folders.
    Agent(fn(&Folders) -> Vec<PathBuf>),
    /// Written by a hook or another tool, into this folder of a project. These are read after the
    /// transcripts, which may tell of the same session.
    Project(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// Understood, even if it held nothing of interest.
    Read,
    /// Valid, but of a kind that the reader does not know.
    Unknown,
    Malformed,
}

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|format| format.name == name)
    }

    pub fn of(record: Json) -> Option<&'static Self> {
        ALL.iter().find(|format| (format.recognises)(record))
    }

    pub fn is_transcript(&self) -> bool {
        matches!(self.habitat, Habitat::Agent(_))
    }
}

/// The project whose `folder` holds `log`, else the log's own folder.
fn project_around(log: &Path, folder: &str) -> String {
    let mut around = log.ancestors().skip(1);
    let holder = around.find(|above| above.ends_with(folder));
    let project = holder.and_then(|holder| holder.ancestors().nth(folder.split('/').count()));
    project.or(log.parent()).unwrap_or(log).to_string_lossy().into_owned()
}

/// The whole number that follows the last `label` in `text`.
fn number_after(text: &str, label: &str) -> Option<i64> {
    let (_, rest) = text.rsplit_once(label)?;
    rest.trim_start().split(|c: char| !c.is_ascii_digit() && c != '-').next()?.parse().ok()
}

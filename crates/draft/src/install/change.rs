//! One file's part in an installation. Doing and undoing it can both be repeated.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use patternd_model::files::{read_bytes, write_atomically};
use patternd_model::{PatternId, sha256_hex};
use serde::{Deserialize, Serialize};

use super::block;
use crate::Refusal;
use crate::refusal::Cannot;

const SIZE_LIMIT: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    pub path: PathBuf,
    pub part: Part,
    pub text: String,
    /// Our earlier text, which this may overwrite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// Stands for texts that we wrote and no longer store, because they quote what was forgotten.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    forgotten_sha256: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Part {
    Skill,
    Provenance,
    Block {
        separator: String,
        /// The file was there and empty, so it stays when it is empty again.
        was_empty: bool,
    },
}

/// What is on disk where a change goes.
#[derive(PartialEq)]
pub(super) enum Standing {
    Absent,
    Current,
    Earlier,
    Foreign,
}

impl Change {
    pub fn file(path: PathBuf, part: Part, text: String) -> Self {
        Self { path, part, text, replaces: None, forgotten_sha256: Vec::new() }
    }

    pub fn block(path: PathBuf, text: String) -> Result<Self, Refusal> {
        let file = read(&path)?;
        let separator = block::separator(file.as_deref().unwrap_or_default());
        let was_empty = file.is_some_and(|file| file.is_empty());
        Ok(Self::file(path, Part::Block { separator, was_empty }, text))
    }

    pub fn standing(&self, id: &PatternId) -> Result<Standing, Refusal> {
        let Some(file) = read(&self.path)? else { return Ok(Standing::Absent) };
        let text = match (&self.part, block::find(&file, id)) {
            (Part::Block { .. }, None) => return Ok(Standing::Absent),
            (Part::Block { .. }, Some(found)) => found.text,
            _ => Some(file.replace("\r\n", "\n")),
        };
        Ok(match text {
            Some(text) if text == self.text => Standing::Current,
            Some(text) if Some(&text) == self.replaces.as_ref() => Standing::Earlier,
            Some(text) if self.forgotten_sha256.contains(&sha256_hex(text.as_bytes())) => {
                // A provenance is never written again.
                if self.part == Part::Provenance { Standing::Current } else { Standing::Earlier }
            }
            _ => Standing::Foreign,
        })
    }

    pub fn forget(&mut self, erase: &dyn Fn(&str) -> String) {
        for text in [&mut self.text].into_iter().chain(&mut self.replaces) {
            let rest = erase(text);
            if rest != *text {
                self.forgotten_sha256.push(sha256_hex(text.as_bytes()));
                *text = rest;
            }
        }
    }

    pub fn apply(&self, id: &PatternId) -> Result<(), Refusal> {
        if matches!(self.standing(id)?, Standing::Current | Standing::Foreign) {
            return Ok(());
        }
        match self.part {
            Part::Skill => write(&self.path, &self.text),
            Part::Provenance => write_read_only(&self.path, &self.text),
            Part::Block { .. } => {
                let file = read(&self.path)?.unwrap_or_default();
                write(&self.path, &block::put(&file, id, &self.text))
            }
        }
    }

    /// Takes out text that is known to be ours.
    pub fn remove(&self, id: &PatternId) -> Result<(), Refusal> {
        if let Part::Block { separator, was_empty } = &self.part {
            let file = read(&self.path)?.unwrap_or_default();
            let Some(found) = block::find(&file, id) else { return Ok(()) };
            let rest = block::remove(&file, found.range, separator);
            if !rest.is_empty() || *was_empty || self.path.is_symlink() {
                return write(&self.path, &rest);
            }
        }
        fs::remove_file(&self.path).cannot("remove", &self.path)
    }
}

/// A file's exact text, so that writing it back changes nothing.
pub(crate) fn read(path: &Path) -> Result<Option<String>, Refusal> {
    let not_utf8 = |_| io::Error::other("it is not UTF-8; save it as UTF-8 and try again");
    let bytes = read_bytes(path, SIZE_LIMIT).cannot("read", path)?;
    bytes.map(|bytes| String::from_utf8(bytes).map_err(not_utf8)).transpose().cannot("read", path)
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Refusal> {
    write_atomically(path, text.as_bytes()).cannot("write", path)
}

pub(crate) fn write_read_only(path: &Path, text: &str) -> Result<(), Refusal> {
    write(path, text)?;
    fs::set_permissions(path, Permissions::from_mode(0o444)).cannot("protect", path)
}

/// Removes the folders above `path` that are now empty, up to and without `base`.
pub(crate) fn prune(path: &Path, base: &Path) {
    let folders =
        path.ancestors().skip(1).take_while(|folder| folder.starts_with(base) && *folder != base);
    for folder in folders {
        // This fails for a folder that holds anything, which is the point.
        let _ = fs::remove_dir(folder);
    }
}

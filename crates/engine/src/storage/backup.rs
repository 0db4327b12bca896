//! A second copy of the user's choices, outside the database.
//!
//! All else can be read from the logs again, so this is what a new database starts from.

use std::borrow::Cow;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use patternd_model::{Folders, files};
use patternd_store::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::ledger::{Entry, Ledger};
use crate::switches::Switches;

const VERSION: i64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Backup<'a> {
    version: i64,
    pub switches: Cow<'a, Switches>,
    pub patterns: Vec<Cow<'a, Entry>>,
}

#[derive(Deserialize)]
struct Head {
    version: i64,
}

pub(super) fn path(folders: &Folders) -> PathBuf {
    folders.data.join("decisions.json")
}

pub(super) fn read(folders: &Folders) -> Result<Backup<'static>> {
    let bytes = match fs::read(path(folders)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Backup::default()),
        other => other.map_err(|cause| Error::Unavailable(cause.to_string()))?,
    };
    match serde_json::from_slice::<Head>(&bytes)?.version {
        found if found > VERSION => Err(Error::Newer { found, known: VERSION }),
        _ => Ok(serde_json::from_slice(&bytes)?),
    }
}

/// Leaves a copy that is already right alone.
pub(super) fn write(folders: &Folders, ledger: &Ledger, switches: &Switches) -> Result<()> {
    let chosen = ledger.entries().filter(|entry| entry.holds_a_choice());
    let backup = Backup {
        version: VERSION,
        switches: Cow::Borrowed(switches),
        patterns: chosen.map(Cow::Borrowed).collect(),
    };
    let (path, bytes) = (path(folders), serde_json::to_vec(&backup)?);
    let is_current = match fs::read(&path) {
        Ok(stored) => stored == bytes,
        Err(_) => backup.patterns.is_empty() && *switches == Switches::default(),
    };
    if is_current {
        return Ok(());
    }
    files::write_atomically(&path, &bytes).map_err(|cause| Error::Unavailable(cause.to_string()))
}

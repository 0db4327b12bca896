//! A second copy of the user's choices, outside the database.
//!
//! All else can be read from the logs again, so this is what a new database starts from.

use std::borrow::Cow;
use std::fs;
use std::io::ErrorKind;

use patternd_model::{Folders, files};
use patternd_store::{Durability, Error, Result};
use serde::{Deserialize, Serialize};

use super::REVISION;
use crate::Engine;
use crate::ledger::Entry;
use crate::switches::Switches;

const VERSION: i64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Backup<'a> {
    version: i64,
    /// Rises with each copy, and goes into the database first. So a database with a lower one has
    /// lost changes, as it does without a sign when its write-ahead log is damaged.
    pub revision: u64,
    pub switches: Cow<'a, Switches>,
    pub patterns: Vec<Cow<'a, Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    version: i64,
    revision: u64,
}

/// The copy, if there is one and it is later than `revision`.
pub(super) fn read_after(revision: u64, folders: &Folders) -> Result<Option<Backup<'static>>> {
    let bytes = match fs::read(folders.decisions()) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|cause| Error::Unavailable(cause.to_string()))?,
    };
    match serde_json::from_slice::<Head>(&bytes)? {
        Head { version, .. } if version > VERSION => {
            Err(Error::Newer { found: version, known: VERSION })
        }
        head if head.revision > revision => Ok(Some(serde_json::from_slice(&bytes)?)),
        _ => Ok(None),
    }
}

impl Engine {
    /// Leaves a copy that is already right alone.
    pub(super) fn back_up(&mut self) -> Result<()> {
        let backup = self.backup(self.revision);
        let is_current = match fs::read(self.folders.decisions()) {
            Ok(stored) => stored == serde_json::to_vec(&backup)?,
            Err(_) => backup.patterns.is_empty() && self.switches == Switches::default(),
        };
        if is_current {
            return Ok(());
        }
        let next = self.revision + 1;
        self.store.write(Durability::PowerLoss, |store| store.put_document(REVISION, &next))?;
        self.write_next_backup()
    }

    pub(super) fn write_next_backup(&mut self) -> Result<()> {
        self.revision += 1;
        let bytes = serde_json::to_vec(&self.backup(self.revision))?;
        let written = files::write_atomically(&self.folders.decisions(), &bytes);
        written.map_err(|cause| Error::Unavailable(cause.to_string()))
    }

    fn backup(&self, revision: u64) -> Backup<'_> {
        let chosen = self.ledger.entries().filter(|entry| entry.holds_a_choice());
        let (switches, patterns) = (Cow::Borrowed(&self.switches), chosen.map(Cow::Borrowed));
        Backup { version: VERSION, revision, switches, patterns: patterns.collect() }
    }
}

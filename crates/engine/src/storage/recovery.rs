//! Opens the database, and replaces one that is damaged or gone without losing a decision.

use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;
use patternd_model::text::count;
use patternd_model::{DAMAGED_PREFIX, Folders, create_private_folder};
use patternd_protocol::Error as Refusal;
use patternd_sources::{Cursor, LogId};
use patternd_store::{Durability, Error, Result, Store};

use super::{REVISION, SWITCHES, TALLY, Tally, backup};
use crate::Engine;
use crate::ledger::{Entry, Ledger};
use crate::switches::Switches;

/// All that a start needs. The evidence stays on disk until it is wanted.
pub(crate) struct Stored {
    pub store: Store,
    pub entries: Vec<Entry>,
    pub switches: Switches,
    pub revision: u64,
    pub tally: Tally,
    pub cursors: Vec<(LogId, Cursor)>,
}

impl Stored {
    pub fn open(folders: &Folders) -> std::result::Result<Self, Refusal> {
        let opened = match Self::load(folders) {
            Err(damage @ Error::Damaged(_)) => Self::replace(folders, &damage),
            other => other,
        };
        opened.map_err(|cause| refusal(folders, &cause))
    }

    fn load(folders: &Folders) -> Result<Self> {
        create_private_folder(&folders.data).map_err(unavailable)?;
        let mut store = Store::open(&folders.database())?;
        catch_up_with_backup(&mut store, folders)?;
        Ok(Self {
            entries: store.patterns()?,
            switches: store.document(SWITCHES)?.unwrap_or_default(),
            revision: store.document(REVISION)?.unwrap_or_default(),
            tally: store.document(TALLY)?.unwrap_or_default(),
            cursors: store
                .cursors()?
                .into_iter()
                .map(|(log, cursor)| (LogId(log), cursor))
                .collect(),
            store,
        })
    }

    fn replace(folders: &Folders, damage: &Error) -> Result<Self> {
        let aside = place_for_damaged(folders, "db");
        tracing::warn!("{damage}; setting it aside as {}", aside.display());
        Store::set_aside(&folders.database(), &aside).map_err(unavailable)?;
        Self::load(folders)
    }
}

impl Engine {
    /// Starts on a new database, with the decisions that are in memory.
    pub(super) fn recover(&mut self, damage: &Error) -> std::result::Result<(), Refusal> {
        let replaced = self
            .write_next_backup()
            .and_then(|()| self.store.close())
            .and_then(|()| Stored::replace(&self.folders, damage));
        let stored = replaced.map_err(|cause| refusal(&self.folders, &cause))?;
        (self.store, self.switches, self.tally) = (stored.store, stored.switches, stored.tally);
        (self.ledger, self.revision) = (Ledger::new(stored.entries), stored.revision);
        self.tailer.restore(stored.cursors);
        self.troubles.storage = None;
        self.resume();
        Ok(())
    }
}

/// What has been set aside, and not deleted since.
pub(crate) fn damaged_files(folders: &Folders) -> Vec<PathBuf> {
    let files = fs::read_dir(&folders.data).into_iter().flatten().flatten();
    let damaged =
        files.filter(|file| file.file_name().to_string_lossy().starts_with(DAMAGED_PREFIX));
    let mut paths: Vec<_> = damaged.map(|file| file.path()).collect();
    paths.sort();
    paths
}

/// Gives a database that is new, or has lost its latest changes, the decisions from the copy.
fn catch_up_with_backup(store: &mut Store, folders: &Folders) -> Result<()> {
    let revision: Option<u64> = store.document(REVISION)?;
    let backup = match backup::read_after(revision.unwrap_or(0), folders) {
        Ok(Some(backup)) => backup,
        Err(Error::Damaged(_)) if revision.is_none() => {
            let aside = place_for_damaged(folders, "json");
            tracing::error!("the copy of your decisions is damaged too; see {}", aside.display());
            return fs::rename(folders.decisions(), aside).map_err(unavailable);
        }
        // A damaged copy is written again from the database.
        Ok(None) | Err(Error::Damaged(_)) => return Ok(()),
        Err(other) => return Err(other),
    };
    let tally: Tally = store.document(TALLY)?.unwrap_or_default();
    let outdated = store.patterns::<Entry>()?.into_iter().filter(Entry::holds_a_choice);
    store.write(Durability::PowerLoss, |store| {
        outdated.into_iter().try_for_each(|entry| store.remove_pattern(entry.id()))?;
        backup.patterns.iter().try_for_each(|entry| store.put_pattern(entry.id(), entry))?;
        let tally = Tally { evaluated_by: None, clean_stop: None, ..tally };
        store.put_document(TALLY, &tally)?;
        store.put_document(SWITCHES, &backup.switches)?;
        store.put_document(REVISION, &backup.revision)
    })?;
    tracing::warn!("recovered {} from their copy", count(backup.patterns.len(), "decision"));
    Ok(())
}

fn place_for_damaged(folders: &Folders, extension: &str) -> PathBuf {
    let time = Timestamp::now().strftime("%Y%m%d-%H%M%S%3f");
    folders.data.join(format!("{DAMAGED_PREFIX}{time}.{extension}"))
}

fn unavailable(cause: std::io::Error) -> Error {
    Error::Unavailable(cause.to_string())
}

fn refusal(folders: &Folders, cause: &Error) -> Refusal {
    let remedy = match cause {
        Error::Newer { .. } => {
            "a newer patternd wrote it, and it is untouched; install that release"
        }
        _ => "check the folder's permissions and free space",
    };
    Refusal::failed(format!("cannot open {}: {cause}; {remedy}", folders.database().display()))
}

//! What the data folder tells of a daemon that does not answer.

use std::fs::{self, File, TryLockError};

use patternd_model::Folders;

const LOG_LINES_QUOTED: usize = 5;

/// The errors in the log file, without their times.
pub fn last_words(folders: &Folders) -> String {
    let log = fs::read_to_string(folders.log()).unwrap_or_default();
    let errors = log.lines().filter_map(|line| Some(line.split_once(" ERROR ")?.1));
    errors.take(LOG_LINES_QUOTED).collect::<Vec<_>>().join("\n")
}

/// Whether a daemon holds the lock, answering or not.
pub fn is_locked(folders: &Folders) -> bool {
    let attempt = File::open(folders.lock()).map(|file| file.try_lock_shared());
    matches!(attempt, Ok(Err(TryLockError::WouldBlock)))
}

/// What to do about a daemon that holds the lock and does not answer.
pub fn frozen_remedy(folders: &Folders) -> String {
    let pid = fs::read_to_string(folders.lock()).unwrap_or_default();
    format!("end it with `kill -9 {}`, which loses nothing, then `patternctl start`", pid.trim())
}

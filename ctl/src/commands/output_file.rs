//! Writing to a file that the user named, without losing what they had in it.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use patternd_model::files::{read_text, write_atomically};

use crate::terminal::words;

/// A larger file is not read to learn whether it is ours.
const SIZE_LIMIT: u64 = 64 << 20;

/// What a command writes, and how to know an earlier one.
pub struct Output {
    pub name: &'static str,
    pub is_earlier: fn(&str) -> bool,
}

impl Output {
    /// `path` is absolute. Only with `replace_any` does a file go that is not ours.
    pub fn write(&self, path: &Path, text: &str, replace_any: bool) -> Result<()> {
        let (shown, folder) = (words::path(path), path.parent().unwrap_or(path));
        ensure!(
            folder.is_dir(),
            "there is no folder {}; create it, or name another file",
            words::path(folder)
        );
        ensure!(
            path.is_file() || !path.exists(),
            "{shown} is not a regular file; name a file, or - for standard output"
        );
        let is_ours = |old: String| old.trim().is_empty() || (self.is_earlier)(&old);
        ensure!(
            replace_any || read_text(path, SIZE_LIMIT).is_ok_and(|old| old.is_none_or(is_ours)),
            "{shown} exists and is not an earlier {}; name another file, or add --yes to replace it",
            self.name
        );
        write_atomically(path, text.as_bytes()).with_context(|| format!("cannot write {shown}"))
    }
}

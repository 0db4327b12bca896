//! Editing a draft. The user's text stays in a file until the daemon has accepted it.

use std::fs;

use anyhow::{Context as _, Result};
use patternd_model::files::{read_text, write_atomically};
use patternd_model::{Folders, Review, create_private_folder};
use patternd_protocol::wire::REQUEST_LIMIT;
use patternd_protocol::{Request, Shown};

use crate::context::Context;
use crate::terminal::{Page, editor, good, words};

/// Unsaved edits can quote what the user has just asked us to erase.
pub fn discard_unsaved(folders: &Folders) -> Result<()> {
    let folder = folders.unsaved_edits();
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .with_context(|| format!("cannot erase {}", folder.display()))?;
    }
    Ok(())
}

/// Returns whether the draft changed.
pub fn draft(context: &Context, shown: &Shown) -> Result<bool> {
    let id = shown.pattern.id.to_string();
    let folder = context.folders.unsaved_edits();
    let file = folder.join(format!("{id}.md"));
    if !file.exists() {
        create_private_folder(&folder)
            .and_then(|()| write_atomically(&file, shown.draft.as_bytes()))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    let closed = editor::open(&file);
    let draft = read_text(&file, REQUEST_LIMIT as u64)
        .with_context(|| format!("cannot read {}", file.display()))?
        .unwrap_or_default();

    let mut page = Page::default();
    if draft.trim().is_empty() || draft == shown.draft {
        // A leftover would only be offered again.
        let _ = fs::remove_file(&file);
        closed?;
        page.line("The draft is unchanged.").print()?;
        return Ok(false);
    }
    closed.and_then(|()| context.ask::<Shown>(Request::Edit { id, draft })).with_context(|| {
        let file = words::path(&file);
        format!("not saved; editing again resumes from {file}, and emptying it starts over")
    })?;
    let _ = fs::remove_file(&file);
    let installed = shown.pattern.review == Review::Approved;
    page.line(good(if installed { "Saved and installed." } else { "Saved." })).print()?;
    Ok(true)
}

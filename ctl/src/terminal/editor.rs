//! Handing a file to the user's editor.

use std::env;
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Returns once the editor has been closed.
pub fn open(file: &Path) -> Result<()> {
    let named = |variable| env::var(variable).ok().filter(|value| !value.trim().is_empty());
    let fallback = || (stdin().is_terminal() && stdout().is_terminal()).then(|| "vi".into());
    let editor = named("VISUAL")
        .or_else(|| named("EDITOR"))
        .or_else(fallback)
        .context("no editor is set, and vi needs a terminal; run this in one, or set EDITOR")?;
    // People put arguments and quotes in these variables, so a shell reads them, as for git.
    let status = Command::new("/bin/sh")
        .args(["-c", &format!("{editor} \"$1\""), "sh"])
        .arg(file)
        .status()
        .context("cannot start a shell for your editor")?;
    ensure!(status.success(), "`{editor}` failed ({status}); set EDITOR to an editor that works");
    Ok(())
}

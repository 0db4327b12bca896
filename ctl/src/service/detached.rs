//! The daemon as a process of its own, where no manager runs.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

pub fn start(program: &Path, log: &Path) -> Result<Child> {
    let log = File::options()
        .create(true)
        .append(true)
        .open(log)
        .and_then(|file| file.set_len(0).map(|()| file))
        .with_context(|| format!("cannot write {}", log.display()))?;
    let mut command = Command::new(program);
    command.arg("--background").stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
    // It must not keep our working folder busy, so it needs the variables as absolute paths.
    command.current_dir("/").envs(super::environment());
    command.spawn().with_context(|| format!("cannot run {}", program.display()))
}

//! What every command works with: the folders, the daemon, and the choice of output.

use std::cell::Cell;
use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use patternd_model::Folders;
use patternd_protocol::wire::{self, ResponseLine};
use patternd_protocol::{CallError, RELEASE, Request, call, call_within};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::terminal::{self, Page, markdown, progress, warn};

const STATUS_PATIENCE: Duration = Duration::from_secs(60);

pub struct Context {
    pub folders: Folders,
    pub json: bool,
    upgrade_noticed: Cell<bool>,
}

impl Context {
    pub fn new(json: bool) -> Result<Self> {
        Ok(Self { folders: Folders::from_environment()?, json, upgrade_noticed: Cell::new(false) })
    }

    /// Asks the daemon. A refusal comes back as a [`patternd_protocol::Error`].
    pub fn ask<T: DeserializeOwned>(&self, request: impl Into<Request>) -> Result<T> {
        let (socket, request) = (self.folders.socket(), request.into());
        let line = match request {
            // Nothing keeps a working daemon from answering this one.
            Request::Status { .. } => call_within(STATUS_PATIENCE, &socket, &request)?,
            _ => progress::waiting("Waiting for patternd", || call(&socket, &request))?,
        };
        if let Some(cause) = outdated(&line)
            && !self.upgrade_noticed.replace(true)
        {
            let notice = format!("{cause}; run `patternctl restart` to switch");
            Page::default().hanging(warn("note: "), markdown(notice)).print_aside();
        }
        read_answer(line)
    }

    /// Runs `patternd` for one request, whether or not a daemon is running.
    pub fn ask_once<T: DeserializeOwned>(&self, request: impl Into<Request>) -> Result<T> {
        let request = wire::encode_request(&request.into())?;
        let program = daemon_program()?;
        let mut child = Command::new(&program)
            .arg("--once")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        // If the child is gone already, its exit status says more than a broken pipe would.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(&request));
        let output = progress::waiting("Analysing", || child.wait_with_output())?;
        let line = ResponseLine::decode(&output.stdout).map_err(|_| {
            let (program, status) = (program.display(), output.status);
            anyhow!("{program} gave no answer ({status}); reinstall both programs together")
        })?;
        read_answer(line)
    }

    /// Prints `document` as JSON if that was asked for, else as `describe` lays it out.
    pub fn print<T: Serialize>(
        &self,
        document: &T,
        describe: impl FnOnce(&mut Page, &T),
    ) -> Result<()> {
        if self.json {
            return Ok(terminal::print_json(document)?);
        }
        let mut page = Page::default();
        describe(&mut page, document);
        Ok(page.print()?)
    }
}

pub fn read_answer<T: DeserializeOwned>(line: ResponseLine) -> Result<T> {
    Ok(line.into_response()?.read().map_err(CallError::Unreadable)?)
}

/// How we can tell that the daemon which answered is not the one installed.
pub fn outdated(line: &ResponseLine) -> Option<String> {
    if line.release != RELEASE {
        return Some(format!("the running patternd is {} and this is {RELEASE}", line.release));
    }
    line.replaced.then(|| "patternd was reinstalled after it started".into())
}

/// The `patternd` beside this program, else the first on `PATH`.
pub fn daemon_program() -> Result<PathBuf> {
    let beside = env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders = beside.into_iter().chain(env::split_paths(&search_path));
    let found = folders.map(|folder| folder.join("patternd")).find(|program| program.is_file());
    absolute(&found.context("patternd is neither beside patternctl nor on PATH; install both")?)
}

/// A path as the daemon needs it, since it does not share our working folder.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path).with_context(|| format!("cannot find {path:?}"))?;
    let climbs = whole.components().any(|part| part == std::path::Component::ParentDir);
    let resolved = climbs.then(|| whole.canonicalize().ok()).flatten();
    Ok(resolved.unwrap_or_else(|| whole.components().collect()))
}

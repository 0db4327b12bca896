//! How a command's result becomes a message and an exit code.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use patternd_protocol::CallError;

use crate::terminal::{Page, bad, markdown};

const DAEMON_NOT_RUNNING: u8 = 3;

/// A failure that the command's own output has already explained.
#[derive(Debug, thiserror::Error)]
#[error("see above")]
pub struct AlreadyReported;

pub fn conclude(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<AlreadyReported>() {
        report(&error);
    }
    match error.downcast_ref() {
        Some(CallError::NotRunning) => DAEMON_NOT_RUNNING.into(),
        _ => ExitCode::FAILURE,
    }
}

/// Wrapped only on a terminal, so that a script can search for a phrase.
pub fn report(error: &anyhow::Error) {
    let mut page = Page::default();
    for (number, line) in format!("{error:#}").lines().enumerate() {
        let lead = bad(if number == 0 { "error: " } else { "       " });
        if io::stderr().is_terminal() {
            page.hanging(lead, markdown(line));
        } else {
            page.unwrapped(lead + line);
        }
    }
    page.print_aside();
}

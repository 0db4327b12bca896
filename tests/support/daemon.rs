//! A running `patternd`, which is killed when the test lets go of it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::Home;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

#[must_use = "the daemon is killed when this is dropped"]
pub struct Daemon {
    child: Child,
    lines: Receiver<String>,
    log: Vec<String>,
}

impl Daemon {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let mut daemon = Self::spawn(command);
        daemon.wait_for_log("listening");
        daemon
    }

    /// Does not wait for it to listen.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, log: Vec::new() }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The next line of its log that holds `phrase`.
    #[track_caller]
    pub fn wait_for_log(&mut self, phrase: &str) -> String {
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            self.log.push(line.clone());
            if line.contains(phrase) {
                return line;
            }
        }
        panic!("patternd never logged {phrase:?}:\n{}", self.log.join("\n"));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for it to exit, and returns its whole log too.
    pub fn wait(mut self) -> (ExitStatus, String) {
        let status = self.child.wait().unwrap();
        self.log.extend(self.lines.iter());
        (status, self.log.join("\n"))
    }

    /// Ends it as a service manager would, and returns its whole log.
    #[track_caller]
    pub fn stop(self) -> String {
        self.signal(Signal::TERM);
        let (status, log) = self.wait();
        assert!(status.success(), "{status}:\n{log}");
        log
    }

    /// `kill -9`.
    pub fn kill(self) {}
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            self.log.extend(self.lines.try_iter());
            eprintln!("patternd's log:\n{}", self.log.join("\n"));
        }
    }
}

/// Stops the daemon that `patternctl start` leaves behind, even when the test fails.
pub struct Cleanup<'a>(pub &'a Home);

impl Drop for Cleanup<'_> {
    fn drop(&mut self) {
        self.0.ctl(&["stop"]);
    }
}

//! Runs a shell command as a filter, and leaves nothing of it behind.

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use patternd_model::files::decode;
use patternd_model::text::shorten;

const LONGEST_ANSWER: u64 = 1 << 20;

pub fn pipe_through(
    command: &str,
    folder: &Path,
    input: &str,
    patience: Duration,
) -> Result<String> {
    // Files, not pipes: the command may read or write them at any pace.
    let (mut stdin, mut stderr) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;

    let group = Group::start()?;
    let child = Command::new("/bin/sh")
        .args(["-c", command])
        .current_dir(folder)
        .process_group(group.0.id().try_into()?)
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(finish(child)));
    let Ok(outcome) = receiver.recv_timeout(patience) else {
        let seconds = patience.as_secs();
        bail!("refine_command was stopped after {seconds} s; see `refine_timeout_seconds`");
    };
    let (status, answer) = outcome?;
    if !status.success() {
        let mut complaint = Vec::new();
        stderr.rewind()?;
        stderr.take(LONGEST_ANSWER).read_to_end(&mut complaint)?;
        let complaint = decode(&complaint) + &answer;
        bail!("refine_command failed ({status})\n{}", shorten(complaint.trim(), 400));
    }
    Ok(answer)
}

fn finish(mut child: Child) -> Result<(ExitStatus, String)> {
    let mut answer = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(LONGEST_ANSWER).read_to_end(&mut answer)?;
    }
    if answer.len() as u64 == LONGEST_ANSWER {
        bail!("refine_command printed over 1 MiB, which is no draft");
    }
    Ok((child.wait()?, decode(&answer)))
}

/// A process group that ends when its leader's input closes, as it does even if we are killed.
struct Group(Child);

impl Group {
    fn start() -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the input first.
        let _ = self.0.wait();
    }
}

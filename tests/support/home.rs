//! A home folder that is deleted after the test, and programs that know no other.

use std::ffi::{OsStr, OsString};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use patternd_model::Folders;
use serde_json::Value;
use tempfile::TempDir;

use super::{Daemon, Run, Transcript, days_ago};

pub struct Home {
    _folder: TempDir,
    path: PathBuf,
    variables: Vec<(String, OsString)>,
}

impl Home {
    pub fn new() -> Self {
        // Not TMPDIR, which can be too long to hold a socket.
        let folder = tempfile::Builder::new().prefix("pd").tempdir_in("/tmp").unwrap();
        let path = folder.path().canonicalize().unwrap();
        Self { _folder: folder, path, variables: Vec::new() }
    }

    /// Sets a variable for every program run from now on.
    pub fn set_variable(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.push((name.into(), value.as_ref().into()));
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.path.join(relative)
    }

    /// Where the programs keep their files, unless a variable was set that moves them.
    pub fn folders(&self) -> Folders {
        let mut folders = Folders::below(&self.path);
        if cfg!(target_os = "macos") {
            folders.data = self.join("Library/Application Support/patternd");
            folders.settings.clone_from(&folders.data);
        }
        folders
    }

    /// Writes a file, and the folders above it. An absolute path is taken as it is.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn append(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = OpenOptions::new().create(true).append(true).open(&path).unwrap();
        file.write_all(content.as_ref()).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.join(path)).unwrap()
    }

    /// Writes `config.toml`.
    pub fn configure(&self, settings: &str) {
        self.write(self.folders().settings_file(), settings);
    }

    /// A git repository at `relative`, made on first use.
    pub fn project(&self, relative: &str) -> PathBuf {
        let root = self.join(relative);
        if !root.join(".git").exists() {
            Run::of(self.command("git").args(["init", "-q"]).arg(&root), "").success();
        }
        root
    }

    /// Appends what is new in `transcript` to its log, and returns the log's path.
    pub fn log(&self, transcript: &mut Transcript) -> PathBuf {
        self.append(transcript.log_path(), transcript.take_lines())
    }

    /// Three sessions on three days in which `failing` prints `error` and `working` then works.
    pub fn log_fix(&self, project: &Path, failing: &str, error: &str, working: &str) {
        for day in 1..=3 {
            let mut session = Transcript::claude(project, days_ago(day));
            self.log(session.shell_failed(failing, error).shell(working));
        }
    }

    /// Logs what makes one `fix` candidate in a new project, and returns the project's root.
    pub fn log_candidate(&self, project: &str) -> PathBuf {
        let root = self.project(project);
        let error = "ModuleNotFoundError: No module named 'httpx'";
        self.log_fix(&root, "pytest tests/test_cart.py", error, "uv run pytest tests/test_cart.py");
        root
    }

    /// Logs what makes `number` candidates in one project, no two about the same thing.
    pub fn log_candidates(&self, project: &str, number: u8) {
        let root = self.project(project);
        for index in 0..number {
            let word = String::from_iter([index / 26, index % 26].map(|n| char::from(b'a' + n)));
            let (tool, variable) = (format!("{word}tool"), format!("{}_KIT", word.to_uppercase()));
            let error = format!("error: {variable} is not set");
            self.log_fix(&root, &tool, &error, &format!("{variable}=on {tool}"));
        }
    }

    /// Writes a shell script that can be run.
    pub fn script(&self, path: &str, body: &str) -> PathBuf {
        // Copied by another process: a file that one of our threads holds open for writing
        // while another forks cannot be run.
        let source = self.write(format!("{path}.source"), format!("#!/bin/sh\n{body}\n"));
        self.install(&source, path)
    }

    /// Copies a program.
    pub fn install(&self, program: impl AsRef<Path>, path: &str) -> PathBuf {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        Run::of(self.command("install").arg(program.as_ref()).arg(&path), "").success();
        path
    }

    /// Any program, in this home and with nothing else of our environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.path).env("HOME", &self.path).env("TZ", "UTC");
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        // Without an address, D-Bus clients fall back to the real session's bus.
        let no_bus = format!("unix:path={}", self.join("no-bus").display());
        command.env("DBUS_SESSION_BUS_ADDRESS", no_bus).envs(self.variables.iter().cloned());
        command
    }

    pub fn patternctl(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_patternctl"))
    }

    pub fn patternd(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_patternd"))
    }

    /// Runs `patternctl` to its end.
    pub fn ctl(&self, arguments: &[&str]) -> Run {
        self.ctl_with_input(arguments, "")
    }

    pub fn ctl_with_input(&self, arguments: &[&str], input: &str) -> Run {
        Run::of(self.patternctl().args(arguments), input)
    }

    /// Runs `patternctl --json`, which must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        Run::of(self.patternctl().args(arguments).arg("--json"), "").success().json()
    }

    /// The daemon's pending and deferred candidates.
    #[track_caller]
    pub fn candidates(&self) -> Vec<Value> {
        self.json(&["list"])["candidates"].as_array().unwrap().clone()
    }

    /// The id of the daemon's one candidate.
    #[track_caller]
    pub fn only_candidate(&self) -> String {
        let candidates = self.candidates();
        assert_eq!(candidates.len(), 1, "{candidates:#?}");
        candidates[0]["id"].as_str().unwrap().to_owned()
    }

    /// Starts `patternd`, and returns once it listens. Its answers reflect all that was logged
    /// before they were asked for, so a test never has to wait.
    #[track_caller]
    pub fn start(&self) -> Daemon {
        Daemon::start(&mut self.patternd())
    }
}

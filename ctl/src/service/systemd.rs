//! The daemon as a systemd user unit.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use patternd_model::Folders;

use super::{environment, install_file, instance_name, is_same_folder, remove_existing, run};

const UNIT: &str = include_str!("../../../systemd/patternd.service");

pub struct Systemd {
    name: String,
    pub file: PathBuf,
}

impl Systemd {
    pub fn detect(folders: &Folders) -> Option<Self> {
        env::var_os("XDG_RUNTIME_DIR")?;
        let variables = systemctl(&["show-environment"]).ok()?;
        let folder = |name: &str| {
            let value = variables.lines().find_map(|line| line.strip_prefix(name))?;
            let unquoted = value.strip_prefix("$'").and_then(|value| value.strip_suffix('\''));
            Some(PathBuf::from(unquoted.unwrap_or(value)))
        };
        folder("HOME=").filter(|home| is_same_folder(home, &folders.home))?;
        // The manager looks where its own environment says, whatever this shell's does.
        Some(folder("XDG_CONFIG_HOME=").map_or(Self::at_default_place(folders), Self::below))
    }

    pub fn at_default_place(folders: &Folders) -> Self {
        Self::below(folders.home.join(".config"))
    }

    fn below(settings: PathBuf) -> Self {
        let name = format!("{}.service", instance_name());
        Self { file: settings.join("systemd/user").join(&name), name }
    }

    pub fn start(&self, program: &Path) -> Result<()> {
        install_file(&self.file, &unit(program, &environment()))?;
        systemctl(&["daemon-reload"])?;
        // Lifts the start limit after failures; it fails itself when there were none.
        let _ = systemctl(&["reset-failed", &self.name]);
        systemctl(&["enable", "--now", &self.name]).map(drop)
    }

    pub fn stop(&self) -> Result<()> {
        systemctl(&["stop", &self.name]).map(drop)
    }

    pub fn uninstall(&self) -> Result<Vec<PathBuf>> {
        let removed = remove_existing(self.files())?;
        systemctl(&["daemon-reload"])?;
        Ok(removed)
    }

    /// The link that enables the unit, and the unit.
    pub fn files(&self) -> [PathBuf; 2] {
        [self.file.with_file_name("default.target.wants").join(&self.name), self.file.clone()]
    }
}

fn systemctl(arguments: &[&str]) -> Result<String> {
    run("systemctl", &[&["--user"], arguments].concat())
}

fn unit(program: &Path, variables: &[(&str, String)]) -> String {
    let mut lines = Vec::new();
    for line in UNIT.lines() {
        if line.starts_with("ExecStart=") {
            lines.push(format!("ExecStart={}", quote(&program.to_string_lossy())));
            let assign = |(name, value): &(&str, String)| quote(&format!("{name}={value}"));
            lines.extend(variables.iter().map(|pair| format!("Environment={}", assign(pair))));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n") + "\n"
}

fn quote(word: &str) -> String {
    let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{}\"", escaped.replace('%', "%%"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_quotes_and_specifiers_stay_literal() {
        let unit = unit(Path::new("/a b/100%/patternd"), &[("CODEX_HOME", "/x \"y\"".into())]);
        assert!(unit.contains("\nExecStart=\"/a b/100%%/patternd\"\n"), "{unit}");
        assert!(unit.contains("\nEnvironment=\"CODEX_HOME=/x \\\"y\\\"\"\n"), "{unit}");
    }
}

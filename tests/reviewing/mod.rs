//! From logs to a queue, and the decisions about it.

mod counting;
mod decisions;
mod identity;
mod journal;
mod notices;
mod settings;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use crate::support::{Home, Transcript, days_ago};

/// One session in which `tool` is not found until it is run through a wrapper.
pub fn stumble(project: &Path, tool: &str, start: Timestamp) -> Transcript {
    let mut session = Transcript::claude(project, start);
    session
        .shell_failed(&format!("{tool} --check"), &format!("zsh: command not found: {tool}"))
        .shell(&format!("uv run {tool} --check"));
    session
}

/// Three such sessions, which make a candidate.
pub fn log_stumbles(home: &Home, project: &Path, tool: &str, first_days_ago: i64) {
    for day in 0..3 {
        home.log(&mut stumble(project, tool, days_ago(first_days_ago - day)));
    }
}

/// A session in which the human says `words` in the middle of some work.
pub fn saying(project: &Path, words: &str, start: Timestamp) -> Transcript {
    let mut session = Transcript::claude(project, start);
    session.shell("ls").prompt(words).shell("ls");
    session
}

/// Every pattern and no-pattern result.
pub fn patterns(home: &Home) -> Vec<Value> {
    home.json(&["list", "--all"])["patterns"].as_array().unwrap().clone()
}

/// The id of the one candidate that mentions `word`.
#[track_caller]
pub fn candidate_about(home: &Home, word: &str) -> String {
    let mut fitting = home.candidates();
    fitting.retain(|candidate| candidate["action"].as_str().unwrap().contains(word));
    assert_eq!(fitting.len(), 1, "{word}: {:#?}", patterns(home));
    fitting[0]["id"].as_str().unwrap().to_owned()
}

/// Approves, and returns the main file written.
#[track_caller]
pub fn approve(home: &Home, id: &str) -> PathBuf {
    home.json(&["approve", id])["written"][0].as_str().unwrap().into()
}

/// Has `patternctl edit` save `text`.
pub fn edit(home: &Home, id: &str, text: &str) -> crate::support::Run {
    let saved = home.write("edited.md", text);
    let editor = format!("cp {}", saved.display());
    crate::support::Run::of(home.patternctl().env("EDITOR", editor).args(["edit", id]), "")
}

/// Every file below `folder`, with its content.
pub fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_below(&path));
        } else if path.is_file() {
            files.push((path.clone(), std::fs::read(&path).unwrap()));
        }
    }
    files.sort();
    files
}

/// Those of our own files that hold `text`.
pub fn our_files_with(home: &Home, text: &str) -> Vec<PathBuf> {
    let files = files_below(&home.folders().data).into_iter();
    let holding = files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text));
    holding.map(|(path, _)| path).collect()
}

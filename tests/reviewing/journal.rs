//! A watched project that keeps a journal.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files_below;
use crate::support::{Home, hours_ago};

const JOURNAL: &str = "memory/patterns/PATTERNS.jsonl";
const CANDIDATES: &str = "memory/sync/outbound/patterns";

fn record_work(home: &Home, project: &Path, hours: &[i64]) {
    for &hours in hours {
        let entry = json!({
            "ts": hours_ago(hours).to_string(), "event": "wiki-write", "target": "memory/NOTES.md",
            "payload": {"summary": "Decision: Rotate signing keys for the invoice service"},
        });
        home.append(project.join(JOURNAL), format!("{entry}\n"));
    }
}

fn watched_project(home: &Home, hours: &[i64]) -> PathBuf {
    let project = home.project("ledger");
    record_work(home, &project, hours);
    assert_eq!(home.json(&["watch", project.to_str().unwrap()])["journal"], true);
    project
}

fn candidate_file(project: &Path) -> Value {
    let files = files_below(&project.join(CANDIDATES));
    assert_eq!(files.len(), 1);
    serde_json::from_slice(&files[0].1).unwrap()
}

fn our_events(home: &Home, project: &Path) -> Vec<String> {
    let name =
        |line| serde_json::from_str::<Value>(line).unwrap()["event"].as_str().unwrap().into();
    let journal = home.read(project.join(JOURNAL));
    journal.lines().map(name).filter(|event| event != "wiki-write").collect()
}

#[test]
fn a_cluster_keeps_its_file_as_it_grows_and_approval_moves_its_draft() {
    let home = Home::new();
    let daemon = home.start();
    let project = watched_project(&home, &[9, 8, 7]);
    let id = home.only_candidate();
    let first = candidate_file(&project);

    daemon.kill();
    record_work(&home, &project, &[1]);
    let _daemon = home.start();
    assert_eq!(home.only_candidate(), id);
    let grown = candidate_file(&project);
    assert_eq!((&grown["cluster_id"], &grown["size"]), (&first["cluster_id"], &4.into()));

    home.ctl(&["defer", &id]).success();
    home.ctl(&["approve", &id, "--name", "rotate-keys"]).success();
    assert!(project.join("skills/rotate-keys/SKILL.md").exists());
    assert!(project.join(".claude/skills/rotate-keys/SKILL.md").exists());
    assert_eq!(files_below(&project.join("skills/drafts")), []);
    let expected =
        "pattern-candidate skill-drafted pattern-candidate-updated skill-deferred skill-approved";
    assert_eq!(our_events(&home, &project).join(" "), expected);
}

#[test]
fn a_rejected_cluster_never_returns() {
    let home = Home::new();
    let _daemon = home.start();
    let project = watched_project(&home, &[9, 8, 7]);
    home.ctl(&["reject", &home.only_candidate(), "--reason", "done by now"]).success();

    record_work(&home, &project, &[3, 2, 1]);

    assert!(home.candidates().is_empty());
    assert!(candidate_file(&project)["rejected_at"].is_string());
    assert_eq!(files_below(&project.join("skills")), []);
}

#[test]
fn a_pending_cluster_outlasts_the_window() {
    let home = Home::new();
    let _daemon = home.start();
    watched_project(&home, &[62, 61, 60]);
    let id = home.only_candidate();

    home.configure("window_hours = 48");

    assert_eq!(home.only_candidate(), id);
    assert_eq!(home.json(&["show", &id])["occurrences"], 3);
}

#[test]
fn a_decision_made_while_the_journal_is_locked_is_carried_out_afterwards() {
    let home = Home::new();
    let _daemon = home.start();
    let project = watched_project(&home, &[9, 8, 7]);
    let id = home.only_candidate();
    let lock = home.write(project.join("memory/.lock"), "pid=1\n");

    home.ctl(&["reject", &id]).exits(1).says("Your decision is stored");
    std::fs::remove_file(lock).unwrap();

    assert!(home.candidates().is_empty());
    assert_eq!(home.json(&["status"])["warnings"], json!([]));
    assert_eq!(our_events(&home, &project).last().unwrap(), "skill-rejected");
}

#[test]
fn an_unwatched_project_is_left_alone() {
    let home = Home::new();
    let _daemon = home.start();
    let project = watched_project(&home, &[9, 8]);
    assert_eq!(home.json(&["unwatch", project.to_str().unwrap()])["changed"], true);

    record_work(&home, &project, &[3, 2, 1]);

    assert!(home.candidates().is_empty());
    assert!(our_events(&home, &project).is_empty());
    home.ctl(&["watch", "nowhere"]).exits(1).says("nowhere");
}

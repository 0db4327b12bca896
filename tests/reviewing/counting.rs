//! What counts as one sighting, and as one project.

use std::fs;

use serde_json::Value;

use super::{files_below, log_stumbles, patterns, stumble};
use crate::support::{Home, Run, Transcript, days_ago, hours_ago};

/// The same records, as a fork writes them: under another session id, at later times.
fn forked(lines: &str, session: &str, hours: i64) -> String {
    let fork = |line: &str| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["sessionId"] = session.into();
        record["timestamp"] = hours_ago(hours).to_string().into();
        format!("{record}\n")
    };
    lines.lines().map(fork).collect()
}

#[test]
fn a_session_forked_three_times_is_one_sighting_whichever_log_comes_first() {
    let home = Home::new();
    let mut original = stumble(&home.project("shop"), "mypy", days_ago(5));
    let lines = original.prompt("thanks").take_lines();
    let fork = |n: i64| {
        let name = format!("fork-{n}");
        home.write(format!(".claude/projects/shop/{name}.jsonl"), forked(&lines, &name, 30 * n));
    };
    fork(1);
    let daemon = home.start();
    home.json(&["status"]);
    home.write(original.log_path(), &lines);
    home.json(&["status"]);
    daemon.stop();
    fork(2);
    fork(3);
    let _daemon = home.start();

    let read = &home.json(&["status"])["read"];
    assert_eq!((&read["tool_calls"], &read["prompts"]), (&2.into(), &1.into()));
    assert_eq!(home.candidates(), [Value::Null; 0]);
    let strike = patterns(&home).into_iter().find(|each| each["kind"] == "fix").unwrap();
    let evidence = &home.json(&["show", strike["id"].as_str().unwrap()])["evidence"];
    assert_eq!(evidence.as_array().unwrap().len(), 1);
    assert_eq!(evidence[0]["session"], *original.session);
}

#[test]
fn a_call_read_before_its_result_counts_once_and_with_that_result() {
    let home = Home::new();
    let project = home.project("shop");
    let mut daemon = home.start();
    for day in [2, 1] {
        let mut session = stumble(&project, "mypy", days_ago(day));
        for line in session.take_lines().split_inclusive('\n') {
            home.append(session.log_path(), line);
            home.json(&["status"]);
            if day == 1 {
                daemon.kill();
                daemon = home.start();
            }
        }
    }
    assert_eq!(home.json(&["status"])["read"]["tool_calls"], 4);
    assert_eq!(home.json(&["show", &home.only_candidate()])["occurrences"], 2);
}

#[test]
fn sessions_that_run_our_commands_or_print_a_draft_change_no_count() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 9);
    let _daemon = home.start();
    let (id, before) = (home.only_candidate(), patterns(&home));
    let (shown, listed) = (home.ctl(&["show", &id]).stdout, home.ctl(&["list", "--json"]).stdout);
    let draft = home.folders().drafts().join(&id).join("RULE.md");

    for day in 1..=4 {
        let mut session = Transcript::claude(&project, days_ago(day));
        session
            .shell_with("patternctl list --json", 0, &listed)
            .shell_with(&format!("patternctl show {id}"), 0, &shown)
            .shell_with(&format!("cat {}", draft.display()), 0, &home.read(&draft));
        home.log(&mut session);
    }

    assert_eq!(patterns(&home), before);
}

#[test]
fn subfolders_and_deleted_worktrees_are_one_project_but_a_namesake_is_not() {
    let home = Home::new();
    let (shop, namesake) = (home.project("shop"), home.project("other/shop"));
    fs::create_dir(shop.join("web")).unwrap();
    let folders = [&shop, &shop.join("web"), &shop.join(".claude/worktrees/x"), &namesake];
    for (day, folder) in (1..).zip(folders) {
        let mut session = Transcript::claude(folder, days_ago(day));
        let error = "error: the `DATABASE_URL` variable must be set";
        home.log(session.shell_failed("cargo build", error).shell("SQLX_OFFLINE=true cargo build"));
    }
    let _daemon = home.start();

    let sightings_in = |folder: &std::path::Path| {
        let listed =
            home.json(&["list", "--all", "--kind=fix", "--project", folder.to_str().unwrap()]);
        let patterns = listed["patterns"].as_array().unwrap().iter();
        patterns.map(|pattern| pattern["occurrences"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(sightings_in(&shop), [3]);
    assert_eq!(sightings_in(&shop.join("web")), [3]);
    assert_eq!(sightings_in(&namesake), [1]);
}

#[test]
fn a_scan_is_the_same_twice_and_in_any_file_order_and_writes_nothing() {
    let home = Home::new();
    let mut logs = Vec::new();
    for (project, tool) in [("shop", "mypy"), ("shop", "ruff"), ("blog", "black")] {
        for day in 1..=3 {
            logs.push(home.log(&mut stumble(&home.project(project), tool, days_ago(day))));
        }
    }
    logs.push(home.write("copy.jsonl", forked(&home.read(&logs[0]), "copy", 1)));
    let before = files_below(home.path());
    let scan = |logs: &[_]| {
        let arguments = ["scan", "--all", "--json", "--now=latest"];
        let mut document =
            Run::of(home.patternctl().args(arguments).args(logs), "").success().json();
        document["sources"].take();
        document
    };

    let first = scan(&logs);
    assert_eq!(first["candidates"].as_array().unwrap().len(), 3);
    assert_eq!(scan(&logs), first);
    logs.reverse();
    assert_eq!(scan(&logs), first);
    assert_eq!(files_below(home.path()), before);
}

#[test]
fn the_daemon_and_a_scan_find_the_same() {
    let home = Home::new();
    log_stumbles(&home, &home.project("shop"), "mypy", 9);
    log_stumbles(&home, &home.project("blog"), "ruff", 4);
    let _daemon = home.start();

    let scanned = home.json(&["scan"]);
    assert_eq!(scanned["candidates"], Value::from(home.candidates()));
    assert_eq!(scanned["read"], home.json(&["status"])["read"]);
}

#[test]
fn a_scan_at_an_earlier_time_does_not_see_what_came_later() {
    let home = Home::new();
    log_stumbles(&home, &home.project("shop"), "mypy", 200);

    let occurrences =
        |now: &str| home.json(&["scan", "--now", now])["candidates"][0]["occurrences"].clone();
    assert_eq!(occurrences("latest"), 3);
    assert_eq!(occurrences(&hours_ago(24 * 199 - 1).to_string()), 2);
    assert_eq!(home.json(&["scan"])["candidates"], Value::Array(vec![]));
}

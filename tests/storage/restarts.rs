//! Totals, the window and the database's files over a daemon's life.

use std::os::unix::fs::PermissionsExt;

use crate::reviewing::{files_below, log_stumbles, patterns, stumble};
use crate::support::{Home, Transcript, days_ago, hours_ago};

#[test]
fn totals_window_and_patterns_come_back_without_the_logs() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 9);
    home.log(stumble(&project, "ruff", hours_ago(1)).prompt("carry on"));
    home.log(&mut stumble(&project, "black", days_ago(400)));
    let daemon = home.start();
    let (status, before) = (home.json(&["status"]), patterns(&home));
    assert_eq!(
        (&status["read"]["tool_calls"], &status["window"]["events"]),
        (&10.into(), &3.into())
    );
    daemon.stop();

    std::fs::remove_dir_all(home.join(".claude/projects")).unwrap();
    let _daemon = home.start();

    for _ in ["from stored results", "from the evidence"] {
        let again = home.json(&["status"]);
        for field in ["read", "window", "pending"] {
            assert_eq!(again[field], status[field], "{field}");
        }
        assert_eq!(patterns(&home), before);
    }
}

#[test]
fn a_restart_lists_the_same_queue_unless_a_project_changed_meanwhile() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 30);
    let daemon = home.start();
    let before = home.candidates();
    daemon.stop();

    let daemon = home.start();
    assert_eq!(home.candidates(), before);
    daemon.stop();

    home.write(project.join("CLAUDE.md"), before[0]["action"].as_str().unwrap());
    let _daemon = home.start();
    assert!(home.candidates().is_empty());
}

#[test]
fn questions_write_nothing_and_no_file_is_open_to_others() {
    let home = Home::new();
    log_stumbles(&home, &home.project("shop"), "mypy", 3);
    home.configure("notifications = false");
    let _daemon = home.start();
    let id = home.only_candidate();
    let stored = || {
        let mut files = files_below(&home.folders().data);
        files.retain(|(path, _)| !path.to_string_lossy().ends_with("-shm"));
        files
    };
    let before = stored();

    for question in [&["status"][..], &["list", "--all"], &["show", &id], &["instincts"]] {
        home.json(question);
    }

    assert!(stored() == before);
    for path in [home.folders().data, home.folders().database()] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn status_keeps_answering_through_a_burst_and_misses_no_line() {
    let home = Home::new();
    let mut session = Transcript::claude(home.project("shop"), hours_ago(5));
    let _daemon = home.start();

    for burst in 1..=5 {
        for call in 0..1000 {
            session.read(&format!("src/{burst}/{call}.rs"), "fn main() {}");
        }
        home.log(&mut session);
        assert_eq!(home.json(&["status"])["read"]["tool_calls"], burst * 1000);
    }
}

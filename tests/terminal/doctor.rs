//! `doctor` fails only for a real fault, and names a remedy for all that it finds.

use serde_json::Value;

use crate::support::Home;

#[track_caller]
fn check(home: &Home, exit_code: i32, name: &str) -> Value {
    let diagnosis = home.ctl(&["doctor", "--json"]).exits(exit_code).json();
    let checks = diagnosis["checks"].as_array().unwrap();
    assert!(checks.iter().all(|check| (check["level"] == "ok") == check["remedy"].is_null()));
    checks.iter().find(|check| check["name"] == name).unwrap().clone()
}

#[test]
fn a_fresh_machine_has_notes_but_no_fault_and_stays_untouched() {
    let home = Home::new();

    assert_eq!(check(&home, 0, "socket")["level"], "note");
    assert_eq!(check(&home, 0, "sources")["level"], "note");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_daemon_that_died_is_a_fault_and_one_that_was_stopped_is_not() {
    let home = Home::new();
    let daemon = home.start();
    assert_eq!(check(&home, 0, "socket")["level"], "ok");
    daemon.kill();
    assert_eq!(check(&home, 1, "socket")["level"], "fault");

    home.start().stop();
    assert_eq!(check(&home, 0, "socket")["level"], "note");
}

#[test]
fn broken_settings_are_a_fault_with_their_line() {
    let home = Home::new();
    home.configure("\nwindow_hours = 500");

    home.ctl(&["doctor"]).exits(1).says("line 2: `window_hours`");
}

#[test]
fn a_damaged_database_is_a_fault_and_is_left_as_it_is() {
    let home = Home::new();
    let file = home.write(home.folders().database(), "not a database".repeat(100));

    assert_eq!(check(&home, 1, "database")["level"], "fault");
    assert_eq!(home.read(file), "not a database".repeat(100));
}

#[test]
fn settings_that_keep_an_agent_from_logging_are_pointed_out() {
    let home = Home::new();

    home.write(".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SKIP_PROMPT_HISTORY": "1"}}"#);
    home.ctl(&["doctor"]).success().says("keeps Claude Code from writing transcripts");

    home.write(".claude/settings.json", "\u{feff}{\"cleanupPeriodDays\": 1}");
    home.ctl(&["doctor"]).success().says("deletes transcripts after 1 day");
}

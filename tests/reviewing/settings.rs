//! The user's settings and a project's own files, while the daemon runs.

use super::{log_stumbles, our_files_with, saying};
use crate::support::{Home, days_ago, hours_ago};

#[test]
fn settings_are_reloaded_and_the_last_good_ones_outlast_an_error_and_a_restart() {
    let home = Home::new();
    log_stumbles(&home, &home.project("shop"), "mypy", 3);
    let daemon = home.start();
    assert_eq!(home.json(&["status"])["pending"], 1);

    home.configure("min_confidence = 0.99\nwindow_hours = 50");
    assert_eq!(home.json(&["status"])["pending"], 0);
    home.configure("min_confidence = 0.5\nwindow_hours = 5");
    home.ctl(&["status"]).says("window_hours");
    daemon.stop();
    let _daemon = home.start();

    let status = home.json(&["status"]);
    assert_eq!((&status["pending"], &status["window"]["hours"]), (&0.into(), &50.into()));
    home.configure("");
    let status = home.json(&["status"]);
    assert_eq!((&status["pending"], &status["warnings"][0]), (&1.into(), &().into()));
}

#[test]
fn an_excluded_project_is_never_stored() {
    let home = Home::new();
    home.configure("exclude = ['~/clients/*']");
    log_stumbles(&home, &home.project("clients/quokka"), "wombat", 3);
    log_stumbles(&home, &home.project("shop"), "mypy", 3);
    let _daemon = home.start();

    home.only_candidate();
    assert_eq!(home.json(&["scan"])["candidates"].as_array().unwrap().len(), 1);
    assert_eq!(
        [our_files_with(&home, "quokka"), our_files_with(&home, "wombat")].concat().len(),
        0
    );
}

#[test]
fn excluding_a_project_erases_what_was_stored() {
    let home = Home::new();
    log_stumbles(&home, &home.project("clients/quokka"), "wombat", 3);
    let _daemon = home.start();
    home.only_candidate();

    home.configure("exclude = ['~/clients/*']");

    assert!(home.candidates().is_empty());
    assert_eq!(
        [our_files_with(&home, "quokka"), our_files_with(&home, "wombat")].concat().len(),
        0
    );
}

#[test]
fn a_budget_file_switches_its_project_off_and_on_again() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 3);
    let _daemon = home.start();
    let id = home.only_candidate();

    let budget = project.join("config/BUDGET.md");
    home.write(&budget, "<!-- limits -->\n---\npattern_detection: false\n---\n");
    assert_eq!(home.json(&["status"])["pending"], 0);
    home.write(&budget, "---\npattern_detection: true\n---\n");
    assert_eq!(home.only_candidate(), id);
}

#[test]
fn a_privacy_mode_decides_what_is_stored_from_the_next_line_on() {
    let home = Home::new();
    let project = home.project("shop");
    let _daemon = home.start();
    home.log(&mut saying(&project, "send the report to first@example.com", days_ago(9)));
    home.json(&["status"]);

    home.write(project.join("PRIVACY.md"), "---\nmode: exact\n---\n");
    home.log(&mut saying(&project, "send the report to second@example.com", hours_ago(1)));
    home.json(&["status"]);

    assert!(our_files_with(&home, "first@example.com").is_empty());
    assert!(!our_files_with(&home, "second@example.com").is_empty());
}

//! A pattern's id, states and history.

use serde_json::Value;

use super::{log_stumbles, patterns, stumble};
use crate::support::{Home, days_ago};

fn states(shown: &Value) -> Vec<&str> {
    let history = shown["history"].as_array().unwrap().iter();
    let mut states: Vec<_> = history.map(|snapshot| snapshot["state"].as_str().unwrap()).collect();
    states.dedup();
    states
}

#[test]
fn a_first_strike_is_listed_and_the_second_promotes_it_under_the_same_id() {
    let home = Home::new();
    let project = home.project("shop");
    home.log(&mut stumble(&project, "mypy", days_ago(2)));
    let _daemon = home.start();

    let strike = patterns(&home).into_iter().find(|each| each["kind"] == "fix").unwrap();
    assert_eq!(strike["review"], "none");
    assert!(strike["rationale"].as_str().unwrap().contains("first strike"));
    home.ctl(&["approve", strike["id"].as_str().unwrap()]).exits(1).says("not a candidate");

    home.log(&mut stumble(&project, "mypy", days_ago(1)));
    assert_eq!(strike["id"], home.only_candidate());
}

#[test]
fn an_id_stays_as_earlier_sightings_arrive_and_the_first_ones_expire() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 50);
    let daemon = home.start();
    let id = home.only_candidate();

    home.log(&mut stumble(&project, "mypy", days_ago(70)));
    assert_eq!(home.only_candidate(), id);
    daemon.stop();
    home.configure("evidence_days = 30");
    log_stumbles(&home, &project, "mypy", 3);
    let _daemon = home.start();

    assert_eq!(home.only_candidate(), id);
    assert_eq!(home.json(&["show", &id])["occurrences"], 3);
}

#[test]
fn each_change_of_state_appends_a_snapshot_with_its_reason() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 60);
    let _daemon = home.start();
    let id = home.only_candidate();

    for days in [20, 1, 1] {
        home.log(&mut stumble(&project, "mypy", days_ago(days)));
        home.json(&["status"]);
    }

    let shown = home.json(&["show", &id]);
    assert_eq!(states(&shown), ["inactive", "weakening", "stable"]);
    assert_eq!(shown["history"].as_array().unwrap().len(), 3);
    assert!(shown["history"][1]["reason"].as_str().unwrap().contains("not seen for"));
}

#[test]
fn patterns_that_merge_keep_the_older_id_and_answer_to_both() {
    let home = Home::new();
    let (first, second) = (home.project("shop"), home.project("shop-again"));
    let log_failures = |project, days: [i64; 2]| {
        for day in days {
            let mut session = crate::support::Transcript::claude(project, days_ago(day));
            let error = "error: the `DATABASE_URL` variable must be set";
            home.log(
                session.shell_failed("cargo build", error).shell("SQLX_OFFLINE=true cargo build"),
            );
        }
    };
    log_failures(&first, [9, 8]);
    let daemon = home.start();
    let older = home.only_candidate();
    log_failures(&second, [7, 6]);
    let ids = home.candidates().into_iter().map(|each| each["id"].as_str().unwrap().to_owned());
    let newer = ids.into_iter().find(|id| *id != older).unwrap();
    daemon.stop();

    // A shared remote shows the two folders to be clones.
    for project in [&first, &second] {
        home.append(
            project.join(".git/config"),
            "[remote \"origin\"]\nurl = https://example.com/shop\n",
        );
        log_failures(project, [3, 2]);
    }
    let _daemon = home.start();

    assert_eq!(home.only_candidate(), older);
    assert_eq!(home.json(&["show", &newer])["id"], older);
}

#[test]
fn a_lesson_that_the_user_has_written_down_is_covered_and_leaves_the_queue() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 3);
    let _daemon = home.start();
    let id = home.only_candidate();

    let action = home.json(&["show", &id])["action"].as_str().unwrap().to_owned();
    home.write(project.join("CLAUDE.md"), action);

    assert!(home.candidates().is_empty());
    home.ctl(&["show", &id]).says("covered by").says("CLAUDE.md");
}

//! Whether an approved rule helped.

use super::{outcome, to_revisit};
use crate::reviewing::{approve, edit, log_stumbles, saying, stumble};
use crate::support::{Home, Transcript, days_ago, hours_ago};

#[test]
fn twelve_clean_sessions_after_approving_a_fix_show_it_working() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 20);
    let _daemon = home.start();
    let id = home.only_candidate();
    approve(&home, &id);
    assert_eq!(outcome(&home, &id)["verdict"], "too_early");

    for day in 1..=12 {
        home.log(Transcript::claude(home.project("blog"), days_ago(day)).shell("ls"));
    }
    assert_eq!(outcome(&home, &id)["verdict"], "too_early");
    for day in 1..=12 {
        home.log(Transcript::claude(&project, days_ago(day)).shell("uv run mypy --check"));
    }

    let outcome = outcome(&home, &id);
    assert_eq!(outcome["verdict"], "working");
    assert_eq!((&outcome["before"], &outcome["after"]), (&1.0.into(), &0.0.into()));
    assert_eq!(to_revisit(&home), 0);
}

#[test]
fn twelve_sessions_that_repeat_the_failure_show_it_ignored_until_it_is_reworded() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 20);
    let _daemon = home.start();
    let id = home.only_candidate();
    let rule = approve(&home, &id);

    for day in 1..=12 {
        home.log(&mut stumble(&project, "mypy", days_ago(day)));
    }
    let ignored = outcome(&home, &id);
    assert_eq!((&ignored["verdict"], &ignored["after"]), (&"ignored".into(), &1.0.into()));
    assert_eq!(to_revisit(&home), 1);

    edit(&home, &id, "Always put `uv run` before `mypy`.\n").success();
    assert!(home.read(rule).contains("Always put `uv run` before `mypy`."));
    assert_eq!(outcome(&home, &id)["verdict"], "too_early");
    assert_eq!(to_revisit(&home), 0);
}

#[test]
fn a_correction_said_twice_more_is_ignored_and_not_proposed_again() {
    let home = Home::new();
    let project = home.project("shop");
    for day in [9, 8] {
        home.log(&mut saying(&project, "no, use pnpm, not npm", days_ago(day)));
    }
    let daemon = home.start();
    let id = home.only_candidate();
    approve(&home, &id);

    for day in [2, 1] {
        home.log(&mut saying(&project, "use pnpm instead of npm", days_ago(day)));
    }

    assert_eq!(outcome(&home, &id)["verdict"], "ignored");
    assert!(home.candidates().is_empty());
    daemon.kill();
    let _daemon = home.start();
    assert_eq!(to_revisit(&home), 1);
    assert_eq!(home.json(&["keep", &id])["review"], "approved");
    assert_eq!(to_revisit(&home), 0);
}

#[test]
fn a_session_that_began_before_approval_is_not_held_against_the_rule() {
    let home = Home::new();
    let project = home.project("shop");
    log_stumbles(&home, &project, "mypy", 9);
    let mut running = stumble(&project, "mypy", hours_ago(3));
    home.log(&mut running);
    let _daemon = home.start();
    let id = home.only_candidate();
    approve(&home, &id);

    for _ in 0..3 {
        running.shell_failed("mypy --check", "zsh: command not found: mypy");
        home.log(running.shell("uv run mypy --check"));
    }

    assert_eq!(outcome(&home, &id)["sessions_after"], 0);
}

#[test]
fn a_rule_approved_for_every_project_is_judged_in_all_and_proposed_in_none() {
    let home = Home::new();
    let say = |project, day| {
        home.log(&mut saying(&home.project(project), "no, use pnpm, not npm", days_ago(day)))
    };
    say("shop", 9);
    say("shop", 8);
    let _daemon = home.start();
    let id = home.only_candidate();
    home.ctl(&["approve", &id, "--global"]).success();

    say("blog", 2);
    say("blog", 1);

    assert!(home.candidates().is_empty());
    assert_eq!(outcome(&home, &id)["verdict"], "ignored");
}

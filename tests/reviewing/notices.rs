//! When the user is told. With no desktop, a notice is a line in the log.

use super::log_stumbles;
use crate::support::Home;

fn notices(log: &str) -> usize {
    log.lines().filter(|line| line.contains("new candidate")).count()
}

/// A notice is given between requests, so after a second answer it has been.
fn settle(home: &Home) {
    home.json(&["status"]);
    home.json(&["status"]);
}

#[test]
fn a_candidate_is_announced_once_even_across_a_restart() {
    let home = Home::new();
    let project = home.project("shop");
    let mut daemon = home.start();
    log_stumbles(&home, &project, "mypy", 9);
    daemon.wait_for_log("new candidate");
    log_stumbles(&home, &project, "mypy", 5);
    settle(&home);
    assert_eq!(notices(&daemon.stop()), 1);

    let daemon = home.start();
    log_stumbles(&home, &project, "mypy", 3);
    settle(&home);
    assert_eq!(notices(&daemon.stop()), 0);
}

#[test]
fn what_the_daily_cap_holds_back_comes_in_one_later_notice() {
    let home = Home::new();
    let project = home.project("shop");
    home.configure("notifications_per_day = 1");
    let daemon = home.start();
    for tool in ["mypy", "ruff", "black"] {
        log_stumbles(&home, &project, tool, 3);
        settle(&home);
    }
    assert_eq!(notices(&daemon.stop()), 1);

    home.configure("notifications_per_day = 2");
    home.start().wait_for_log("2 new candidates");
}

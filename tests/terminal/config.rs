//! `config`, which needs no daemon.

use serde_json::json;

use crate::support::Home;

#[test]
fn setting_a_value_keeps_the_comments_and_reaches_a_running_daemon() {
    let home = Home::new();
    home.configure("# mine\nwindow_hours = 60 # a long weekend\n");
    let _daemon = home.start();

    home.ctl(&["config", "set", "window_hours", "48"]).success().says("window_hours = 48");

    let file = home.read(home.folders().settings_file());
    assert_eq!(file, "# mine\nwindow_hours = 48 # a long weekend\n");
    assert_eq!(home.json(&["status"])["window"]["hours"], 48);
    home.ctl(&["config"]).success().says("(default 72)");
}

#[test]
fn get_prints_the_bare_value_and_unset_brings_back_the_default() {
    let home = Home::new();
    home.ctl(&["config", "set", "similarity", "cosine"]).success();
    home.ctl(&["config", "set", "exclude", r#"["~/a b/*", "/srv"]"#]).success();

    assert_eq!(home.ctl(&["config", "get", "similarity"]).stdout, "cosine\n");
    assert_eq!(home.json(&["config", "get", "exclude"])["value"], json!(["~/a b/*", "/srv"]));
    assert_eq!(home.json(&["config", "unset", "similarity"])["value"], "jaccard");
}

#[test]
fn get_and_set_may_be_left_out() {
    let home = Home::new();

    home.ctl(&["config", "notifications", "off"]).success();

    assert_eq!(home.ctl(&["config", "notifications"]).stdout, "false\n");
}

#[test]
fn a_bad_key_or_value_is_named_and_nothing_is_written() {
    let home = Home::new();

    home.ctl(&["config", "set", "window_hour", "50"]).exits(2).says("window_hours");
    home.ctl(&["config", "set", "window_hours", "5"]).exits(1).says("from 48 to 80");

    assert!(!home.folders().settings_file().exists());
}

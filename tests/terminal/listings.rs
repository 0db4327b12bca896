//! Lists and summaries: what they say when empty, and that log text stays in its place.

use rustix::process::Signal;
use unicode_width::UnicodeWidthStr;

use crate::support::{Home, Transcript, days_ago, hours_ago};

#[test]
fn wide_and_hostile_log_text_fits_and_never_acts_on_the_terminal() {
    let home = Home::new();
    let project = home.project("商店\u{1b}[31m");
    let wide = "找不到配置文件".repeat(8);
    let error =
        format!("error: THEME is not set \u{1b}]0;title\u{7}\u{1b}[2J\u{9b}1m\u{202e}{wide}\r");
    home.log_fix(&project, "render page", &error, "THEME=深色\u{1b}c render page");
    let _daemon = home.start();
    let id = home.only_candidate();

    let screens: [&[&str]; 8] = [
        &["scan", "--all"],
        &["list", "--all"],
        &["show", &id],
        &["review"],
        &["instincts"],
        &["status"],
        &["config"],
        &["doctor"],
    ];
    let acts = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    for arguments in screens {
        let shown = home.ctl(arguments).success().stdout;
        assert!(!shown.contains(acts), "{shown:?}");
        assert!(shown.lines().all(|line| line.width() <= 80), "{shown}");
    }
    assert!(!home.ctl(&["show", &id, "--json"]).stdout.contains(acts));
    assert!(!home.ctl(&["show", "\u{1b}[2J"]).exits(1).stderr.contains(acts));
}

#[test]
fn every_empty_list_says_why() {
    let home = Home::new();
    let _daemon = home.start();
    for command in ["scan", "list", "review", "status"] {
        home.ctl(&[command]).success().says("No agent logs were found").says("~/.codex");
    }
    home.ctl(&["instincts"]).success().says("No instincts yet");

    home.log(Transcript::claude(home.project("shop"), hours_ago(1)).prompt("hi").shell("ls"));
    home.ctl(&["scan"]).success().says("Nothing has recurred enough");
    home.ctl(&["list"]).success().says("list --all");
    home.ctl(&["list", "--kind", "fix"]).success().says("No candidate matches");

    home.ctl(&["disable"]).success();
    home.ctl(&["list"]).success().says("detection is off");
}

#[test]
fn a_scan_of_old_logs_points_to_their_own_time() {
    let home = Home::new();
    home.log(Transcript::claude(home.project("shop"), days_ago(200)).prompt("hi").shell("ls"));

    home.ctl(&["scan"]).success().says("--now latest");
}

#[test]
fn a_first_strike_is_listed_apart_from_the_candidates() {
    let home = Home::new();
    let mut session = Transcript::claude(home.project("shop"), hours_ago(2));
    let error = "error: THEME is not set";
    home.log(session.shell_failed("render page", error).shell("THEME=dark render page"));
    let _daemon = home.start();

    assert!(!home.ctl(&["list"]).success().mentions("THEME"));
    home.ctl(&["list", "--all"]).success().says("First strikes").says("THEME");
}

#[test]
fn the_status_line_is_a_few_words_or_nothing() {
    let home = Home::new();
    let line = |code| {
        let run = home.ctl(&["status", "--line"]).exits(code);
        run.stdout + &run.stderr
    };
    assert_eq!(line(3), "");

    home.log_candidate("shop");
    let daemon = home.start();
    home.only_candidate();
    // On a loaded machine it may rightly give up and print nothing.
    let answered = (0..100).map(|_| line(0)).find(|line| !line.is_empty());
    assert_eq!(answered.unwrap(), "patternd: 1 to review\n");

    daemon.signal(Signal::STOP);
    assert!(["", "patternd: 1 to review\n"].contains(&line(0).as_str()));
    assert_eq!(line(0), "");
}

#[test]
fn watch_takes_a_path_relative_to_the_shell() {
    let home = Home::new();
    let mut session = Transcript::claude(home.project("shop"), hours_ago(1));
    home.write("old logs/a.jsonl", session.prompt("hi").shell("ls").take_lines());
    let _daemon = home.start();

    home.ctl(&["watch", "./old logs/"]).success().says("Watching ~/old logs, which holds 1 log");
    home.ctl(&["status"]).success().says("1 log in ~/old logs");
    home.ctl(&["unwatch", "shop/../old logs"]).success().says("No longer watching");
}

#[test]
fn only_the_best_first_strikes_are_printed_and_the_rest_counted() {
    let home = Home::new();
    for letter in 'a'..='t' {
        let mut session = Transcript::claude(home.project("shop"), hours_ago(2));
        let (tool, variable) = (format!("{letter}tool"), format!("{}_KIT", letter.to_uppercase()));
        session.shell_failed(&tool, &format!("error: {variable} is not set"));
        home.log(session.shell(&format!("{variable}=on {tool}")));
    }
    let _daemon = home.start();
    let rows =
        |text: &str| text.lines().filter(|it| it.split_whitespace().nth(1) == Some("fix")).count();

    for command in ["list", "scan"] {
        let total = home.json(&[command, "--all"])["patterns"].as_array().unwrap().len();
        let run = home.ctl(&[command, "--all"]).success().says("--json");
        assert_eq!(rows(&run.says(&format!("And {} more", total - 15)).stdout), 15);
    }
    assert_eq!(rows(&home.ctl(&["list", "--all", "--kind=fix"]).success().stdout), 20);
}

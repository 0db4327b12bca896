//! What happens only on a terminal: single keys, questions and colour.

use unicode_width::UnicodeWidthStr;

use super::review::two_candidates;
use super::screen::Screen;
use crate::support::Home;

const CTRL_C: char = '\u{3}';

fn open(home: &Home, arguments: &[&str]) -> Screen {
    let mut command = home.patternctl();
    command.args(arguments);
    Screen::open(command, 80)
}

#[test]
fn ctrl_c_keeps_what_was_decided_and_leaves_the_rest() {
    let home = Home::new();
    let (_daemon, [first, second]) = two_candidates(&home);

    let shown = open(&home, &["review"]).press('a').press(CTRL_C).exits(0);

    assert!(shown.contains("1 approved and 1 left for next time."), "{shown}");
    assert_eq!(home.json(&["show", &first])["review"], "approved");
    assert_eq!(home.json(&["show", &second])["review"], "pending");
}

#[test]
fn a_taken_name_is_asked_for_again() {
    let home = Home::new();
    let project = home.log_candidate("shop");
    let _daemon = home.start();
    let name = home.candidates()[0]["name"].as_str().unwrap().to_owned();
    let own = home.write(project.join(format!(".claude/rules/{name}.md")), "Be kind.\n");

    open(&home, &["review"]).press('a').answer("Another name?", "second-try").exits(0);

    assert_eq!(home.read(own), "Be kind.\n");
    assert!(home.read(project.join(".claude/rules/second-try.md")).contains("uv run"));
}

#[test]
fn erasing_asks_first() {
    let home = Home::new();
    home.log_candidate("shop");
    let _daemon = home.start();
    let id = home.only_candidate();

    home.ctl(&["forget", "shop"]).exits(1).says("--yes");
    open(&home, &["forget", "shop"]).answer("[y/N]", "").exits(1);
    assert_eq!(home.only_candidate(), id);

    open(&home, &["forget", "shop"]).answer("[y/N]", "y").exits(0);
    assert!(home.candidates().is_empty());
}

#[test]
fn colour_needs_a_terminal_and_no_objection() {
    let mut home = Home::new();
    home.log_candidate("shop");
    let _daemon = home.start();

    assert!(open(&home, &["list"]).exits(0).contains("\x1b[36m"));
    assert!(!home.ctl(&["list"]).stdout.contains('\x1b'));
    home.set_variable("NO_COLOR", "1");
    assert!(!open(&home, &["list"]).exits(0).contains('\x1b'));
}

#[test]
fn the_fullest_menu_fits_eighty_columns() {
    let mut home = Home::new();
    home.set_variable("NO_COLOR", "1");
    home.configure("refine_command = 'cat'");
    home.log_candidate("shop");
    let _daemon = home.start();

    let shown = open(&home, &["review"]).press('w').press('q').exits(0);

    assert!(shown.contains("re[f]ine") && shown.contains("specificity"), "{shown}");
    assert!(shown.lines().all(|line| line.width() <= 80), "{shown}");
}

use serde_json::{Value, json};

use super::list;
use crate::support::{Home, Run, Transcript, hours_ago};

const RED: &str = "FAILED tests/test_cart.py::test_sum - AssertionError";

/// Analyses a session of `prompt` and then `script`, a word for each call.
fn analyze(prompt: &str, script: &str) -> Value {
    let home = Home::new();
    let mut session = Transcript::claude(home.project("shop"), hours_ago(1));
    session.prompt(prompt);
    for word in script.split_whitespace() {
        match word {
            "read" => session.read("cart.py", "total = 0"),
            "search" => session.shell("rg total"),
            "code" => session.edit("cart.py"),
            "test" => session.edit("tests/test_cart.py"),
            "red" => session.shell_failed("pytest", RED),
            "green" => session.shell("pytest"),
            "complaint" => session.prompt("It is still failing for me"),
            other => panic!("{other} is no call"),
        };
    }
    home.log(&mut session);
    home.json(&["analyze", "session"])
}

#[track_caller]
fn finds(design: &str, prompt: &str, script: &str) {
    let analysis = analyze(prompt, script);
    let pattern = list(&analysis["patterns"]).iter().find(|it| it["name"] == design);
    let pattern = pattern.unwrap_or_else(|| panic!("no {design} in {analysis:#}"));
    assert!(list(&pattern["files"]).contains(&json!("cart.py")));
    assert!(pattern["example"].as_str().unwrap().contains("edit `cart.py`"));
    assert_eq!(analysis["workflow_type"], design);
}

#[track_caller]
fn refuses(design: &str, prompt: &str, script: &str) {
    assert!(list(&analyze(prompt, script)["patterns"]).iter().all(|it| it["name"] != design));
}

#[test]
fn tdd_has_the_failing_test_before_the_code() {
    finds("TDD", "coupons please", "test red code green");
    refuses("TDD", "use TDD for coupons", "code test green");
}

#[test]
fn safe_refactoring_leaves_the_tests_alone() {
    finds("Refactor-Safe", "go on", "green code code green");
    finds("Refactor-Safe", "clean up the cart", "read code green");
    refuses("Refactor-Safe", "add coupons", "green code green");
    refuses("Refactor-Safe", "refactor the cart", "green read code red test green");
}

#[test]
fn systematic_debugging_looks_before_it_edits() {
    finds("Debug-Systematic", "go on", "red search read code green");
    refuses("Debug-Systematic", "debug this systematically", "red code red code green");
}

#[test]
fn exploring_comes_before_implementing() {
    finds("Explore-Then-Implement", "add coupons", "search read read code");
    refuses("Explore-Then-Implement", "explore, then implement coupons", "code search read read");
}

#[test]
fn intent_comes_from_whole_words() {
    for (prompt, intent) in [
        ("Checkout is not working", json!("debug")),
        ("Add a new feature for coupons", json!("implement")),
        ("Reorganize the cart module", json!("refactor")),
        ("Add tests for the cart", json!("test")),
        ("How does the cart work?", json!("explore")),
        ("The latest address prefix", Value::Null),
    ] {
        assert_eq!(analyze(prompt, "read")["intent"], intent, "{prompt}");
    }
}

#[test]
fn what_follows_the_last_edit_tells_whether_it_was_resolved() {
    let fixed = analyze("fix it", "red read code green");
    assert_eq!((&fixed["resolved"], &fixed["success_rate"]), (&json!(true), &json!(0.75)));
    assert_eq!(analyze("fix it", "code red")["resolved"], false);
    assert_eq!(analyze("fix it", "code green complaint")["resolved"], false);
    assert_eq!(analyze("fix it", "green code")["resolved"], Value::Null);
}

#[test]
fn the_session_is_the_named_one_or_this_projects_latest() {
    let home = Home::new();
    home.ctl(&["analyze", "session"]).exits(1).says("no session");
    let [old, new, other] = [("shop", 3), ("shop", 2), ("blog", 1)].map(|(project, hours)| {
        let mut session = Transcript::claude(home.project(project), hours_ago(hours));
        home.log(session.shell("make"));
        session.session
    });
    let mut in_shop = home.patternctl();
    Run::of(in_shop.current_dir(home.join("shop")).args(["analyze", "session"]), "").says(&new);
    home.ctl(&["analyze", "session"]).says(&other);
    home.ctl(&["analyze", "session", &old[..8]]).says(&old);
    home.ctl(&["analyze", "session", "0"]).exits(1).says("give more of the id");
    home.ctl(&["analyze", "session", "zzz"]).exits(1).says("zzz");
}

#[test]
fn code_is_described_with_only_the_designs_that_were_found() {
    let home = Home::new();
    home.write("shop/main.rs", "mod door;\nfn main() {}\n");
    home.write("shop/door.rs", "struct Door;\nimpl Drop for Door { fn drop(&mut self) {} }\n");
    let code = home.json(&["analyze", "code", "shop"]);
    assert_eq!((list(&code["symbols"]).len(), list(&code["patterns"]).len()), (4, 1));
    assert_eq!(code["imports"][0]["target"], "door.rs");
    let shown = home.ctl(&["analyze", "code", "shop", "--all"]).success();
    shown.says("main.rs:2").says("Context Manager").says("fn drop(&mut self)");
    home.ctl(&["analyze", "code", "no-such-folder"]).exits(1).says("no-such-folder");
}

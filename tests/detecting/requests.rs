//! What the user keeps asking for.

use serde_json::json;

use super::{History, assert_holds};

const WORDINGS: [&str; 4] = [
    "can you deploy a preview build?",
    "ok, deploy the preview please",
    "let's get a preview deployed",
    "Deploy previews",
];

#[test]
fn varied_wordings_with_the_same_steps_are_one_skill() {
    let history = History::new();
    history.each(&WORDINGS, |session, wording| {
        session
            .prompt(wording)
            .shell("git status")
            .shell("just bundle")
            .shell("shipit up --env preview")
    });
    let skill = history.only_candidate();
    assert_eq!(
        (&skill["kind"], &skill["form"], &skill["sessions"]),
        (&json!("request"), &json!("skill"), &json!(4))
    );
    assert_holds(&skill["steps"], r#""just bundle","shipit up --env preview""#);
}

#[test]
fn a_request_carries_its_remarks_and_known_failures() {
    let history = History::new();
    history.each(&WORDINGS, |session, wording| {
        session
            .prompt(wording)
            .shell_failed("shipit up", "error: no region is set")
            .shell("shipit up --region eu")
    });
    history.session(5, |session| {
        session.prompt(WORDINGS[0]).refused("shipit up", "always tell me the preview address")
    });
    let skill = history.only_candidate();
    assert_holds(&skill["notes"], "pass `--region`, as in `shipit up --region eu`");
    assert_holds(&skill["notes"], "always tell me the preview address");
}

#[test]
fn a_request_that_rides_on_another_is_a_rule_for_that_moment() {
    let wordings = [
        "commit and update the readme",
        "commit, then update README.md",
        "please commit this and update the readme too",
    ];
    let rule =
        History::new().each(&wordings, |session, wording| session.prompt(wording)).only_candidate();
    assert_holds(&rule["action"], "When you commit, update the readme");
}

#[test]
fn ordinary_unrelated_work_gives_an_empty_queue() {
    let tasks = [
        ("the cart total is off by one cent", "cart", "undefined: roundCents"),
        ("add a coupon field to the checkout form", "coupon", "undefined: Coupon"),
        ("why is the checkout form so slow?", "form", "missing return"),
        (
            "make the checkout form show the coupon discount",
            "discount",
            "declared and not used: rate",
        ),
        ("rename the invoice model to receipt", "receipt", "undefined: Invoice"),
        ("fix the bug in the search box", "search", "missing return"),
        ("fix the bug with empty carts", "empty", "undefined: items"),
        ("fix the bug", "tax", "missing return"),
    ];
    History::new()
        .each(&tasks, |session, (task, file, error)| {
            let path = format!("src/{file}.go");
            session.prompt(task).shell("git status").read(&path, "package shop").edit(&path);
            session.shell_failed("go build ./...", &format!("{path}:4:2: {error}")).edit(&path);
            session
                .shell("go build ./...")
                .shell("go test ./...")
                .prompt("yes, continue")
                .prompt("looks good, commit and push");
            session.shell(&format!("git add {path} && git commit -m 'Change {file}' && git push"))
        })
        .proposes_nothing();
}

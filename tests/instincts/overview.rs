//! `instincts`: decay, sightings by week, gaps and token cost.

use serde_json::json;

use crate::reviewing::{approve, stumble};
use crate::support::{Home, days_ago};

#[test]
fn instincts_show_decay_weeks_gaps_and_what_rules_cost() {
    let home = Home::new();
    let project = home.project("shop");
    for day in [30, 31, 44] {
        home.log(stumble(&project, "mypy", days_ago(day)).prompt("thanks").shell("git status"));
    }
    let _daemon = home.start();

    let overview = home.json(&["instincts"]);
    let instinct = &overview["instincts"][0];
    assert!(instinct["confidence"].as_f64() < instinct["confidence_before_decay"].as_f64());
    assert_eq!(instinct["weekly_sightings"], json!([0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0]));
    assert_eq!(instinct["outcome"], json!(null));
    let lists =
        |list: &str, domain: &str| overview[list].as_array().unwrap().contains(&domain.into());
    assert!(lists("gaps", "git") && lists("untouched", "deployment"));
    assert!(!lists("gaps", instinct["domain"].as_str().unwrap()));
    assert_eq!(overview["tokens_per_session"], 0);

    let id = home.only_candidate();
    let length = home.json(&["show", &id])["draft"].as_str().unwrap().len();
    approve(&home, &id);
    assert_eq!(home.json(&["instincts"])["tokens_per_session"], length.div_ceil(4));
}

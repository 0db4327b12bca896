//! What happens after approval, and learning on demand.

mod learning;
mod overview;
mod rules;
mod skills;

use serde_json::Value;

use crate::support::Home;

#[track_caller]
fn outcome(home: &Home, id: &str) -> Value {
    let instincts = home.json(&["instincts"]);
    let instinct = instincts["instincts"].as_array().unwrap().iter().find(|each| each["id"] == id);
    instinct.unwrap()["outcome"].clone()
}

fn to_revisit(home: &Home) -> Value {
    home.json(&["status"])["to_revisit"].clone()
}

//! Signatures in a project's journal.

use patternd_model::sha256_hex;
use serde_json::{Value, json};

use super::History;
use crate::support::hours_ago;

fn scan(entries: &[(i64, &str)]) -> Vec<Value> {
    let history = History::new();
    let start = hours_ago(0);
    for (hours, summary) in entries {
        let at = start - jiff::SignedDuration::from_hours(*hours);
        let entry = json!({"ts": at, "event": "wiki-write", "target": "NOTES.md", "payload": {"summary": summary}, "hash": format!("h{hours}")});
        history.home.append("shop/memory/patterns/PATTERNS.jsonl", format!("{entry}\n"));
    }
    history.home.json(&["scan", "shop"])["candidates"].as_array().unwrap().clone()
}

#[test]
fn three_alike_entries_are_a_candidate_scored_by_density() {
    let summary = "Decision: Cache prices for the cart page";
    let found = scan(&[
        (1, summary),
        (2, "cache prices for cart page"),
        (3, summary),
        (4, "Cache prices in a file"),
    ]);
    let signature = &found[0]["signature"];
    assert_eq!(
        (found.len(), &signature["verb"], &signature["subject"]),
        (1, &json!("cache"), &json!("prices"))
    );
    assert_eq!(signature["score"], 1.5);
    assert_eq!(signature["cluster_id"], sha256_hex(b"h1\nh2\nh3"));
}

#[test]
fn entries_outside_the_window_do_not_count() {
    assert_eq!(scan(&[(1, "Cache prices"), (2, "Cache prices"), (80, "Cache prices")]).len(), 0);
}

//! Instincts that travel: exported, imported, synced, evolved, promoted, refined and integrated.

mod evolving;
mod exchange;
mod integrating;
mod refining;
mod syncing;

use serde_json::Value;

use crate::support::{Home, Transcript, days_ago};

const LOCAL_ONLY: &str = "---\nmode: local-only\n---\n";

/// Six sessions in which `program` works only through `runner`.
fn log_fix(home: &Home, project: &str, program: &str, runner: &str) {
    let root = home.project(project);
    let error = format!("ImportError: {program} cannot load its settings module");
    for day in 1..=6 {
        let mut session = Transcript::claude(&root, days_ago(day));
        let command = format!("{program} tests");
        home.log(session.shell_failed(&command, &error).shell(&format!("{runner} {command}")));
    }
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_else(|| panic!("no {key} in {value:#}"))
}

/// The candidates that a command proposed or imported.
fn proposed(home: &Home, arguments: &[&str]) -> Vec<Value> {
    home.json(arguments)["candidates"].as_array().unwrap().clone()
}

fn instinct(id: &str, domain: &str, trigger: &str, action: &str) -> String {
    format!(
        "---\nid: {id}\ntrigger: \"{trigger}\"\nconfidence: 0.7\ndomain: {domain}\n---\n\n\
         ## Action\n{action}\n\n"
    )
}

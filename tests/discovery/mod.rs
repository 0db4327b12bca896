//! Repeated sequences, workflows, and the analysis of sessions and code.

mod analyze;
mod discover;
mod draft_files;
mod workflows;

use std::path::Path;

use serde_json::Value;

use crate::support::{Home, Transcript, hours_ago};

const ROUTINE: [&str; 4] =
    ["just schema:dump", "./scripts/gen-client.sh", "just fixtures", "just smoke"];

/// A small seeded generator, so that a failure can be repeated.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }
}

/// Logs a session of `commands` that began `hours` ago.
fn log_commands(home: &Home, project: &Path, hours: i64, commands: &[&str]) {
    let mut session = Transcript::claude(project, hours_ago(hours));
    for command in commands {
        session.shell(command);
    }
    home.log(&mut session);
}

/// The routine in three sessions of the last day.
fn log_routine(home: &Home, project: &Path) {
    (1..=3).for_each(|hours| log_commands(home, project, hours, &ROUTINE));
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn texts(value: &Value) -> Vec<&str> {
    list(value).iter().map(|item| item.as_str().unwrap()).collect()
}

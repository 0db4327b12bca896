//! What reaches the database, byte for byte.

use std::fs;

use crate::support::{Home, Transcript, hours_ago};

const PRIVATE: [&str; 2] = ["kim@example.org", "/home/kim/notes"];

/// Everything in the data folder after one session in a project with the given privacy mode.
fn stored(mode: Option<&str>) -> String {
    let home = Home::new();
    let project = home.project("shop");
    if let Some(mode) = mode {
        home.write(project.join("PRIVACY.md"), format!("---\nmode: {mode}\n---\n"));
    }
    let mut session = Transcript::claude(&project, hours_ago(1));
    session.prompt(&format!("mail {} about {} please", PRIVATE[0], PRIVATE[1]));
    session.shell_with("DB_URL=postgres://u:FAKEPW@db/x make seed", 0, "displayed-output");
    // The call is still waiting for its result when the daemon stops.
    let call = session.shell("deploy --password FAKEPW").take_lines();
    home.write(session.log_path(), call.trim_end().rsplit_once('\n').unwrap().0);

    let daemon = home.start();
    assert_eq!(home.json(&["status"])["read"]["tool_calls"], 2);
    let mut all = daemon.stop();
    for file in fs::read_dir(home.folders().data).unwrap() {
        all += &String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap_or_default());
    }
    assert!(
        all.contains("make seed") && !all.contains("FAKEPW") && !all.contains("displayed-output")
    );
    all
}

#[test]
fn by_default_addresses_and_home_paths_are_not_stored() {
    let stored = stored(None);
    assert!(PRIVATE.iter().all(|private| !stored.contains(private)));
}

#[test]
fn exact_mode_removes_only_secrets() {
    let stored = stored(Some("exact"));
    assert!(PRIVATE.iter().all(|private| stored.contains(private)));
}

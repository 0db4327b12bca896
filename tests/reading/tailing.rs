//! The daemon keeps up with logs that come, go and change.

use std::fs;

use super::prompts_and_skips;
use crate::support::{Home, Transcript, hours_ago};

#[test]
fn nothing_is_lost_or_doubled_when_a_log_is_moved_cut_or_rewritten() {
    let home = Home::new();
    let _daemon = home.start();
    let mut session = Transcript::claude("/srv/shop", hours_ago(1));
    let log = home.join(session.log_path());
    let accidents: [&dyn Fn(); 6] = [
        &|| fs::write(&log, home.read(&log)).unwrap(),
        &|| fs::rename(&log, log.with_extension("jsonl.1")).unwrap(),
        &|| fs::rename(&log, home.join("archived.jsonl")).unwrap(),
        &|| fs::write(&log, "").unwrap(),
        &|| fs::remove_file(&log).unwrap(),
        &|| fs::remove_dir_all(home.join(".claude")).unwrap(),
    ];
    let mut written = 0;
    for accident in accidents {
        for step in [&|| (), accident] {
            step();
            home.log(session.prompt("go on"));
            written += 1;
            assert_eq!(prompts_and_skips(&home), (written, 0));
        }
    }
}

#[test]
fn a_watched_project_gives_its_journal_but_not_its_data_files() {
    let home = Home::new();
    let project = home.project("shop");
    home.write(project.join("fixtures/orders.jsonl"), "{\"order\":1}\n");
    let _daemon = home.start();
    home.ctl(&["watch", "shop"]).success();

    let entry = format!(r#"{{"ts":"{}","event":"wiki-read","target":"a.md"}}"#, hours_ago(1));
    home.write(project.join("memory/patterns/PATTERNS.jsonl"), entry);
    let status = home.json(&["status"]);
    assert_eq!((&status["read"]["files"], &status["window"]["events"]), (&1.into(), &1.into()));
}

#[test]
#[cfg(target_os = "linux")]
fn one_new_line_among_many_idle_logs_is_all_that_is_read() {
    let home = Home::new();
    let mut sessions: Vec<_> =
        (0..5000).map(|_| Transcript::claude("/srv/shop", hours_ago(1))).collect();
    for session in &mut sessions {
        home.append(
            home.log(session.claude_record(serde_json::json!({"type": "system"}))),
            " ".repeat(1000) + "\n",
        );
    }
    let daemon = home.start();
    home.json(&["list"]);
    let bytes_read = || -> u64 {
        let counters = home.read(format!("/proc/{}/io", daemon.pid()));
        counters.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let (before, total) = (bytes_read(), &home.json(&["status"])["read"]["bytes"]);

    let line = sessions[7].prompt("still here").take_lines();
    home.append(sessions[7].log_path(), &line);
    assert_eq!(
        home.json(&["status"])["read"]["bytes"],
        total.as_u64().unwrap() + line.len() as u64
    );
    // The logs hold 5 MB; the allowance is for the database's own pages.
    assert!(bytes_read() - before < 200_000, "{} bytes", bytes_read() - before);
}

#[test]
fn the_project_comes_from_the_records_not_the_logs_folder() {
    let home = Home::new();
    for day in 1..=3 {
        let mut session = Transcript::claude("/srv/my_app.v2/a b", hours_ago(24 * day));
        session
            .shell_failed("pytest", "ModuleNotFoundError: No module named 'httpx'")
            .shell("uv run pytest");
        home.write(format!(".claude/projects/-something-else/{day}.jsonl"), session.take_lines());
    }
    assert_eq!(home.json(&["scan"])["candidates"][0]["project"], "/srv/my_app.v2/a b");
}

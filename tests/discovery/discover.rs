use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::{Dice, ROUTINE, list, log_commands, log_routine, texts};
use crate::support::{Home, Transcript, hours_ago};

fn log_tools(home: &Home, project: &Path, hours: i64, tools: &[&str]) {
    let mut session = Transcript::claude(project, hours_ago(hours));
    for tool in tools {
        match *tool {
            "Read" => session.read("src/invoices/sum.py", "total = 0"),
            "Edit" => session.edit("src/invoices/sum.py"),
            "Bash" => session.shell("pytest"),
            other => session.call(other, json!({"pattern": "total"}), "1 match", false),
        };
    }
    home.log(&mut session);
}

fn three_sessions_of_tools(home: &Home) {
    let project = home.project("shop");
    log_tools(home, &project, 3, &["Read", "Edit", "Bash", "Grep"]);
    log_tools(home, &project, 2, &["Read", "Edit", "Bash", "Grep", "Read"]);
    log_tools(home, &project, 1, &["Read", "Edit", "Bash"]);
}

fn sequences(found: &Value) -> Vec<(String, u64)> {
    let describe =
        |it: &Value| (texts(&it["tool_sequence"]).join(", "), it["occurrences"].as_u64().unwrap());
    list(&found["sequences"]).iter().map(describe).collect()
}

#[test]
fn three_sessions_of_read_edit_bash_give_one_sequence_at_0_84() {
    let home = Home::new();
    three_sessions_of_tools(&home);
    let found = home.json(&["discover", "--level", "tools"]);
    assert_eq!(sequences(&found), [("Read, Edit, Bash".into(), 3)]);
    assert_eq!(found["sequences"][0]["confidence"], 0.84);
    assert_eq!(found["clusters"][0]["occurrences"], 3);
    home.ctl(&["discover", "--level", "tools"]).success().says("0.84 Read → Edit → Bash");
}

#[test]
fn a_shorter_sequence_stays_only_where_it_has_more_sessions() {
    let home = Home::new();
    let project = home.project("shop");
    log_routine(&home, &project);
    log_commands(&home, &project, 4, &[ROUTINE[2], ROUTINE[3], ROUTINE[2], ROUTINE[3]]);
    let expected = [(ROUTINE.join(", "), 3), (ROUTINE[2..].join(", "), 4)];
    assert_eq!(sequences(&home.json(&["discover"])), expected);
    assert_eq!(home.ctl(&["discover"]).stdout.matches("0.8").count(), 1, "overlaps are shown once");
}

#[test]
fn sequences_equal_those_of_trying_every_window() {
    for seed in 0..5 {
        let (home, mut dice) = (Home::new(), Dice(seed));
        let project = home.project("shop");
        let mut windows = BTreeMap::<String, BTreeSet<i64>>::new();
        for session in 1..=6 {
            let tools: Vec<_> = (0..16).map(|_| ["Read", "Edit", "Bash"][dice.roll(3)]).collect();
            log_tools(&home, &project, session, &tools);
            for window in (2..=10).flat_map(|length| tools.windows(length)) {
                windows.entry(window.join(", ")).or_default().insert(session);
            }
        }
        let is_covered = |short: &String, own: &BTreeSet<i64>| {
            windows
                .iter()
                .any(|(long, sessions)| long != short && long.contains(short) && sessions == own)
        };
        let kept = windows.iter().filter(|(it, own)| own.len() >= 3 && !is_covered(it, own));
        let expected: Vec<_> = kept.map(|(it, own)| (it.clone(), own.len() as u64)).collect();
        let mut found = sequences(&home.json(&["discover", "--level", "tools"]));
        assert!(found.is_sorted_by(|a, b| (a.0.len(), a.1) >= (b.0.len(), b.1)), "seed {seed}");
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn failures_and_age_lower_the_confidence() {
    let home = Home::new();
    let project = home.project("shop");
    for hours in [200, 190, 180] {
        let mut session = Transcript::claude(&project, hours_ago(hours));
        session.shell("just seed").shell_with(
            "just smoke",
            i32::from(hours == 200),
            "error: refused",
        );
        home.log(&mut session);
    }
    assert_eq!(sequences(&home.json(&["discover"])), [], "they lie beyond the lookback");
    let found = home.json(&["discover", "--days", "10"]);
    let parts: Vec<_> =
        list(&found["sequences"][0]["confidence_parts"]).iter().map(|it| &it["value"]).collect();
    assert_eq!(parts, [0.24, 0.14, 0.167, 0.075]);
    assert_eq!(sequences(&home.json(&["discover", "--now", "latest"])).len(), 1);
}

#[test]
fn a_matching_domain_of_the_mental_model_adds_a_tenth() {
    let home = Home::new();
    three_sessions_of_tools(&home);
    let confidence_with = |name: &str| {
        let created = json!({"eventType": "EntityCreated", "entityType": "domain", "entityId": name, "payload": {"name": name}});
        home.write("shop/.mental/model.ndjson", format!("{created}\n"));
        home.json(&["discover", "--level", "tools"])["sequences"][0]["confidence"].clone()
    };
    assert_eq!(confidence_with("Invoice"), 0.94);
    assert_eq!(confidence_with("Voice"), 0.84);
}

#[test]
fn a_matching_external_skill_adds_a_twentieth_once_it_is_proven() {
    let home = Home::new();
    let project = home.project("shop");
    log_routine(&home, &project);
    home.write(
        ".agents/.skill-lock.json",
        r#"{"version": 3, "skills": {"schema-tools": {"source": "a/b"}}}"#,
    );
    for expected in [0.84, 0.84, 0.89] {
        home.log(Transcript::claude(&project, hours_ago(5)).skill("schema-tools"));
        assert_eq!(home.json(&["discover"])["sequences"][0]["confidence"], expected);
    }
}

#[test]
fn the_measure_decides_whether_order_matters_and_noise_is_left_out() {
    let home = Home::new();
    let project = home.project("shop");
    let [a, b, c, d] = ROUTINE;
    for run in [&[a, b, c, d][..], &[d, c, b, a], &[b, d, a, c], &["make docs", "make pdf"]] {
        log_commands(&home, &project, 1, run);
    }
    let sizes = |flags: &[&str]| -> Vec<_> {
        let found = home.json(&[&["discover"], flags].concat());
        list(&found["clusters"]).iter().map(|it| list(&it["sessions"]).len()).collect()
    };
    assert_eq!(sizes(&["--similarity", "jaccard"]), [3]);
    assert_eq!(sizes(&["--similarity", "cosine", "--epsilon", "auto"]), [3]);
    assert_eq!(sizes(&["--similarity", "edit_distance"]), [0; 0]);
    assert_eq!(sizes(&["--min-samples", "4"]), [0; 0]);
    assert_eq!(sizes(&["--epsilon", "1"]), [4]);
}

#[test]
fn three_sessions_outrank_thirty_repeats_in_one() {
    let home = Home::new();
    let project = home.project("shop");
    log_routine(&home, &project);
    let mut afternoon = Transcript::claude(&project, hours_ago(5));
    for _ in 0..30 {
        afternoon.prompt("once more").shell("make docs").shell("make pdf");
    }
    home.log(&mut afternoon);
    let found = home.json(&["discover"]);
    let runs: Vec<_> = list(&found["clusters"]).iter().map(|it| &it["occurrences"]).collect();
    assert_eq!(runs, [3, 30]);
}

#[test]
fn a_projects_own_files_tune_its_search() {
    let home = Home::new();
    log_routine(&home, &home.project("shop"));
    home.write("shop/integration.json", r#"{"min_cluster_size": 4, "similarity_threshold": 0.75}"#);
    let settings =
        "---\ndetection:\n  max_sequence_length: 3\n  ignored_tools: [just smoke]\n---\n";
    home.write("shop/.claude/auto-skill.local.md", settings);
    let found = home.json(&["discover"]);
    assert_eq!(sequences(&found), [(ROUTINE[..3].join(", "), 3)]);
    assert_eq!((&found["projects"][0]["epsilon"], &found["clusters"]), (&json!(0.25), &json!([])));
    assert_eq!(list(&home.json(&["discover", "--min-samples", "3"])["clusters"]).len(), 1);

    home.write("shop/integration.json", r#"{"enable_discovery": false}"#);
    home.ctl(&["discover"]).success().says("switch discovery off").says("Nothing repeats");
}

#[test]
fn a_missing_folder_or_a_bad_setting_is_named() {
    let home = Home::new();
    log_routine(&home, &home.project("shop"));
    home.ctl(&["discover", "no-such-logs"]).exits(1).says("no-such-logs");
    home.ctl(&["discover", "--project", "elsewhere"]).exits(1).says("elsewhere");
    home.ctl(&["discover", "--epsilon", "1.5"]).exits(2).says("--epsilon");
    home.write("shop/integration.json", r#"{"similarity_threshold": 7}"#);
    home.ctl(&["discover"]).exits(1).says("integration.json").says("similarity_threshold");
    log_routine(&home, &home.project("blog"));
    home.ctl(&["discover"]).success().says("similarity_threshold").says("just smoke");
}

#[test]
fn with_no_session_at_all_it_says_where_it_looked_and_to_name_watched_paths() {
    let home = Home::new();

    let run = home.ctl(&["discover"]).success().says(".claude").says("discover PATH");
    assert!(run.mentions("Watched paths") && !run.mentions("--days"));
    home.ctl(&["analyze", "session"]).exits(1).says(".claude").says("watched").says("--logs PATH");
}

//! `start`, `stop`, `restart` and `uninstall` where no service manager runs.

use serde_json::json;

use crate::support::{Cleanup, Home, Run};

#[test]
fn start_names_the_agents_the_best_three_and_the_next_command() {
    let home = Home::new();
    let _cleanup = Cleanup(&home);
    home.log_candidates("shop", 4);

    let run = home.ctl(&["start"]).success().says("Found claude-code (12 logs)");

    let run = run.says("4 candidates in all").says("Next: `patternctl review`");
    assert!(run.mentions("3. ") && !run.mentions("4. "), "{}", run.stdout);
    assert_eq!(run.stderr, "", "no progress bar without a terminal");
}

#[test]
fn start_without_logs_says_where_it_looked() {
    let home = Home::new();
    let _cleanup = Cleanup(&home);

    home.ctl(&["start"]).success().says("~/.claude/projects").says("patternctl watch PATH");
}

#[test]
fn starting_and_stopping_twice_does_no_harm_and_restart_gives_a_new_process() {
    let home = Home::new();
    let _cleanup = Cleanup(&home);

    let (first, second) = (home.json(&["start"]), home.json(&["start"]));
    assert_eq!([&first["started"], &second["started"]], [true, false]);
    assert_eq!(first["manager"], "detached");
    assert_eq!(first["status"]["pid"], second["status"]["pid"]);
    assert_ne!(first["status"]["pid"], home.json(&["restart"])["status"]["pid"]);

    assert_eq!(home.json(&["stop"]), json!({"stopped": true}));
    assert_eq!(home.json(&["stop"]), json!({"stopped": false}));
    home.ctl(&["list"]).exits(3).says("patternctl start");
}

#[test]
fn several_starts_at_once_all_end_with_the_same_daemon() {
    let home = Home::new();
    let _cleanup = Cleanup(&home);

    let pids: Vec<_> = std::thread::scope(|scope| {
        let start = || home.json(&["start"])["status"]["pid"].take();
        let starts: Vec<_> = (0..6).map(|_| scope.spawn(start)).collect();
        starts.into_iter().map(|start| start.join().unwrap()).collect()
    });

    assert!(pids.iter().all(|pid| *pid == pids[0]), "{pids:?}");
}

#[test]
fn start_passes_on_why_the_daemon_refused_to_run() {
    let mut home = Home::new();
    home.set_variable("PATTERND_HOME", home.join("deep".repeat(30)));

    home.ctl(&["start"]).exits(1).says("did not start").says("a shorter folder");
}

#[test]
fn a_client_without_its_daemon_program_says_so() {
    let home = Home::new();
    let client = home.install(env!("CARGO_BIN_EXE_patternctl"), "bin/patternctl");

    Run::of(home.command(client).arg("scan").env("PATH", ""), "").exits(1).says("install both");
}

#[test]
fn undo_and_uninstall_lead_back_to_a_clean_machine() {
    let home = Home::new();
    let _cleanup = Cleanup(&home);
    let project = home.log_candidate("shop");
    home.configure("window_hours = 50");
    home.ctl(&["start"]).success();
    let id = home.only_candidate();
    home.ctl(&["approve", &id]).success();

    home.ctl(&["undo", &id]).success();
    home.ctl(&["uninstall"]).success().says("uninstall --erase");
    assert!(home.folders().database().exists());
    home.ctl(&["uninstall", "--erase"]).exits(1).says("--yes");
    home.ctl(&["uninstall", "--erase", "--yes"]).success();

    assert!(!home.folders().data.exists() && !home.folders().settings.exists());
    assert_eq!(project.read_dir().unwrap().count(), 1, "only .git is left");
}

#[test]
fn erasing_spares_what_else_a_chosen_folder_holds() {
    let mut home = Home::new();
    home.set_variable("PATTERND_HOME", home.join("mine"));
    let _cleanup = Cleanup(&home);
    home.write("mine/thesis.txt", "years of work");
    home.log_candidate("shop");
    home.ctl(&["start"]).success();
    home.ctl(&["reject", &home.only_candidate()]).success();

    home.ctl(&["uninstall", "--erase", "--yes"]).success();

    let left: Vec<_> = home.join("mine").read_dir().unwrap().flatten().collect();
    assert_eq!(left.iter().map(|entry| entry.file_name()).collect::<Vec<_>>(), ["thesis.txt"]);
}

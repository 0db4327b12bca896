use std::fs::File;

use super::{LOCAL_ONLY, log_fix, text};
use crate::support::{Daemon, Home, Transcript, days_ago};

const REWORD: &str =
    r#"cat > "$HOME/input"; printf "~~~markdown\n- Always use uv.\n~~~\n" | tr "~" "\140""#;

fn with_candidate() -> (Home, Daemon, String) {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    let daemon = home.start();
    let id = home.only_candidate();
    (home, daemon, id)
}

fn use_command(home: &Home, command: &str, more: &str) {
    home.configure(&format!("refine_command = '{command}'\n{more}"));
}

fn draft(home: &Home, id: &str) -> String {
    text(&home.json(&["show", id]), "draft").to_owned()
}

#[test]
fn the_users_command_rewords_a_draft_and_the_wording_is_exported() {
    let (home, _daemon, id) = with_candidate();
    let before = draft(&home, &id);
    home.ctl(&["refine", &id]).exits(1).says("refine is off");
    use_command(&home, REWORD, "");

    home.ctl(&["refine", &id]).success().says("+ - Always use uv.");

    assert!(home.read("input").ends_with(&before) && home.read("input").contains("ImportError"));
    assert_eq!(draft(&home, &id), "- Always use uv.\n");
    home.ctl(&["export"]).success().says("## Action Always use uv.");
}

#[test]
fn a_failure_leaves_the_draft_as_it_was_and_counts_towards_the_cap() {
    let (home, _daemon, id) = with_candidate();
    let before = draft(&home, &id);
    let limits = "refine_per_day = 5\nrefine_timeout_seconds = 1";

    for (command, complaint) in [
        ("echo no credit >&2; exit 4", "no credit"),
        ("true", "nothing for the agent to read"),
        (r#"echo "- Run \$ARGUMENTS""#, "fill in an argument"),
        ("yes", "over 1 MiB"),
        ("tail -f /dev/null", "stopped after 1 s"),
        (REWORD, "capped at 5 runs"),
    ] {
        use_command(&home, command, limits);
        home.ctl(&["refine", &id]).exits(1).says(complaint);
    }
    assert_eq!(draft(&home, &id), before);
}

#[test]
fn it_runs_one_at_a_time_and_never_for_a_local_only_project() {
    let (home, _daemon, id) = with_candidate();
    use_command(&home, REWORD, "");
    let running = File::open(home.write(home.folders().data.join("refine/runs"), "")).unwrap();
    running.lock().unwrap();
    home.ctl(&["refine", &id]).exits(1).says("another refine");
    running.unlock().unwrap();

    home.write("shop/PRIVACY.md", LOCAL_ONLY);
    home.ctl(&["refine", &id]).exits(1).says("local-only");
    assert!(!home.join("input").exists());
}

#[test]
fn an_installed_rule_is_rewritten_only_on_request() {
    let (home, _daemon, id) = with_candidate();
    use_command(&home, REWORD, "");
    let rule = home.json(&["approve", &id])["written"][0].as_str().unwrap().to_owned();

    home.ctl(&["refine", &id]).exits(1).says("--yes");
    home.ctl(&["refine", &id, "--yes"]).success();

    assert!(home.read(rule).contains("- Always use uv.\n"));
}

#[test]
fn the_commands_own_sessions_are_never_mined() {
    let (home, _daemon, id) = with_candidate();
    use_command(&home, r#"pwd > "$HOME/folder"; echo "- Use uv.""#, "");
    home.ctl(&["refine", &id]).success();

    for day in 1..=3 {
        let mut session = Transcript::claude(home.read("folder").trim(), days_ago(day));
        session.prompt("no, always use tabs, never spaces");
        home.log(
            session.shell_failed("ruff .", "zsh:1: command not found: ruff").shell("uvx ruff ."),
        );
    }

    assert_eq!(home.json(&["list", "--all"])["patterns"].to_string().matches("ruff").count(), 0);
    assert_eq!(home.only_candidate(), id);
}

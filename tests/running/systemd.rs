//! The user unit, against a stand-in for `systemctl` that records its calls.

use std::path::Path;

use crate::support::{Cleanup, Home, Run};

const UNIT: &str = ".config/systemd/user/patternd.service";

/// The manager serves the home folder `managed`, a shell word.
fn home_with_manager(managed: &str) -> Home {
    let mut home = Home::new();
    let daemon = env!("CARGO_BIN_EXE_patternd");
    let systemctl = format!(
        r#"echo "$*" >> "$HOME/calls"
        case $2 in
            show-environment) echo HOME={managed} ;;
            enable) '{daemon}' --background > /dev/null 2>&1 & ;;
        esac"#
    );
    home.script("tools/systemctl", &systemctl);
    let path = format!("{}:{}", home.join("tools").display(), std::env::var("PATH").unwrap());
    home.set_variable("PATH", path);
    home.write("run/.keep", "");
    home.set_variable("XDG_RUNTIME_DIR", home.join("run"));
    home
}

#[test]
fn start_installs_and_enables_the_unit_and_uninstall_removes_it() {
    let mut home = home_with_manager("$HOME");
    home.set_variable("CODEX_HOME", home.join("my codex"));
    let _cleanup = Cleanup(&home);

    home.ctl(&["start"]).success().says("under systemd");
    let unit = home.read(UNIT);
    assert!(unit.contains(&format!("ExecStart=\"{}\"", env!("CARGO_BIN_EXE_patternd"))), "{unit}");
    assert!(unit.contains(&format!("\"CODEX_HOME={}\"", home.join("my codex").display())));
    assert!(home.read("calls").contains("--user enable --now patternd.service"));

    home.ctl(&["uninstall"]).success();
    assert!(home.read("calls").contains("--user stop patternd.service"));
    assert!(!home.join(UNIT).exists());
    home.ctl(&["status"]).exits(3);
}

#[test]
fn a_manager_that_serves_another_home_is_left_alone() {
    let home = home_with_manager("$HOME/tools");
    let _cleanup = Cleanup(&home);

    assert_eq!(home.json(&["start"])["manager"], "detached");

    assert_eq!(home.read("calls"), "--user show-environment\n");
    assert!(!home.join(UNIT).exists());
}

#[test]
#[ignore = "needs systemd-analyze"]
fn the_unit_is_valid_with_awkward_paths() {
    let mut home = home_with_manager("$HOME");
    home.set_variable("CLAUDE_CONFIG_DIR", home.join("100% \"odd\" $place"));
    let _cleanup = Cleanup(&home);
    home.install(env!("CARGO_BIN_EXE_patternd"), "my 100%h tools/patternd");
    let client = home.install(env!("CARGO_BIN_EXE_patternctl"), "my 100%h tools/patternctl");
    Run::of(home.command(client).arg("start"), "").success();

    let verify = |unit: &Path| {
        let arguments = ["--user", "verify", "--recursive-errors=no"];
        Run::of(home.command("systemd-analyze").args(arguments).arg(unit), "")
    };

    assert_eq!(verify(&home.join(UNIT)).success().stderr, "");
    let misspelt = home.write("bad.service", home.read(UNIT).replace("Nice=", "Nise="));
    verify(&misspelt).exits(1);
}

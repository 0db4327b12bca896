use std::fs::File;

use super::{LOCAL_ONLY, instinct, log_fix, proposed, text};
use crate::support::{Home, Transcript, days_ago};

#[test]
fn an_export_gives_another_home_the_same_instincts_pending_and_only_once() {
    let (ours, theirs) = (Home::new(), Home::new());
    log_fix(&ours, "shop", "pytest", "uv run");
    let mut session = Transcript::claude(ours.project("shop"), days_ago(1));
    let error = "ImportError: pytest cannot load its settings module";
    ours.log(session.shell_failed("pytest walrus", error).shell("uv run pytest walrus"));
    let _daemons = [ours.start(), theirs.start()];
    let id = ours.only_candidate();
    ours.ctl(&["approve", &id]).success();
    let file = ours.join("team.md").display().to_string();
    assert_eq!(ours.json(&["export", &file])["exported"], 1);
    assert!(
        !ours.read(&file).contains("walrus")
            && !ours.read(&file).contains(ours.path().to_str().unwrap())
    );

    let project = theirs.project("store");
    theirs.ctl(&["import", &file, "--project", "store"]).success().says("Queued 1 candidate");

    let (original, copy) =
        (ours.json(&["show", &id]), theirs.json(&["show", &theirs.only_candidate()]));
    for field in [
        "name", "kind", "form", "title", "trigger", "action", "steps", "notes", "domain", "scope",
        "draft",
    ] {
        assert_eq!(copy[field], original[field], "{field}");
    }
    assert!(
        (copy["confidence"].as_f64().unwrap() - original["confidence"].as_f64().unwrap()).abs()
            < 0.001
    );
    assert_eq!(
        (text(&copy, "review"), text(&copy, "project")),
        ("pending", project.to_str().unwrap())
    );
    assert!(!project.join(".claude").exists());

    let before = theirs.json(&["list", "--all"]);
    assert_eq!(theirs.json(&["import", &file, "--project", "store"])["unchanged"], 1);
    assert_eq!(theirs.json(&["list", "--all"]), before);
    assert_eq!(ours.json(&["import", &file])["unchanged"], 1);
}

#[test]
fn an_import_outlives_a_restart_and_a_rejected_one_stays_away() {
    let home = Home::new();
    let file = instinct("a", "git", "when committing", "Sign it.");
    home.write("a.md", &file);
    let daemon = home.start();
    assert_eq!(proposed(&home, &["import", "a.md", "--dry-run"]).len(), 1);
    assert!(home.candidates().is_empty());
    home.ctl(&["import", "a.md"]).success();
    daemon.stop();

    let _daemon = home.start();
    home.write("a.md", file.replace("0.7", "0.8"));
    assert_eq!(proposed(&home, &["import", "a.md"])[0]["confidence"], 0.8);
    home.ctl(&["reject", &home.only_candidate()]).success();
    home.write("a.md", file.replace("0.7", "0.9"));
    assert!(proposed(&home, &["import", "a.md"]).is_empty());
}

#[test]
fn a_learning_log_is_imported_without_its_secrets_or_quotations() {
    let home = Home::new();
    let _daemon = home.start();
    let line = r#"{"id":"obs_a1b2c3","type":"pitfall","pattern":"Seed the database","confidence":0.66,"evidence":["my words"],"details":"Run seed against postgres://u:FAKEPW@db/x"}"#;
    home.write("learning-log.jsonl", format!("\u{feff}{line}\r\n"));

    home.ctl(&["import", "learning-log.jsonl"]).success();

    let shown = home.json(&["show", &home.only_candidate()]).to_string();
    assert!(shown.contains("Seed the database: Run seed"), "{shown}");
    assert!(!shown.contains("FAKEPW") && !shown.contains("my words"), "{shown}");
}

#[test]
fn a_bad_file_is_refused_whole() {
    let home = Home::new();
    let _daemon = home.start();
    let good = instinct("a", "git", "when committing", "Sign it.");

    home.write("bad.md", format!("{good}{}", good.replace("0.7", "lots")));
    home.ctl(&["import", "bad.md"]).exits(1).says("line 14: `confidence`");
    home.write("live.md", format!("{good}{good}## Draft\n> - Run !`id`\n"));
    home.ctl(&["import", "live.md"]).exits(1).says("line 11").says("would run a command");
    File::create(home.join("big.md")).unwrap().set_len((16 << 20) + 1).unwrap();
    home.ctl(&["import", "big.md"]).exits(1).says("over 16 MiB");
    home.ctl(&["import", "absent.md"]).exits(1).says("no such file");

    assert!(home.candidates().is_empty());
}

#[test]
fn a_local_only_project_neither_exports_nor_imports() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    log_fix(&home, "vault", "behave", "poetry run");
    home.write("vault/PRIVACY.md", LOCAL_ONLY);
    let _daemon = home.start();

    let run = home.ctl(&["export"]).success().says("Left out: 1 instinct");
    assert!(run.stdout.contains("pytest") && !run.stdout.contains("behave"));
    home.ctl(&["export", "--project", "vault"]).exits(1).says("local-only");
    home.write("all.md", run.stdout);
    home.ctl(&["import", "all.md", "--project", "vault"]).exits(1).says("local-only");
}

#[test]
fn export_and_report_replace_only_their_own_files_unless_told_to() {
    let home = Home::new();
    home.log_candidate("shop");
    let _daemon = home.start();
    for command in [&["export"][..], &["report", "--output"]] {
        let run = |rest: &[&str]| home.ctl(&[command, rest].concat());
        home.write("AGENTS.md", "Be brief.\n");
        run(&["AGENTS.md"]).exits(1).says("not an earlier").says("--yes");
        assert_eq!(home.read("AGENTS.md"), "Be brief.\n");

        run(&["AGENTS.md", "--yes"]).success();
        assert!(home.read("AGENTS.md").contains("patternd"));
        run(&["AGENTS.md"]).success();
        home.write("AGENTS.md", "");
        run(&["AGENTS.md"]).success();

        run(&["missing/out"]).exits(1).says("no folder ~/missing");
        assert!(!home.join("missing").exists());
    }
}

fn signing(id: &str, scope: &str) -> String {
    let file = instinct(id, "git", "when committing", "Sign it.");
    file.replace("domain:", &format!("scope: {scope}\ndomain:"))
}

#[test]
fn a_lesson_that_a_file_repeats_is_queued_once() {
    let home = Home::new();
    home.project("shop");
    home.write(
        "a.md",
        [signing("a", "project"), signing("b", "global"), signing("c", "project")].concat(),
    );
    let _daemon = home.start();

    let run = home.ctl(&["import", "a.md", "--project", "shop"]).success();

    assert!(!run.says("Queued 1 candidate").says("2 instincts that another").mentions("Already"));
    assert_eq!(home.candidates()[0]["scope"], "global");
}

#[test]
fn an_import_into_an_excluded_project_names_the_setting() {
    let home = Home::new();
    home.project("clients/shop");
    home.configure("exclude = ['~/clients/*']");
    home.write("a.md", signing("a", "project"));
    let _daemon = home.start();

    let run = home.ctl(&["import", "a.md", "--project", "clients/shop"]).success();

    assert!(!run.says("exclude").mentions("local-only"));
}

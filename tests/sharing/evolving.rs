use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{LOCAL_ONLY, instinct, log_fix, proposed, text};
use crate::reviewing::our_files_with;
use crate::support::Home;

fn approve(home: &Home, candidate: &Value) -> String {
    home.json(&["approve", text(candidate, "id")])["written"][0].as_str().unwrap().to_owned()
}

fn global(home: &Home) -> Vec<Value> {
    home.candidates().into_iter().filter(|candidate| candidate["scope"] == "global").collect()
}

#[test]
fn related_instincts_become_one_skill_that_replaces_them_until_it_is_undone() {
    let home = Home::new();
    home.project("shop");
    let file = [
        instinct("sign", "git", "when committing", "Sign each commit."),
        instinct("rebase", "git", "before pushing", "Rebase on main."),
        instinct("branch", "git", "when starting work", "Make a branch."),
        instinct("spelling", "docs", "when writing guides", "Use British spelling."),
    ];
    home.write("all.md", file.concat());
    let _daemon = home.start();
    let imported = proposed(&home, &["import", "all.md", "--project", "shop"]);
    let rule = approve(&home, imported.iter().find(|each| each["name"] == "sign").unwrap());

    let evolved = proposed(&home, &["evolve"]);
    assert_eq!(proposed(&home, &["evolve"]), evolved);
    assert_eq!(evolved.len(), 1);
    assert!(Path::new(&rule).exists());

    let skill = home.read(approve(&home, &evolved[0]));
    assert!(
        ["Sign each", "Rebase on", "Make a branch"].iter().all(|line| skill.contains(line)),
        "{skill}"
    );
    assert!(!skill.contains("British") && !Path::new(&rule).exists());
    assert_eq!(home.candidates().len(), 1);

    home.ctl(&["undo", text(&evolved[0], "id")]).success();
    assert!(Path::new(&rule).exists());
    home.ctl(&["reject", text(&evolved[0], "id")]).success();
    home.write("more.md", instinct("tag", "git", "when releasing", "Annotate tags."));
    home.ctl(&["import", "more.md", "--project", "shop"]).success();
    home.ctl(&["evolve"]).success().says("Nothing to evolve");
}

#[test]
fn the_daemon_proposes_as_global_what_holds_in_two_projects() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    let _daemon = home.start();
    let own_rule = approve(&home, &home.candidates()[0]);
    assert!(proposed(&home, &["promote"]).is_empty());

    log_fix(&home, "blog", "pytest", "uv run");
    let promotions = global(&home);
    assert_eq!(promotions.len(), 1, "{:#?}", home.candidates());
    assert_eq!(proposed(&home, &["promote"])[0]["id"], promotions[0]["id"]);

    assert!(Path::new(&approve(&home, &promotions[0])).starts_with(home.join(".claude/rules")));
    assert!(!Path::new(&own_rule).exists());
    log_fix(&home, "blog", "pytest", "uv run");
    assert_eq!(home.candidates(), [] as [Value; 0]);
}

#[test]
fn another_remedy_or_a_local_only_project_is_no_ground_for_promotion() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    log_fix(&home, "blog", "pytest", "poetry run");
    log_fix(&home, "vault", "pytest", "uv run");
    home.write("vault/PRIVACY.md", LOCAL_ONLY);
    let _daemon = home.start();

    assert_eq!(global(&home), [] as [Value; 0]);
    let private = &proposed(&home, &["list", "--project", "vault"])[0];
    home.ctl(&["promote", text(private, "id")]).exits(1).says("local-only");
}

#[test]
fn a_promotion_goes_when_its_instinct_is_rejected_or_its_project_forgotten() {
    let home = Home::new();
    for project in ["shop", "almanac", "wiki"] {
        log_fix(&home, project, "pytest", "uv run");
    }
    let _daemon = home.start();
    let in_wiki = |each: &Value| text(each, "project").ends_with("wiki");
    let unwanted = home.candidates().into_iter().find(in_wiki).unwrap();

    home.ctl(&["reject", text(&unwanted, "id")]).success();
    let promotion = &proposed(&home, &["promote"])[0];
    assert_eq!(promotion["saved"], "holds in 2 projects");

    approve(&home, promotion);
    home.ctl(&["forget", "almanac", "--yes"]).success();
    assert_eq!(our_files_with(&home, "almanac"), [] as [PathBuf; 0]);
}

#[test]
fn any_one_instinct_can_be_promoted_by_its_id() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    let _daemon = home.start();
    let id = home.only_candidate();

    let promotion = proposed(&home, &["promote", &id]);

    assert_eq!(proposed(&home, &["promote", &id]), promotion);
    assert!(proposed(&home, &["promote"]).is_empty());
    assert_eq!(global(&home), promotion);
}

#[test]
fn the_queue_tells_a_promotion_from_its_members() {
    let home = Home::new();
    log_fix(&home, "shop", "pytest", "uv run");
    log_fix(&home, "blog", "pytest", "uv run");
    let _daemon = home.start();
    let settles = format!("approving {} settles this too", &text(&global(&home)[0], "id")[..8]);

    let run = home.ctl(&["list"]).success().says("In all projects:").says(&settles);

    run.says("Only in ~/shop:").says("Only in ~/blog:");
}

use std::path::Path;

use super::import_skill;
use crate::support::{Home, Run, hours_ago};

#[test]
#[ignore = "needs `agentskills`: pip install skills-ref==0.1.1"]
fn every_installed_skill_passes_the_reference_validator() {
    let home = Home::new();
    for agent in [".claude/settings.json", ".codex/config.toml"] {
        home.write(agent, "");
    }
    let entry = |hours| {
        let payload = r#"{"summary": "Decision: rotate --- the 'staging' certificates: now"}"#;
        format!(r#"{{"ts": "{}", "event": "wiki-write", "payload": {payload}}}"#, hours_ago(hours))
            + "\n"
    };
    home.project("shop");
    home.write("shop/memory/patterns/PATTERNS.jsonl", [3, 2, 1].map(entry).concat());
    let _daemon = home.start();
    home.ctl(&["watch", "shop"]).success();

    let mut ids = vec![home.only_candidate()];
    for (name, trigger) in [
        ("plain", "when shipping".to_owned()),
        ("2026", "when: it's \"quoted\" --- # {flow} [too] \\".into()),
        ("no", "*starred &anchored !tagged".into()),
        ("发布", "当用户说“发布”时".into()),
        (&"long-".repeat(20), "when $ARGUMENTS ".repeat(200)),
    ] {
        ids.push(import_skill(&home, name, &trigger, &["just ship"]));
    }

    for id in ids {
        let written = home.json(&["approve", &id])["written"].as_array().unwrap().clone();
        let paths = written.iter().map(|path| path.as_str().unwrap());
        let for_agents =
            paths.filter(|path| path.ends_with("SKILL.md") && !path.contains("shop/skills"));
        let folders: Vec<_> = for_agents.map(|path| Path::new(path).parent().unwrap()).collect();
        assert_eq!(folders.len(), 2, "{written:?}");
        for folder in folders {
            Run::of(home.command("agentskills").arg("validate").arg(folder), "").success();
        }
    }
}

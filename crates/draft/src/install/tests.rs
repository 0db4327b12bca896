use std::fs;
use std::os::unix::fs::symlink;

use patternd_model::Coverage;

use super::*;
use crate::testing::{Home, draft, rule, skill, strings};

fn plan(home: &Home, pattern: &Pattern, scope: Scope) -> Result<Installation, Refusal> {
    let pattern = Pattern { project: home.project.to_str().unwrap().into(), ..pattern.clone() };
    Installation::plan(&draft(&pattern), &pattern, scope, &home.folders)
}

fn install(home: &Home, pattern: &Pattern) -> Installation {
    let installation = plan(home, pattern, Scope::Project).unwrap();
    installation.apply().unwrap();
    installation
}

#[test]
fn each_agent_that_the_user_has_gets_its_files_and_undo_leaves_no_trace() {
    use Scope::{Global, Project};
    let all = &[".claude", ".codex", ".gemini"][..];
    let skill_files = ".claude/skills/cut-a-release/SKILL.md .agents/skills/cut-a-release/SKILL.md \
        .claude/skills/cut-a-release/PROVENANCE.md .agents/skills/cut-a-release/PROVENANCE.md";
    for (agents, pattern, scope, expected) in [
        (&[][..], rule("a"), Project, "shop/.claude/rules/a.md"),
        (&[".codex", ".cursor"], rule("a"), Project, "shop/AGENTS.md"),
        (all, rule("a"), Project, "shop/.claude/rules/a.md shop/AGENTS.md shop/GEMINI.md"),
        (all, rule("a"), Global, ".claude/rules/a.md .codex/AGENTS.md .gemini/GEMINI.md"),
        (all, skill(), Global, skill_files),
    ] {
        let home = Home::with(agents);
        let before = home.snapshot();
        let installation = plan(&home, &pattern, scope).unwrap();
        assert_eq!(home.snapshot(), before);

        installation.apply().unwrap();
        let expected: Vec<_> =
            expected.split(' ').map(|path| home.folders.home.join(path)).collect();
        assert_eq!(installation.written(), expected);
        assert!(expected.iter().all(|path| path.is_file()));

        let once = home.snapshot();
        installation.apply().unwrap();
        assert_eq!(home.snapshot(), once);

        let undone = installation.undo().unwrap();
        assert_eq!(undone.removed.len() + undone.trimmed.len(), expected.len());
        assert_eq!(installation.undo().unwrap(), Undone::default());
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn a_shared_file_comes_back_byte_for_byte_in_any_order() {
    for original in ["", "Mine", "Mine\n", "\u{feff}Mine\r\nToo\r\n", "Mine\n\n\n"] {
        for order in [[0, 1], [1, 0]] {
            let home = Home::with(&[".codex"]);
            home.write("AGENTS.md", original);
            let installed = [install(&home, &rule("a")), install(&home, &rule("b"))];
            assert!(home.read("AGENTS.md").starts_with(original));

            installed[order[0]].undo().unwrap();
            assert_eq!(home.read("AGENTS.md").matches("- Run").count(), 1);
            installed[order[1]].undo().unwrap();
            let left = fs::read_to_string(home.project.join("AGENTS.md")).unwrap_or_default();
            assert_eq!(left, original, "{order:?}");
        }
    }
}

#[test]
fn hand_edits_survive_a_repeat_a_revision_and_an_undo() {
    let home = Home::with(&[".codex"]);
    let installed = [(install(&home, &rule("a")), rule("a")), (install(&home, &skill()), skill())];
    for path in ["AGENTS.md", ".agents/skills/cut-a-release/SKILL.md"] {
        home.write(path, &home.read(path).replace("just", "just --quiet"));
    }
    let edited = home.snapshot();

    for (installation, pattern) in installed {
        installation.apply().unwrap();
        assert!(matches!(installation.revise(&draft(&pattern)), Err(Refusal::HandEdited(_))));
        assert_eq!(installation.undo().unwrap().kept, installation.written()[..1]);
    }
    assert_eq!(home.snapshot(), edited);
}

#[test]
fn a_revision_replaces_the_skill_and_not_its_provenance() {
    let home = Home::with(&[".claude"]);
    let first = install(&home, &skill());
    let record = home.read(".claude/skills/cut-a-release/PROVENANCE.md");
    let later = Pattern {
        name: "other".into(),
        steps: strings(&["just sign"]),
        confidence: 1.0,
        ..skill()
    };

    first.revise(&draft(&later)).unwrap().apply().unwrap();

    let text = home.read(".claude/skills/cut-a-release/SKILL.md");
    assert!(text.contains("just sign") && text.contains("name: cut-a-release"), "{text}");
    assert_eq!(home.read(".claude/skills/cut-a-release/PROVENANCE.md"), record);
}

#[test]
fn a_name_that_the_user_has_given_to_something_is_refused() {
    for (path, pattern) in [
        (".claude/skills/cut-a-release/SKILL.md", skill()),
        (".claude/commands/cut-a-release.md", skill()),
        ("../.agents/skills/cut-a-release/SKILL.md", skill()),
        (".claude/rules/a.md", rule("a")),
    ] {
        let home = Home::with(&[".claude"]);
        home.write(path, "Mine");
        let refusal = plan(&home, &pattern, Scope::Project).unwrap_err().to_string();
        assert!(refusal.contains("--name"), "{refusal}");
    }
}

#[test]
fn links_are_followed_inside_the_project_only() {
    let home = Home::with(&[".codex", ".gemini"]);
    home.write("AGENTS.md", "Mine\n");
    symlink("AGENTS.md", home.project.join("GEMINI.md")).unwrap();
    assert_eq!(install(&home, &rule("a")).written().len(), 1);

    home.write("../profile", "");
    symlink("../profile", home.project.join("AGENTS.override.md")).unwrap();
    assert!(matches!(plan(&home, &rule("b"), Scope::Project), Err(Refusal::LeavesProject(_))));
}

#[test]
fn missing_lines_go_into_the_users_skill_and_come_out_again() {
    let home = Home::with(&[".claude"]);
    let path = ".claude/skills/release/SKILL.md";
    home.write(path, "---\nname: release\ndescription: Mine\n---\nTag it.\n");
    let before = home.snapshot();
    let covered_by = Some(Coverage {
        path: home.project.join(path).display().to_string(),
        skill: Some("release".into()),
        missing: strings(&["just changelog"]),
    });

    let installation = install(&home, &Pattern { covered_by, ..skill() });
    assert!(home.read(path).contains("- `just changelog`"));
    installation.undo().unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_project_that_is_gone_points_to_global() {
    let home = Home::with(&[".claude"]);
    fs::remove_dir(&home.project).unwrap();
    assert!(plan(&home, &rule("a"), Scope::Project).unwrap_err().to_string().contains("--global"));
}

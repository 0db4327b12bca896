//! Where each agent loads skills and rules from.

use std::path::{Path, PathBuf};

use patternd_model::Folders;

/// A project's folders, or with `None` the user's personal ones.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a> {
    pub folders: &'a Folders,
    pub project: Option<&'a Path>,
}

/// An agent other than Claude Code. All of them read `.agents/skills`.
struct OtherAgent {
    home: PathBuf,
    project_rules: &'static str,
    /// Relative to `home`.
    personal_rules: Option<&'static str>,
}

impl Places<'_> {
    /// Claude Code's folder.
    pub fn claude(self) -> PathBuf {
        self.project.map_or(self.folders.claude.clone(), |root| root.join(".claude"))
    }

    /// The skills folders of the agents that the user has.
    pub fn skill_folders(self) -> Vec<PathBuf> {
        let has_others = !self.other_agents().is_empty();
        let claude = self.has_claude().then(|| self.claude().join("skills"));
        claude.into_iter().chain(has_others.then(|| self.base().join(".agents/skills"))).collect()
    }

    /// The shared instruction files of the other agents that the user has.
    pub fn instruction_files(self) -> Vec<PathBuf> {
        let file = |agent: OtherAgent| match self.project {
            Some(root) => Some(root.join(agent.project_rules)),
            None => agent.personal_rules.map(|name| agent.home.join(name)),
        };
        self.other_agents().into_iter().filter_map(file).map(overriding).collect()
    }

    /// Claude Code is also the choice when no agent is found.
    pub fn has_claude(self) -> bool {
        self.folders.claude.is_dir() || self.other_agents().is_empty()
    }

    /// Every folder that some agent loads skills from.
    pub fn all_skill_folders(self) -> Vec<PathBuf> {
        let others = [".agents", ".codex", ".gemini", ".cursor", ".github", ".copilot"];
        let others = others.map(|folder| self.base().join(folder));
        [self.claude()].into_iter().chain(others).map(|folder| folder.join("skills")).collect()
    }

    /// Every single file that some agent always loads.
    pub fn all_instruction_files(self) -> Vec<PathBuf> {
        let mut files = vec![self.claude().join("CLAUDE.md")];
        match self.project {
            Some(root) => files.extend(
                [
                    "CLAUDE.md",
                    "CLAUDE.local.md",
                    "AGENTS.md",
                    "AGENTS.override.md",
                    "GEMINI.md",
                    ".github/copilot-instructions.md",
                ]
                .map(|name| root.join(name)),
            ),
            None => files.extend(self.instruction_files()),
        }
        files
    }

    pub fn base(&self) -> &Path {
        self.project.unwrap_or(&self.folders.home)
    }

    fn other_agents(self) -> Vec<OtherAgent> {
        let home = &self.folders.home;
        [
            (self.folders.codex.clone(), "AGENTS.md", Some("AGENTS.md")),
            (home.join(".gemini"), "GEMINI.md", Some("GEMINI.md")),
            (home.join(".copilot"), "AGENTS.md", Some("copilot-instructions.md")),
            (home.join(".pi/agent"), "AGENTS.md", Some("AGENTS.md")),
            (home.join(".cursor"), "AGENTS.md", None),
        ]
        .into_iter()
        .filter(|(home, ..)| home.is_dir())
        .map(|(home, project_rules, personal_rules)| OtherAgent {
            home,
            project_rules,
            personal_rules,
        })
        .collect()
    }
}

/// Codex reads `AGENTS.override.md` in place of an `AGENTS.md` beside it.
fn overriding(file: PathBuf) -> PathBuf {
    let other = file.with_file_name("AGENTS.override.md");
    if file.ends_with("AGENTS.md") && other.is_file() { other } else { file }
}

//! The settings that a project carries in its own files.
//!
//! Anyone who can commit to a project writes these, so they tune thresholds or switch things off,
//! and never name a command or a place for us to write outside the project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::front_matter::field;
use crate::settings::spelling::{self, Read};
use crate::{FrontMatter, PrivacyMode, Settings, files};

const BUDGET: &str = "config/BUDGET.md";
const PRIVACY: &str = "PRIVACY.md";
const OLD_PRIVACY: &str = "config/PRIVACY.md";
const PARENT_SYNC: &str = "config/PARENT_SYNC.md";
const INTEGRATION: &str = "integration.json";
const AUTO_SKILL: &str = ".claude/auto-skill.local.md";

const SIZE_LIMIT: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectFiles {
    /// Off with `pattern_detection: false` or `enabled: false`.
    pub detection: bool,
    /// Off with `enable_discovery: false`.
    pub discovery: bool,
    pub privacy: PrivacyMode,
    /// Where `discover --drafts` writes.
    pub draft_output: PathBuf,
    pub ignored_tools: Vec<String>,
    /// Set when the project has switched parent sync on.
    pub parent_sync: Option<ParentSync>,
    /// What could not be used, each naming its file and key.
    pub warnings: Vec<String>,
    thresholds: Vec<(&'static str, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ParentSync {
    /// Only a suggestion: nothing is written there until the user confirms this very path.
    pub parent_path: Option<String>,
    /// One path component.
    pub child_id: String,
}

impl ProjectFiles {
    /// A missing file means its defaults. A bad value is a warning and means its default too.
    pub fn read(root: &Path) -> Self {
        let open = |name| Source::open(root.join(name));
        let [mut budget, mut privacy, mut old_privacy, mut sync, mut integration, mut auto_skill] =
            [BUDGET, PRIVACY, OLD_PRIVACY, PARENT_SYNC, INTEGRATION, AUTO_SKILL].map(open);

        let switches = [
            budget.get("pattern_detection", spelling::switch),
            auto_skill.get("enabled", spelling::switch),
        ];
        let draft_output = integration.get("draft_skill_output", |value| folder_in(root, value));
        let mut project = Self {
            detection: !switches.contains(&Some(false)),
            discovery: integration.get("enable_discovery", spelling::switch).unwrap_or(true),
            privacy: privacy_mode(&mut privacy)
                .or(privacy_mode(&mut old_privacy))
                .unwrap_or_default(),
            draft_output: draft_output.unwrap_or_else(|| root.join(".claude/drafts")),
            ignored_tools: auto_skill
                .get("detection.ignored_tools", spelling::list)
                .unwrap_or_default(),
            parent_sync: parent_sync(&mut sync, root),
            thresholds: thresholds(&mut integration, &mut auto_skill),
            warnings: Vec::new(),
        };
        let sources = [budget, privacy, old_privacy, sync, integration, auto_skill];
        project.warnings.extend(sources.into_iter().flat_map(|source| source.warnings));
        project
    }

    /// The user's settings with this project's thresholds.
    pub fn tune(&self, settings: &Settings) -> Settings {
        let mut tuned = settings.clone();
        for (name, value) in &self.thresholds {
            // Each was checked as it was read.
            let _ = tuned.assign(name, value);
        }
        tuned.max_sequence_length = tuned.max_sequence_length.max(tuned.min_sequence_length);
        tuned
    }
}

/// One file's fields, and what was wrong with them.
struct Source {
    path: PathBuf,
    fields: Value,
    warnings: Vec<String>,
}

impl Source {
    fn open(path: PathBuf) -> Self {
        let mut source = Self { path, fields: Value::Null, warnings: Vec::new() };
        match source.parse() {
            Ok(fields) => source.fields = fields,
            Err(problem) => source.warn(&problem),
        }
        source
    }

    fn parse(&self) -> Result<Value, String> {
        let text = files::read_text(&self.path, SIZE_LIMIT);
        let text = text.map_err(|error| format!("cannot be read: {error}"))?.unwrap_or_default();
        if self.path.ends_with(INTEGRATION) && !text.trim().is_empty() {
            return serde_json::from_str(&text).map_err(|error| format!("not valid JSON: {error}"));
        }
        let matter = FrontMatter::parse(&text).map_err(|error| error.to_string())?;
        Ok(if matter.fields.is_object() { matter.fields } else { unfenced_fields(&text) })
    }

    fn get<T>(&mut self, key: &str, read: impl Fn(&Value) -> Read<T>) -> Option<T> {
        let value = read(field(&self.fields, key)?);
        value.map_err(|problem| self.warn(&format!("`{key}` {problem}"))).ok()
    }

    fn warn(&mut self, problem: &str) {
        let warning = format!("{}: {problem}", self.path.display());
        self.warnings.push(crate::text::printable(&warning).into_owned());
    }
}

/// `key: word` lines, for a file whose author left the `---` lines out.
fn unfenced_fields(text: &str) -> Value {
    let pairs = text.lines().filter_map(|line| line.split('#').next()?.split_once(':'));
    let pairs = pairs.map(|(key, value)| (key, value.trim().trim_matches(['"', '\''])));
    pairs.filter(|(_, value)| !value.is_empty() && !value.contains(' ')).collect()
}

/// A mode that cannot be read is taken as the strictest.
fn privacy_mode(source: &mut Source) -> Option<PrivacyMode> {
    let mode = source.get("mode", |value| spelling::choice(value, PrivacyMode::ALL));
    let Some(warning) = source.warnings.last_mut() else { return mode };
    warning.push_str("; the project counts as local-only until that is fixed");
    Some(PrivacyMode::LocalOnly)
}

fn parent_sync(source: &mut Source, root: &Path) -> Option<ParentSync> {
    source.get("enabled", spelling::switch).filter(|&enabled| enabled)?;
    let child_id = source.get("child_id", |value| {
        let id = spelling::text(value).filter(|id| !id.contains('/') && !id.starts_with('.'));
        id.ok_or_else(|| spelling::must_be("a plain folder name", value))
    });
    let folder_name = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let parent_path = field(&source.fields, "parent_path").and_then(spelling::text);
    Some(ParentSync {
        parent_path: parent_path.filter(|path| !path.is_empty()),
        child_id: child_id.filter(|id| !id.is_empty()).unwrap_or_else(folder_name),
    })
}

fn folder_in(root: &Path, value: &Value) -> Read<PathBuf> {
    let named = spelling::text(value).filter(|path| !path.starts_with('~'));
    let folder = named.map(|path| root.join(path.replace('\\', "/")).components().collect());
    folder
        .filter(|folder: &PathBuf| files::lies_within(folder, root))
        .ok_or_else(|| spelling::must_be("a folder inside the project", value))
}

fn thresholds(integration: &mut Source, auto_skill: &mut Source) -> Vec<(&'static str, Value)> {
    let checked = |name: &'static str| {
        move |value: &Value| Settings::check(name, value).map(|()| (name, value.clone()))
    };
    let epsilon = |value: &Value| {
        // Rounded, so that a likeness of 0.7 gives 0.3 exactly.
        let epsilon = ((1.0 - spelling::fraction(value)?) * 1e9).round() / 1e9;
        Ok(("epsilon", epsilon.into()))
    };
    let mut thresholds = Vec::new();
    thresholds.extend(integration.get("min_cluster_size", checked("min_samples")));
    thresholds.extend(integration.get("similarity_threshold", epsilon));
    for name in [
        "min_occurrences", "min_sequence_length", "max_sequence_length", "lookback_days",
        "min_confidence",
    ] {
        let nested = auto_skill.get(&format!("detection.{name}"), checked(name));
        thresholds.extend(nested.or_else(|| auto_skill.get(name, checked(name))));
    }
    thresholds
}

#[cfg(test)]
mod tests;

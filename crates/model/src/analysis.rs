//! What the analysis of a session or of a project's code reports.
//!
//! Sent to scripts: add fields freely, but never rename or drop one.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Agent, ProjectRoot, SessionId, named_enum};

named_enum! {
    /// What the user set out to do. A tie goes to the earlier one.
    Intent {
        Debug = "debug",
        Implement = "implement",
        Refactor = "refactor",
        Test = "test",
        Explore = "explore",
    }
}

named_enum! {
    Design {
        Mvc = "MVC",
        Repository = "Repository",
        Factory = "Factory",
        Singleton = "Singleton",
        Strategy = "Strategy",
        Observer = "Observer",
        Adapter = "Adapter",
        DependencyInjection = "Dependency Injection",
        ErrorFirst = "Error-First Handling",
        RestApi = "REST API Design",
        Async = "Async",
        Decorator = "Decorator",
        ContextManager = "Context Manager",
        Builder = "Builder",
        Tdd = "TDD",
        RefactorSafe = "Refactor-Safe",
        DebugSystematic = "Debug-Systematic",
        ExploreThenImplement = "Explore-Then-Implement",
    }
}

named_enum! {
    DesignCategory {
        Architectural = "architectural",
        Coding = "coding",
        Workflow = "workflow",
    }
}

/// A design that was found, with the evidence for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesignPattern {
    pub name: Design,
    pub category: DesignCategory,
    pub confidence: f64,
    /// How often it was found. Only the first few give indicators and files.
    pub occurrences: u32,
    /// What was seen, a sentence each.
    pub indicators: Vec<String>,
    pub files: Vec<String>,
    /// A few lines of code, or the steps of a workflow.
    pub example: String,
}

impl DesignPattern {
    const LISTED: usize = 10;

    /// Sums up occurrences, each an indicator and its files. Every further one halves the doubt.
    pub fn new(name: Design, found: Vec<(String, Vec<String>)>, example: String) -> Self {
        let category = match name {
            name if name < Design::ErrorFirst => DesignCategory::Architectural,
            name if name < Design::Tdd => DesignCategory::Coding,
            _ => DesignCategory::Workflow,
        };
        let doubt = 0.8 * 0.5_f64.powi(found.len().min(4) as i32);
        let first_distinct = |all: &mut dyn Iterator<Item = &String>| {
            let mut seen = std::collections::BTreeSet::<String>::new();
            all.filter(|text| seen.insert((*text).clone())).take(Self::LISTED).cloned().collect()
        };
        Self {
            name,
            category,
            confidence: ((1.0 - doubt) * 100.0).round() / 100.0,
            occurrences: found.len() as u32,
            indicators: first_distinct(&mut found.iter().map(|(indicator, _)| indicator)),
            files: first_distinct(&mut found.iter().flat_map(|(_, files)| files)),
            example,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionAnalysis {
    pub session: SessionId,
    pub agent: Agent,
    pub project: ProjectRoot,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
    pub prompts: u32,
    pub tool_calls: u32,
    pub failed_calls: u32,
    pub intent: Option<Intent>,
    /// The most frequent of `patterns`.
    pub workflow_type: Option<Design>,
    /// The share of calls with a known result that succeeded, if there were any.
    pub success_rate: Option<f64>,
    /// Whether the work ended well, if the session shows it.
    pub resolved: Option<bool>,
    /// The reason for `resolved`.
    pub resolution: String,
    /// The files that were changed, most often first.
    pub files: Vec<String>,
    pub patterns: Vec<DesignPattern>,
}

/// The structure of a folder of code. Paths are relative to `root`, and lines count from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeAnalysis {
    pub root: String,
    pub files: Vec<SourceFile>,
    pub skipped: Vec<SkippedFile>,
    pub symbols: Vec<Symbol>,
    pub imports: Vec<Import>,
    pub entry_points: Vec<EntryPoint>,
    pub patterns: Vec<DesignPattern>,
}

named_enum! {
    Language {
        TypeScript = "typescript",
        Tsx = "tsx",
        JavaScript = "javascript",
        Python = "python",
        Rust = "rust",
        Go = "go",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: String,
    pub language: Language,
    /// The name by which other code imports it.
    pub module: String,
    pub lines: u32,
    /// Some of it did not parse; the rest was read.
    pub syntax_errors: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkippedFile {
    pub path: String,
    pub reason: String,
}

named_enum! {
    SymbolKind {
        Class = "class",
        Struct = "struct",
        Enum = "enum",
        Interface = "interface",
        Type = "type",
        Module = "module",
        Function = "function",
        Method = "method",
        Macro = "macro",
        Variable = "variable",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub file: String,
    pub line: u32,
    /// The type that a method belongs to.
    pub scope: Option<String>,
    /// The declaration up to its body, on one line.
    pub signature: String,
    /// Decorators and attributes, as written.
    pub decorators: Vec<String>,
}

/// An edge of the import graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub file: String,
    pub line: u32,
    /// As written.
    pub module: String,
    /// The names that it brings into scope.
    pub names: Vec<String>,
    /// The file, or Go package folder, when that is part of the project.
    pub target: Option<String>,
}

named_enum! {
    EntryKind {
        Main = "main",
        Script = "script",
        Command = "command",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub name: String,
    pub kind: EntryKind,
    pub file: String,
    pub line: u32,
}

/// Whether a path follows one of the usual conventions for test code.
pub fn is_test_file(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let test_folders = ["test", "tests", "__tests__", "spec", "testdata"];
    folders.split('/').any(|folder| test_folders.contains(&folder))
        || ["test", "tests", "conftest"].contains(&stem)
        || stem.starts_with("test_")
        || ["_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests"]
            .iter()
            .any(|ending| stem.ends_with(ending))
}

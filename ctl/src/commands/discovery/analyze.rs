//! `analyze session` and `analyze code`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use patternd_model::text::count;
use patternd_model::{CodeAnalysis, DesignCategory, DesignPattern, SessionAnalysis};
use patternd_protocol::discovery::Request;

use crate::context::{Context, absolute};
use crate::terminal::{Column, Page, Table, bold, code, dim, markdown, plain, words};

/// Entries in each list, without `--all`.
const ROWS: usize = 8;
const INDICATORS: usize = 3;

#[derive(clap::Subcommand)]
pub enum Subject {
    /// A session's intent, way of working, success rate and outcome
    #[command(after_help = "Example:\n  patternctl analyze session 3f2a")]
    Session {
        /// Any unique prefix [default: this project's latest session]
        id: Option<String>,
        /// A log file or folder to read instead of your agents' logs
        #[arg(long, value_name = "PATH")]
        logs: Vec<PathBuf>,
    },
    /// The symbols, imports, entry points and design patterns of a folder
    #[command(after_help = "Example:\n  patternctl analyze code src --all")]
    Code {
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
        /// Also list every file with its module, imports and symbols
        #[arg(long)]
        all: bool,
    },
}

impl Subject {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Session { id, logs } => {
                let paths = logs.iter().map(|path| absolute(path)).collect::<Result<_>>()?;
                let folder = absolute(Path::new("."))?;
                let request = Request::AnalyzeSession { session: id, folder, paths };
                context.print(&context.ask_once(request)?, describe_session)
            }
            Self::Code { folder, all } => {
                let analysis =
                    context.ask_once(Request::AnalyzeCode { folder: absolute(&folder)? })?;
                context.print(&analysis, |page, analysis| describe_code(page, analysis, all))
            }
        }
    }
}

fn describe_session(page: &mut Page, it: &SessionAnalysis) {
    let or_unclear = |found: Option<String>| found.map_or(dim("unclear"), plain);
    let success = it
        .success_rate
        .map(|rate| format!("{:.0}% of calls ({} failed)", rate * 100.0, it.failed_calls));
    let resolved = it.resolved.map(|resolved| if resolved { "yes" } else { "no" }.to_owned());
    page.heading(format!("Session {}", it.session))
        .field("Project", plain(words::path(it.project.as_str())))
        .field("Agent", plain(&it.agent))
        .field(
            "Time",
            plain(format!("{} to {}", words::time(it.first_seen), words::time(it.last_seen))),
        )
        .field(
            "Activity",
            plain(format!("{}, {}", count(it.prompts, "prompt"), count(it.tool_calls, "call"))),
        )
        .field("Intent", or_unclear(it.intent.map(|intent| intent.to_string())))
        .field("Workflow", or_unclear(it.workflow_type.map(|design| design.to_string())))
        .field("Succeeded", or_unclear(success))
        .field("Resolved", or_unclear(resolved) + ": " + markdown(&it.resolution));
    if !it.files.is_empty() {
        page.field("Changed", plain(first_few(&it.files, ROWS)));
    }
    it.patterns.iter().for_each(|pattern| describe_pattern(page, pattern));
}

fn describe_code(page: &mut Page, it: &CodeAnalysis, all: bool) {
    if it.files.is_empty() && it.skipped.is_empty() {
        page.line(plain(format!(
            "No TypeScript, JavaScript, Python, Rust or Go files in {}.",
            words::path(&it.root)
        )));
        return;
    }
    let lines = words::counted(it.files.iter().map(|file| u64::from(file.lines)).sum(), "line");
    let targets = it.imports.iter().filter_map(|import| import.target.as_deref());
    let own = words::number(targets.clone().count() as u64);
    page.heading(words::path(&it.root))
        .field(
            "Files",
            plain(format!("{}; {lines}", tally(it.files.iter().map(|it| it.language.as_str())))),
        )
        .field("Symbols", plain(tally(it.symbols.iter().map(|symbol| symbol.kind.as_str()))))
        .field(
            "Imports",
            plain(format!(
                "{}, of which {own} within the project",
                words::number(it.imports.len() as u64)
            )),
        );
    let broken = it.files.iter().filter(|file| file.syntax_errors).map(|file| file.path.clone());
    for (label, entries) in [
        (
            "Most used",
            by_count(targets)
                .iter()
                .take(5)
                .map(|(path, n)| format!("{path} ({n})"))
                .collect::<Vec<_>>(),
        ),
        ("Partly read", broken.collect()),
        (
            "Skipped",
            it.skipped.iter().map(|file| format!("{} ({})", file.path, file.reason)).collect(),
        ),
    ] {
        if !entries.is_empty() {
            page.field(label, plain(first_few(&entries, if all { usize::MAX } else { ROWS })));
        }
    }

    if !it.entry_points.is_empty() {
        let mut table = Table::new([Column::Left(""), Column::Left(""), Column::Wrapping("")]);
        let shown = if all { it.entry_points.len() } else { ROWS.min(it.entry_points.len()) };
        for entry in &it.entry_points[..shown] {
            table.row([
                dim(entry.kind),
                code(&entry.name),
                plain(format!("{}:{}", entry.file, entry.line)),
            ]);
        }
        page.heading("Entry points").table(&table);
        if shown < it.entry_points.len() {
            page.line(dim(format!("and {} more", it.entry_points.len() - shown)));
        }
    }
    it.patterns.iter().for_each(|pattern| describe_pattern(page, pattern));
    if all {
        describe_files(page, it);
    } else {
        page.gap().say("`--all` lists every file with its imports and symbols.");
    }
}

fn describe_files(page: &mut Page, analysis: &CodeAnalysis) {
    let (mut imports, mut symbols) =
        (analysis.imports.iter().peekable(), analysis.symbols.iter().peekable());
    for file in &analysis.files {
        page.gap().unwrapped(bold(&file.path) + dim(format!("  {}", file.module)));
        let own = std::iter::from_fn(|| imports.next_if(|import| import.file == file.path));
        let used =
            by_count(own.map(|import| import.target.as_ref().unwrap_or(&import.module).as_str()));
        if !used.is_empty() {
            let names: Vec<_> = used.iter().map(|(name, _)| *name).collect();
            page.hanging(dim("  imports "), plain(names.join(", ")));
        }
        while let Some(symbol) = symbols.next_if(|symbol| symbol.file == file.path) {
            let indent = if symbol.scope.is_some() { "  " } else { "" };
            let decorators: String =
                symbol.decorators.iter().map(|text| format!("{text} ")).collect();
            page.hanging(
                dim(format!("{:>9} {indent}", symbol.line)),
                dim(decorators) + plain(&symbol.signature),
            );
        }
    }
}

fn describe_pattern(page: &mut Page, it: &DesignPattern) {
    let facts = format!(
        "  {}, confidence {:.2}, seen {}",
        it.category,
        it.confidence,
        count(it.occurrences, "time")
    );
    page.gap().line(bold(it.name) + dim(facts));
    for indicator in it.indicators.iter().take(INDICATORS) {
        page.hanging("  - ", markdown(indicator));
    }
    if !it.files.is_empty() {
        page.hanging(dim("  in "), plain(first_few(&it.files, INDICATORS)));
    }
    for line in it.example.lines() {
        let margin = dim("  │ ");
        match it.category {
            DesignCategory::Workflow => page.margined(margin.clone(), &margin, &markdown(line)),
            _ => page.unwrapped(margin + plain(line.replace('\t', "    "))),
        };
    }
}

fn first_few(entries: &[String], limit: usize) -> String {
    let shown = entries[..limit.min(entries.len())].join(", ");
    if entries.len() > limit { format!("{shown} and more") } else { shown }
}

/// "rust 12, go 3".
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let counts =
        by_count(names).into_iter().map(|(name, n)| format!("{name} {}", words::number(n)));
    counts.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".into())
}

fn by_count<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, u64)> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<(&str, u64)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

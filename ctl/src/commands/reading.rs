//! What was read, from where, and why that may have led to nothing.

use std::collections::BTreeMap;

use patternd_model::text::series;
use patternd_protocol::{ReadTotals, Source, Warning};

use crate::terminal::words::{self, counted};
use crate::terminal::{Column, Page, Table, dim, markdown, plain, warn};

/// "12 sessions, 80 prompts and 900 tool calls in 14 logs (3.1 MB)".
pub fn totals(read: &ReadTotals) -> String {
    format!(
        "{}, {} and {} in {} ({})",
        counted(read.sessions, "session"),
        counted(read.prompts, "prompt"),
        counted(read.tool_calls, "tool call"),
        counted(read.files, "log"),
        words::bytes(read.bytes),
    )
}

/// "claude-code (12 logs) and codex (2 logs)". None when no source holds a log.
pub fn agents(sources: &[Source]) -> Option<String> {
    let mut files = BTreeMap::<&str, u64>::new();
    for source in sources.iter().filter(|source| source.files > 0) {
        *files.entry(&source.name).or_default() += source.files;
    }
    let name = |(name, &files)| format!("{name} ({})", counted(files, "log"));
    (!files.is_empty()).then(|| series(&files.iter().map(name).collect::<Vec<_>>(), "and"))
}

pub fn places<'a>(page: &'a mut Page, sources: &[Source]) -> &'a mut Page {
    let mut table = Table::new([Column::Left(""), Column::Wrapping("")]);
    for source in sources {
        table.row([dim(format!("  {}", source.name)), plain(words::path(&source.path))]);
    }
    page.table(&table)
}

pub fn no_logs(page: &mut Page, sources: &[Source]) {
    page.line("No agent logs were found. These places were searched:");
    places(page, sources).gap().say(
        "If yours are elsewhere, `patternctl scan PATH` reads them once, and \
         `patternctl watch PATH` adds them for good.",
    );
}

pub fn nothing_recurs(page: &mut Page) {
    page.line(
        "Nothing has recurred enough to propose. A fix or correction must come up in two \
         sessions, and anything else three times.",
    );
}

pub fn warnings(page: &mut Page, warnings: &[Warning]) {
    for warning in warnings {
        page.gap().hanging(warn("warning: "), markdown(&warning.message));
        if !warning.remedy.is_empty() {
            page.hanging(dim(" remedy: "), markdown(&warning.remedy));
        }
    }
}

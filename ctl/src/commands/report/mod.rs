//! `report`: one HTML page that needs nothing but a browser.

mod charts;
mod page;
mod prose;

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use patternd_model::{Review, Scope};
use patternd_protocol::{Instincts, Listing, Request, Shown, Status};

use super::output_file::Output;
use crate::context::{Context, absolute};
use crate::terminal::{print_raw, words};

/// More would not be read, and each costs a request.
const MOST_CANDIDATES: usize = 50;

const REPORT: Output = Output {
    name: "report",
    is_earlier: |text| {
        text.starts_with("<!DOCTYPE") && text.contains("<title>patternd report</title>")
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write one self-contained HTML page: what recurs, the queue, outcomes and coverage
    ///
    /// The page quotes your logs, with secrets removed. Read it before you pass it on.
    #[command(after_help = "Example:\n  patternctl report --output report.html")]
    Report {
        /// The file to write, or - for standard output
        #[arg(long, short, value_name = "FILE", default_value = "patternd-report.html")]
        output: PathBuf,
        /// Replace FILE even if it is not an earlier report
        #[arg(long, short)]
        yes: bool,
    },
}

/// Everything that the page shows.
struct Report {
    now: Timestamp,
    status: Status,
    instincts: Instincts,
    /// The best candidates, in order.
    queue: Vec<Shown>,
    /// How many more wait.
    further: usize,
    approved: Vec<Shown>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Report { output, yes } = self;
        let html = page::render(&Report::gather(context)?).into_string();
        if output == Path::new("-") {
            return match context.json {
                true => context.print(&serde_json::json!({ "html": html }), |_, _| {}),
                false => Ok(print_raw(html)?),
            };
        }
        let path = absolute(&output)?;
        REPORT.write(&path, &html, yes)?;
        context.print(&serde_json::json!({ "path": path }), |page, _| {
            page.unwrapped(format!("Wrote {}", words::path(&path)));
        })
    }
}

impl Report {
    fn gather(context: &Context) -> Result<Self> {
        let Listing { candidates, .. } =
            context.ask(Request::List { all: false, kind: None, project: None })?;
        let instincts: Instincts = context.ask(Request::Instincts { project: None })?;
        let show = |pattern: &patternd_model::Pattern| {
            context.ask(Request::Show { id: pattern.id.to_string() })
        };
        let patterns = instincts.instincts.iter().map(|instinct| &instinct.pattern);
        let approved = patterns.filter(|pattern| pattern.review == Review::Approved);
        Ok(Self {
            now: Timestamp::now(),
            status: context.ask(Request::Status { at_once: true })?,
            queue: candidates.iter().take(MOST_CANDIDATES).map(show).collect::<Result<_>>()?,
            further: candidates.len().saturating_sub(MOST_CANDIDATES),
            approved: approved.map(show).collect::<Result<_>>()?,
            instincts,
        })
    }
}

/// A project by its folder's name, which is enough on a page that may be passed on.
fn place(pattern: &patternd_model::Pattern) -> &str {
    match pattern.scope {
        Scope::Global => "all projects",
        Scope::Project => pattern.project.folder_name(),
    }
}

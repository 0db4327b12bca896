//! `export`, `import` and `sync`.

mod sync;

use std::env::current_dir;
use std::path::{Path, PathBuf};

use anyhow::Result;
use patternd_model::Domain;
use patternd_model::text::count;
use patternd_protocol::sharing::{Exported, Imported, Request};

use super::output_file::Output;
use super::patterns;
use crate::context::{Context, absolute};
use crate::terminal::{Page, print_raw, words};

const EXPORT: Output = Output {
    name: "export",
    is_earlier: |text| {
        let heading = text.lines().next().and_then(|line| line.strip_prefix("# "));
        let words = heading.and_then(|it| it.strip_prefix(|c: char| c.is_ascii_digit()));
        words.is_some_and(|it| it.contains(" instinct") && it.ends_with(" from patternd"))
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write instincts to a file that others can import, without their evidence
    #[command(after_help = "Example:\n  patternctl export team.md --project . --approved")]
    Export(Export),
    /// Queue the instincts of a file for review
    ///
    /// Reads patternd's and everything-claude-code's instinct files, and devflow's
    /// learning-log.jsonl.
    #[command(after_help = "Example:\n  patternctl import team.md")]
    Import(Import),
    /// Copy this project's instincts to its parent project
    ///
    /// Needs `enabled: true` in the project's config/PARENT_SYNC.md.
    #[command(after_help = "Example:\n  patternctl sync --parent ../platform")]
    Sync(sync::Sync),
}

#[derive(clap::Args)]
pub struct Export {
    /// The file to write [default: standard output]
    file: Option<PathBuf>,
    /// Only this project's instincts
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Only this domain, such as git or testing
    #[arg(long)]
    domain: Option<Domain>,
    /// Only from this confidence up, 0 to 1
    #[arg(long, value_name = "C", value_parser = confidence)]
    min_confidence: Option<f64>,
    /// Only what you have approved
    #[arg(long)]
    approved: bool,
    /// Replace FILE even if it is not an earlier export
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
pub struct Import {
    /// The file to read
    file: PathBuf,
    /// The project for every instinct that is not global
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Show what would be queued, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Export(export) => export.run(context),
            Self::Import(import) => import.run(context),
            Self::Sync(sync) => sync.run(context),
        }
    }
}

impl Export {
    fn run(self, context: &Context) -> Result<()> {
        let Self { file, project, domain, min_confidence, approved, yes } = self;
        let project = project.as_deref().map(absolute).transpose()?;
        let mut exported: Exported =
            context.ask(Request::Export { project, domain, min_confidence, approved })?;
        if let Some(file) = file.filter(|file| file != Path::new("-")) {
            let text = exported.text.take().unwrap_or_default();
            let path = absolute(&file)?;
            EXPORT.write(&path, &text, yes)?;
            exported.path = Some(path);
        } else if !context.json {
            withheld(&mut Page::default(), exported.withheld).print_aside();
            return Ok(print_raw(exported.text.unwrap_or_default())?);
        }
        context.print(&exported, |page, Exported { exported, path, .. }| {
            let path = path.as_ref().map(words::path).unwrap_or_default();
            page.unwrapped(format!("Wrote {} to {path}", count(*exported, "instinct")));
        })?;
        withheld(&mut Page::default(), exported.withheld).print_aside();
        Ok(())
    }
}

impl Import {
    fn run(self, context: &Context) -> Result<()> {
        let imported: Imported = context.ask(Request::Import {
            file: absolute(&self.file)?,
            project: self.project.as_deref().map(absolute).transpose()?,
            folder: current_dir().ok(),
            dry_run: self.dry_run,
        })?;
        context.print(&imported, |page, imported| {
            let new = count(imported.candidates.len(), "candidate");
            if imported.candidates.is_empty() {
                page.say("Nothing new to import.");
            } else {
                patterns::table(page, &imported.candidates);
                page.gap().say(match self.dry_run {
                    true => format!("Would queue {new}. Nothing was changed."),
                    false => format!("Queued {new}. Go through them with `patternctl review`."),
                });
            }
            if imported.unchanged > 0 {
                page.say(format!("Already here: {}.", count(imported.unchanged, "instinct")));
            }
            for (instincts, why) in [
                (imported.repeated, "that another in the file covers"),
                (imported.excluded, "of projects in your `exclude` setting"),
            ] {
                if instincts > 0 {
                    page.say(format!("Left out: {} {why}.", count(instincts, "instinct")));
                }
            }
            withheld(page, imported.withheld);
        })
    }
}

fn withheld(page: &mut Page, instincts: usize) -> &mut Page {
    if instincts > 0 {
        page.say(format!("Left out: {} of local-only projects.", count(instincts, "instinct")));
    }
    page
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

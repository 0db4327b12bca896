//! `discover`: repeated sequences and their clusters.

use std::path::{Path, PathBuf};

use anyhow::Result;
use patternd_model::text::count;
use patternd_model::{Level, RepeatedSequence, SequenceCluster, Similarity};
use patternd_protocol::Now;
use patternd_protocol::discovery::{Discover, Discovered, Epsilon, Request, Searched};

use crate::commands::reading;
use crate::context::{Context, absolute};
use crate::terminal::{Column, Page, Table, Text, code, dim, markdown, plain, warn, words};

/// Rows in each table, without `--all`.
const ROWS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Log files, log folders or projects [default: your agents' logs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the project around this folder
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The time to take for the present, or `latest` for that of the newest event
    #[arg(long, value_name = "TIME")]
    now: Option<Now>,
    /// How far to look back [default: the lookback_days setting]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Match commands (`steps`) or only kinds of call (`tools`)
    #[arg(long, default_value_t)]
    level: Level,
    /// How runs are compared: jaccard, edit_distance or cosine
    #[arg(long, value_name = "MEASURE")]
    similarity: Option<Similarity>,
    /// The greatest distance between neighbours, from 0 to 1, or `auto` to tune it
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<Epsilon>,
    /// The fewest runs that make a cluster
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    min_samples: Option<u32>,
    /// Write a draft file for each cluster, which `patternctl approve FILE` installs
    #[arg(long)]
    drafts: bool,
    /// Show every sequence and cluster, overlapping ones too
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let found: Discovered = context.ask_once(Request::Discover(Discover {
            paths: self.paths.iter().map(|path| absolute(path)).collect::<Result<_>>()?,
            project: self.project.as_deref().map(absolute).transpose()?,
            now: self.now,
            lookback_days: self.days,
            level: self.level,
            similarity: self.similarity,
            epsilon: self.epsilon,
            min_samples: self.min_samples,
            drafts: self.drafts.then(|| absolute(Path::new("."))).transpose()?,
        }))?;
        let mut aside = Page::default();
        for warning in &found.warnings {
            aside.unwrapped(warn("warning: ") + markdown(warning));
        }
        aside.print_aside();
        context.print(&found, |page, found| self.describe(page, found))
    }

    fn describe(&self, page: &mut Page, found: &Discovered) {
        if let Some(sources) = &found.sources {
            page.line("No session was found. These places were searched:");
            reading::places(page, sources).gap().say(
                "Watched paths are not read. Name them, or any other logs: `patternctl discover PATH`.");
            return;
        }
        if found.sequences.is_empty() && found.clusters.is_empty() {
            let sessions: u32 = found.projects.iter().map(|searched| searched.sessions).sum();
            page.say(format!(
                "Nothing repeats in {}. `--days` looks further back, and `--now latest` reads old logs as if they were new.",
                count(sessions, "recent session")
            ));
            if self.paths.is_empty() {
                page.say("Watched paths are read only when given as PATH.");
            }
            return;
        }
        let hidden: usize =
            found.projects.iter().map(|it| self.describe_project(page, found, it)).sum();
        if hidden > 0 {
            page.gap()
                .say(format!("`--all` shows {hidden} more, which overlap these or rank lower."));
        }
        let drafts: Vec<_> =
            found.clusters.iter().filter_map(|it| it.draft_skill_path.as_ref()).collect();
        if !drafts.is_empty() {
            page.heading("Drafts");
            for path in drafts {
                page.unwrapped(plain(words::path(path)));
            }
            page.gap().say("Edit one as you like, then run `patternctl approve FILE`.");
        }
    }

    /// Returns how many rows were left out.
    fn describe_project(&self, page: &mut Page, found: &Discovered, searched: &Searched) -> usize {
        let mut sequences: Vec<_> =
            found.sequences.iter().filter(|it| it.project == searched.project).collect();
        let mut clusters: Vec<_> =
            found.clusters.iter().filter(|it| it.project == searched.project).collect();
        let total = sequences.len() + clusters.len();
        if total == 0 {
            return 0;
        }
        if !self.all {
            sequences.retain(|sequence| sequence.variant_of.is_none());
            let mut surprises: Vec<_> =
                sequences.iter().map(|sequence| sequence.surprise).collect();
            surprises.sort_by(|a, b| b.total_cmp(a));
            sequences
                .retain(|it| surprises.get(ROWS - 1).is_none_or(|least| it.surprise >= *least));
            clusters.retain(|cluster| cluster.variant_of.is_none());
            clusters.truncate(ROWS);
        }
        let Searched { sessions, lookback_days, similarity, epsilon, min_samples, .. } = *searched;
        page.heading(words::path(searched.project.as_str())).line(dim(format!(
            "{} in {}; {similarity}, epsilon {epsilon:.2}, at least {} a cluster",
            count(sessions, "session"),
            count(lookback_days, "day"),
            count(min_samples, "run"),
        )));
        if !sequences.is_empty() {
            page.gap().table(&sequence_table(&sequences));
        }
        if !clusters.is_empty() {
            page.gap().table(&cluster_table(&clusters));
        }
        total - sequences.len() - clusters.len()
    }
}

fn sequence_table(sequences: &[&RepeatedSequence]) -> Table {
    let mut table = Table::new([
        Column::Right("SESSIONS"),
        Column::Right("CONFIDENCE"),
        Column::Wrapping("SEQUENCE"),
    ]);
    for it in sequences {
        table.row([
            plain(it.occurrences),
            plain(format!("{:.2}", it.confidence)),
            chain(&it.tool_sequence),
        ]);
    }
    table
}

fn cluster_table(clusters: &[&SequenceCluster]) -> Table {
    let mut table = Table::new([
        Column::Left("CLUSTER"),
        Column::Right("SESSIONS"),
        Column::Right("RUNS"),
        Column::Right("COHERENCE"),
        Column::Wrapping("TYPICAL RUN"),
    ]);
    for it in clusters {
        let coherence = plain(format!("{:.2}", it.similarity_score));
        table.row([
            dim(&it.id),
            plain(it.sessions.len()),
            plain(it.occurrences),
            coherence,
            chain(&it.tool_sequence),
        ]);
    }
    table
}

fn chain(steps: &[String]) -> Text {
    steps.iter().map(code).reduce(|line, step| line + dim(" → ") + step).unwrap_or_default()
}

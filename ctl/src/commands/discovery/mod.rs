//! `discover`, `analyze`, and the approval of a draft file.

mod analyze;
mod approve;
mod discover;

use anyhow::Result;

pub use approve::approve_file;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the sequences of steps that repeat in your logs, and their clusters
    #[command(after_help = "Examples:\n  patternctl discover\n  \
        patternctl discover --days 30 --similarity edit_distance --epsilon auto --drafts")]
    Discover(discover::Arguments),
    /// Describe a session, or the structure of a folder of code
    #[command(
        subcommand,
        after_help = "Examples:\n  patternctl analyze session\n  patternctl analyze code"
    )]
    Analyze(analyze::Subject),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Discover(arguments) => arguments.run(context),
            Self::Analyze(subject) => subject.run(context),
        }
    }
}

//! The commands, a module for each family.

mod discovery;
mod evolution;
mod integrate;
mod report;
mod sharing;

use anyhow::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Evolution(evolution::Command),
    #[command(flatten)]
    Sharing(sharing::Command),
    #[command(flatten)]
    Discovery(discovery::Command),
    #[command(flatten)]
    Report(report::Command),
    #[command(flatten)]
    Integrate(integrate::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Evolution(command) => command.run(context),
            Self::Sharing(command) => command.run(context),
            Self::Discovery(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Integrate(command) => command.run(context),
        }
    }
}

//! `evolve`, `promote` and `refine`.

use anyhow::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result<()> {
        match self {}
    }
}

/// Has the draft reworded and shows the difference. `review` offers this too.
pub fn refine(_context: &Context, id: &str) -> Result<()> {
    anyhow::bail!("cannot refine {id}")
}

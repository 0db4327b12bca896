//! `discover` and `analyze`.

use anyhow::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result<()> {
        match self {}
    }
}

/// `approve FILE`, for a draft that `discover --drafts` wrote.
pub fn approve_file(
    _context: &Context,
    file: &std::path::Path,
    _name: Option<String>,
    _global: bool,
) -> Result<patternd_protocol::Approved> {
    anyhow::bail!("cannot approve {}", file.display())
}

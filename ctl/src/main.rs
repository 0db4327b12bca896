//! `patternctl`: arguments, prompts and rendering. Detection and the database are the daemon's.
#![allow(dead_code, unused_imports)]

mod commands;
mod context;
mod exit;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::context::Context;

#[derive(Parser)]
#[command(name = "patternctl", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON document instead of text
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    // An agent takes a hook's failure for a veto, so not even bad arguments may cause one.
    if std::env::args_os().nth(1).is_some_and(|command| command == "hook") {
        let _ = run_hook();
        return ExitCode::SUCCESS;
    }
    exit::conclude(run(Arguments::parse()))
}

fn run_hook() -> anyhow::Result<()> {
    match Arguments::try_parse() {
        Ok(arguments) => run(arguments),
        Err(usage) => Ok(usage.print()?),
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    arguments.command.run(&Context::new(arguments.json)?)
}

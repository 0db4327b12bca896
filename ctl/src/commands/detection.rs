//! What the daemon reads and detects: `watch`, `unwatch`, `enable` and `disable`.

use std::path::PathBuf;

use anyhow::Result;
use patternd_protocol::{Request, Switched, Watched};

use crate::context::{Context, absolute};
use crate::terminal::{Page, words};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a log file, a log folder, or a project with its journal
    #[command(after_help = "Example:\n  patternctl watch ~/archive/agent-logs")]
    Watch {
        /// The file or folder
        path: PathBuf,
    },
    /// Stop reading a watched path
    #[command(after_help = "Example:\n  patternctl unwatch ~/archive/agent-logs")]
    Unwatch {
        /// As `status` lists it
        path: PathBuf,
    },
    /// Switch detection on
    #[command(after_help = "Example:\n  patternctl enable --project .")]
    Enable(Reach),
    /// Switch detection off
    #[command(after_help = "Example:\n  patternctl disable --project .")]
    Disable(Reach),
}

#[derive(clap::Args)]
pub struct Reach {
    /// Only for the project around this folder
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let project = |reach: Reach| reach.project.as_deref().map(absolute).transpose();
        match self {
            Self::Watch { path } => {
                context.print(&context.ask(Request::Watch { path: absolute(&path)? })?, watching)
            }
            Self::Unwatch { path } => {
                context.print(&context.ask(Request::Unwatch { path: absolute(&path)? })?, dropped)
            }
            Self::Enable(reach) => {
                context.print(&context.ask(Request::Enable { project: project(reach)? })?, switched)
            }
            Self::Disable(reach) => context
                .print(&context.ask(Request::Disable { project: project(reach)? })?, switched),
        }
    }
}

fn watching(page: &mut Page, watched: &Watched) {
    let lead = if watched.changed { "Watching" } else { "Already watching" };
    let found = match watched.files {
        0 => "no log yet".into(),
        files => words::counted(files, "log"),
    };
    page.line(format!("{lead} {}, which holds {found}.", words::path(&watched.path)));
    if watched.journal {
        page.say(
            "It has a journal, so its candidates are written to `memory/sync/outbound/patterns/` \
             and their drafts to `skills/drafts/`.",
        );
    }
}

fn dropped(page: &mut Page, watched: &Watched) {
    let path = words::path(&watched.path);
    page.say(if watched.changed {
        format!("No longer watching {path}. Its evidence stays; `patternctl forget` erases it.")
    } else {
        format!("{path} was not being watched. `patternctl status` lists what is.")
    });
}

fn switched(page: &mut Page, switched: &Switched) {
    let state = if switched.enabled { "on" } else { "off" };
    page.line(match &switched.project {
        Some(root) => format!("Detection is {state} in {}.", words::path(root.as_str())),
        None => format!("Detection is {state}."),
    });
    if !switched.enabled {
        page.say("What happens until `patternctl enable` will never be analysed.");
    }
}

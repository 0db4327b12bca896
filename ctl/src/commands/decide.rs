//! The review actions, one at a time.

use std::path::{Path, PathBuf};

use anyhow::Result;
use patternd_model::Review;
use patternd_protocol::{Approved, Decided, Request, Shown};

use super::patterns::short_id;
use super::{discovery, edit};
use crate::context::{Context, absolute};
use crate::terminal::{Page, dim, good, markdown, plain, words};

/// After this many, `review` asks for a decision.
pub const MOST_DEFERRALS: u32 = 3;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install a candidate's skill or rule
    #[command(after_help = "Examples:\n  patternctl approve 3fa9\n  \
                            patternctl approve 3fa9 --global --name run-tests")]
    Approve {
        /// The candidate's id or the start of it, or a file from `discover --drafts`
        #[arg(value_name = "ID|FILE")]
        id: String,
        /// Install it under another name
        #[arg(long)]
        name: Option<String>,
        /// Install it for all your projects
        #[arg(long)]
        global: bool,
    },
    /// Change a draft, or reword an instinct, in your editor
    #[command(after_help = "Example:\n  EDITOR=nano patternctl edit 3fa9")]
    Edit(Target),
    /// Turn a candidate down for good
    #[command(after_help = "Example:\n  patternctl reject 3fa9 --reason 'only true last week'")]
    Reject {
        #[command(flatten)]
        target: Target,
        /// Why, for the pattern's history
        #[arg(long)]
        reason: Option<String>,
    },
    /// Move a candidate to the end of the queue
    #[command(after_help = "Example:\n  patternctl defer 3fa9")]
    Defer(Target),
    /// Take a decision back, and remove what it installed
    #[command(after_help = "Example:\n  patternctl undo 3fa9")]
    Undo(Target),
    /// Leave an instinct as it is, despite its outcome or update
    #[command(after_help = "Example:\n  patternctl keep 3fa9")]
    Keep(Target),
    /// Apply what new evidence suggests for an approved skill
    #[command(after_help = "Example:\n  patternctl show 3fa9 && patternctl update 3fa9")]
    Update(Target),
    /// Remove an approved instinct, never to be proposed again
    #[command(after_help = "Example:\n  patternctl retire 3fa9")]
    Retire(Target),
}

#[derive(clap::Args)]
pub struct Target {
    /// The pattern's id, or the start of it
    id: String,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Approve { id, name, global } if names_a_file(&id) => {
                let file = absolute(Path::new(&id))?;
                context.print(&discovery::approve_file(context, &file, name, global)?, approved)
            }
            Self::Approve { id, name, global } => {
                context.print(&context.ask(Request::Approve { id, name, global })?, approved)
            }
            Self::Edit(Target { id }) => {
                let shown: Shown = context.ask(Request::Show { id })?;
                edit::draft(context, &shown).map(drop)
            }
            Self::Reject { target: Target { id }, reason } => {
                context.print(&context.ask(Request::Reject { id, reason })?, rejected)
            }
            Self::Defer(Target { id }) => {
                context.print(&context.ask(Request::Defer { id })?, deferred)
            }
            Self::Undo(Target { id }) => context.print(&context.ask(Request::Undo { id })?, undone),
            Self::Keep(Target { id }) => context.print(&context.ask(Request::Keep { id })?, kept),
            Self::Update(Target { id }) => {
                context.print(&context.ask(Request::Update { id })?, updated)
            }
            Self::Retire(Target { id }) => {
                context.print(&context.ask(Request::Retire { id })?, retired)
            }
        }
    }
}

/// No id holds a dot or a slash.
fn names_a_file(argument: &str) -> bool {
    argument.contains(['.', '/'])
}

pub fn approved(page: &mut Page, approved: &Approved) {
    let undo = format!(" `patternctl undo {}` takes it back.", short_id(&approved.id));
    page.line(good("Approved.") + markdown(undo));
    files(page, "wrote", &approved.written);
}

pub fn updated(page: &mut Page, updated: &Approved) {
    files(page.line(good("Updated.")), "wrote", &updated.written);
}

pub fn rejected(page: &mut Page, decided: &Decided) {
    let id = short_id(&decided.id);
    page.say(format!("Rejected for good. `patternctl undo {id}` takes it back."));
}

pub fn deferred(page: &mut Page, decided: &Decided) {
    page.line(if decided.deferrals < MOST_DEFERRALS {
        "Deferred to the end of the queue."
    } else {
        "Deferred. The next review will ask for a decision."
    });
}

pub fn kept(page: &mut Page, _: &Decided) {
    page.line("Kept as it is.");
}

pub fn retired(page: &mut Page, decided: &Decided) {
    removals(page.line("Retired. It will not be proposed again."), decided);
}

fn undone(page: &mut Page, decided: &Decided) {
    let again = if decided.review == Review::Pending { " It is back in the queue." } else { "" };
    removals(page.line(format!("Undone.{again}")), decided);
}

fn removals(page: &mut Page, decided: &Decided) {
    files(page, "removed", &decided.removed);
    files(page, "took its text out of", &decided.trimmed);
    files(page, "kept, since you edited it:", &decided.kept);
}

pub fn files(page: &mut Page, label: &str, paths: &[PathBuf]) {
    for path in paths {
        page.unwrapped(dim(format!("  {label} ")) + plain(words::path(path)));
    }
}

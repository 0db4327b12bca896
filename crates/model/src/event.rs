//! What happened in a session, in one shape for every agent.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Agent, RecordId, SessionId};

/// One prompt, tool call, interrupt, skill use or journal entry, with secrets removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: RecordId,
    /// For a call, the time it was made, not that of its result.
    pub at: Timestamp,
    /// Rises through one log, to order events that share a time.
    pub order: u64,
    pub origin: Arc<Origin>,
    pub body: EventBody,
}

/// Who produced an event, and where. Neighbouring events share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub session: SessionId,
    pub agent: Agent,
    /// No human took part: a subagent or a headless run.
    pub unattended: bool,
    pub place: Place,
}

/// What a log and the disk say about the folder that a session worked in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The working folder, with forward slashes. Empty when the log names none.
    pub folder: String,
    /// The main checkout of the repository around `folder`, when that is still on disk.
    pub repository: Option<String>,
    /// The repository's remote as `host/path`, without scheme, credentials or `.git`.
    pub remote: Option<String>,
    /// The log names a branch or commit, so `folder` lay inside some repository.
    pub versioned: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventBody {
    Prompt(Prompt),
    Call(Call),
    /// The human stopped the agent.
    Interrupt,
    /// The human called a skill or slash command by name. An agent's own load is a [`Call`].
    SkillUse {
        name: String,
        arguments: String,
    },
    Journal(JournalEntry),
}

/// The human's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    pub channel: Channel,
}

/// How the human's words reached the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// Typed at the prompt; starts a turn.
    Typed,
    /// Sent while the agent was working.
    MidTurn,
    /// Given on refusing this call.
    Feedback(RecordId),
    /// A free-text answer to the agent's question.
    Answer,
}

/// A tool call with its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The tool as its agent names it.
    pub tool: String,
    pub action: Action,
    pub outcome: Outcome,
}

/// What a call does, whatever its agent calls the tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// `folder` is set when the call names a working folder of its own.
    Shell {
        command: String,
        folder: Option<String>,
    },
    Read {
        path: String,
    },
    /// Changes existing files. `indent` is how the text to be replaced was indented.
    Edit {
        paths: Vec<String>,
        indent: Option<Indent>,
    },
    Write {
        path: String,
    },
    /// Searches inside files.
    Search,
    /// Lists or finds files by name.
    Find,
    /// Reads or searches the web.
    Fetch,
    /// Starts a subagent.
    Delegate,
    Skill {
        name: String,
    },
    /// To-do lists, plan mode, questions and the like.
    Bookkeeping,
    /// An MCP tool or any other, with its top-level arguments as short text, sorted by name.
    Other {
        arguments: Vec<(String, String)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Indent {
    Tabs,
    Spaces,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// No result yet. The same id comes again when there is one.
    Open,
    Succeeded,
    Failed(Failure),
    /// The human refused it. What they said is a [`Channel::Feedback`] prompt.
    Refused,
    /// Interrupted, or dropped because a parallel call failed.
    Cancelled,
    /// The log holds no result and never will.
    Unknown,
}

/// The only part of a tool's output that is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The lines that name the cause, most specific first.
    pub lines: Vec<String>,
    /// The call reported success, as it does behind a pipe; only its output tells.
    pub hidden: bool,
}

/// A line of a project's `memory/patterns/PATTERNS.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    pub event: String,
    pub target: String,
    pub summary: String,
    /// The line's own `hash`, or one computed from its payload. Repeats of the same work share it.
    pub hash: String,
}

impl Event {
    /// Hands every piece of log text in the body to `rewrite`.
    pub fn rewrite_text(&mut self, mut rewrite: impl FnMut(&mut String)) {
        match &mut self.body {
            EventBody::Prompt(prompt) => rewrite(&mut prompt.text),
            EventBody::Call(call) => call.rewrite_text(rewrite),
            EventBody::Interrupt => {}
            EventBody::SkillUse { name, arguments } => {
                [name, arguments].into_iter().for_each(rewrite)
            }
            EventBody::Journal(entry) => {
                [&mut entry.target, &mut entry.summary].into_iter().for_each(rewrite)
            }
        }
    }
}

impl Call {
    /// Hands every piece of log text in the call to `rewrite`.
    pub fn rewrite_text(&mut self, mut rewrite: impl FnMut(&mut String)) {
        match &mut self.action {
            Action::Shell { command, folder } => {
                rewrite(command);
                folder.iter_mut().for_each(&mut rewrite);
            }
            Action::Read { path } | Action::Write { path } => rewrite(path),
            Action::Edit { paths, .. } => paths.iter_mut().for_each(&mut rewrite),
            Action::Skill { name } => rewrite(name),
            Action::Other { arguments } => {
                arguments.iter_mut().for_each(|(_, value)| rewrite(value));
            }
            Action::Search
            | Action::Find
            | Action::Fetch
            | Action::Delegate
            | Action::Bookkeeping => {}
        }
        if let Outcome::Failed(failure) = &mut self.outcome {
            failure.lines.iter_mut().for_each(rewrite);
        }
    }
}

//! One session as a line of symbols.

use std::borrow::Cow;

use patternd_model::{Channel, Level, LookKind, RecordId, RunResult, SightingBody, Step, StepKind};

use crate::Session;
use crate::steps::{Role, role};

const LONGEST_RETRY: usize = 3;

/// The hash of a step's or tool's name.
pub(crate) type Symbol = u64;

pub(crate) fn symbol_of(name: &str) -> Symbol {
    RecordId::of(&[name]).0
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Strand {
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Item {
    pub symbol: Symbol,
    /// An index into the session's sightings.
    pub sighting: usize,
    /// An index into that sighting's steps.
    pub step: usize,
    /// The index of the sighting that started the turn.
    pub turn: usize,
    pub failed: bool,
}

impl Strand {
    /// Among steps, those that only look are left out, and a retry stands for the attempt before.
    pub fn new(session: &Session, level: Level) -> Self {
        let (mut items, mut turn) = (Vec::<Item>::new(), 0);
        for (index, sighting) in session.sightings.iter().enumerate() {
            let item = |name, step, failed, turn| Item {
                symbol: symbol_of(name),
                sighting: index,
                step,
                turn,
                failed,
            };
            match (&sighting.body, level) {
                (SightingBody::Clause(clause), _)
                    if clause.channel == Channel::Typed && sighting.id.1 == 0 =>
                {
                    turn = index
                }
                (SightingBody::SkillUse(_), _) => turn = index,
                (body, Level::Tools) => {
                    items.extend(tool(body).map(|(name, failed)| item(name, 0, failed, turn)));
                }
                (SightingBody::Run(run), Level::Steps) if run.result != RunResult::Refused => {
                    let failed = matches!(run.result, RunResult::Failed(_));
                    let acting = |(_, step): &(usize, &Step)| role(step) != Role::Looking;
                    for (number, step) in run.steps.iter().enumerate().filter(acting) {
                        items.push(item(&step.name, number, failed, turn));
                        drop_retried(&mut items);
                    }
                }
                _ => {}
            }
        }
        Self { items }
    }

    /// The strand less the named steps and tools. `Bash` names every command.
    pub fn without(&self, ignored: &[String], session: &Session) -> Cow<'_, Self> {
        if ignored.is_empty() {
            return Cow::Borrowed(self);
        }
        let is_kept = |item: &&Item| {
            let tool = tool(&session.sightings[item.sighting].body).map(|(name, _)| name);
            !ignored.iter().any(|name| symbol_of(name) == item.symbol || Some(&**name) == tool)
        };
        Cow::Owned(Self { items: self.items.iter().filter(is_kept).copied().collect() })
    }
}

/// Where `items` end in the same few steps twice over, keeps only the second attempt.
fn drop_retried(items: &mut Vec<Item>) {
    let is_repeated = |length: &usize| {
        let Some(start) = items.len().checked_sub(2 * length) else { return false };
        let (attempt, retry) = items[start..].split_at(*length);
        attempt[0].turn == retry[length - 1].turn
            && attempt.iter().zip(retry).all(|(a, b)| a.symbol == b.symbol)
    };
    if let Some(length) = (1..=LONGEST_RETRY).find(is_repeated) {
        items.drain(items.len() - 2 * length..items.len() - length);
    }
}

/// A call's tool, under one name whatever its agent calls it, and whether it failed.
pub(super) fn tool(body: &SightingBody) -> Option<(&str, bool)> {
    let (name, result) = match body {
        SightingBody::Look(look) => {
            let name = match look.kind {
                LookKind::Read => "Read",
                LookKind::Search => "Grep",
                LookKind::Find => "Glob",
                LookKind::Fetch => "WebFetch",
                LookKind::Delegate => "Task",
            };
            return Some((name, look.failed));
        }
        SightingBody::Edit(edit) => (if edit.whole { "Write" } else { "Edit" }, &edit.result),
        SightingBody::Run(run) => match run.steps.first() {
            Some(Step { kind: StepKind::Tool, name, .. }) => (name.as_str(), &run.result),
            Some(Step { kind: StepKind::Skill, .. }) => ("Skill", &run.result),
            _ => ("Bash", &run.result),
        },
        _ => return None,
    };
    (*result != RunResult::Refused).then_some((name, matches!(result, RunResult::Failed(_))))
}

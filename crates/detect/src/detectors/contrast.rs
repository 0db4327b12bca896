//! "This way, not that": the wording that `fix` and `preference` share.

use patternd_model::text::code_span;
use patternd_model::{Lesson, Step, StepKind};

use super::{Finding, mark};
use crate::Checkouts;
use crate::steps::safety::{Risk, risk};
use crate::steps::{Change, generalise};
use crate::words::phrasing;

pub(super) struct Contrast<'a> {
    change: &'a Change,
    /// The commonest uses, before and after the change.
    worse: &'a Step,
    better: &'a Step,
    worse_line: String,
    better_line: String,
    /// The change was made to several different commands.
    is_general: bool,
}

impl<'a> Contrast<'a> {
    /// `pairs` holds one worse and one better step for each session.
    pub fn new(change: &'a Change, pairs: &[(&'a Step, &'a Step)], checkouts: &Checkouts) -> Self {
        let names = phrasing::by_frequency(pairs.iter().map(|(worse, _)| &worse.name));
        let first_named =
            |name: &&String| pairs.iter().find(|(worse, _)| worse.name == **name).copied();
        let examples: Vec<_> = names.iter().filter_map(first_named).collect();
        // One example of each command, so that what differs between them becomes a slot.
        let is_general = examples.len() > 1;
        let (worse, better): (Vec<_>, Vec<_>) =
            if is_general { &examples[..] } else { pairs }.iter().copied().unzip();
        let (worse_line, better_line) =
            (generalise(&worse, checkouts), generalise(&better, checkouts));
        // Only the wrapper differs, whatever else each session happened to run.
        let better_line = match change {
            Change::AddsWrapper(_) => {
                let (worse, better) = examples[0];
                let wrapper = better.words.iter().take_while(|word| **word != worse.words[0]);
                wrapper.chain([&worse_line]).map(String::as_str).collect::<Vec<_>>().join(" ")
            }
            _ => better_line,
        };
        Self {
            change,
            worse: examples[0].0,
            better: examples[0].1,
            worse_line,
            better_line,
            is_general,
        }
    }

    /// The rule, with the `error` that the worse way gives if it fails.
    pub fn instruction(&self, error: Option<&str>) -> String {
        let verb = if self.worse.kind == StepKind::Command { "Run" } else { "Call" };
        let subject = code_span(self.subject());
        let (rule, link) = match self.change {
            Change::SetsVariable(name) => {
                let setting = self
                    .better
                    .variables
                    .iter()
                    .find(|variable| variable.starts_with(name.as_str()))
                    .unwrap_or(name);
                (
                    format!("Put {} in front of {subject}", code_span(setting)),
                    ". Without it, the command fails",
                )
            }
            Change::AddsOption(option)
                if self.worse.kind != StepKind::Command || self.is_general =>
            {
                (format!("Pass {} to {subject}", code_span(option)), ". Without it, the call fails")
            }
            Change::AddsOption(option) => {
                let advice =
                    format!("{}, as in {}.", code_span(option), code_span(&self.better_line));
                let variables = self.worse_line.split(' ').take_while(|word| word.contains('='));
                let setting =
                    code_span(&Vec::from_iter(variables.chain([self.subject()])).join(" "));
                // A flag that cures one error may be wrong for every other run.
                return match error {
                    Some(error) => format!("When {setting} fails with \"{error}\", pass {advice}"),
                    None => format!("Give {subject} the flag {advice}"),
                };
            }
            Change::DropsOption(option) => {
                (format!("{verb} {subject} without {}", code_span(option)), ", which fails")
            }
            _ => (
                format!(
                    "{verb} {}, not {}",
                    code_span(&self.better_line),
                    code_span(&self.worse_line)
                ),
                ", which fails",
            ),
        };
        error.map_or_else(|| format!("{rule}."), |error| format!("{rule}{link} with \"{error}\"."))
    }

    fn subject(&self) -> &str {
        if self.is_general { &self.worse.words[0] } else { &self.worse.name }
    }

    /// Sets everything but the action.
    pub fn word(&self, finding: &mut Finding) {
        let (name, pattern) = (code_span(self.subject()), &mut finding.pattern);
        pattern.title = match self.change {
            Change::AddsWrapper(wrapper) => format!("Run {name} through {}", code_span(wrapper)),
            Change::DropsWrapper(wrapper) => {
                format!("Run {} without {}", code_span(&self.better.words[0]), code_span(wrapper))
            }
            Change::SwapsProgram(from, to) => {
                format!("Use {}, not {}", code_span(to), code_span(from))
            }
            Change::SetsVariable(variable) => format!("Set {} for {name}", code_span(variable)),
            Change::AddsOption(option) => format!("Pass {} to {name}", code_span(option)),
            Change::DropsOption(option) => format!("Run {name} without {}", code_span(option)),
            Change::SwapsOperand(from, to) => format!(
                "Use {}, not {}",
                code_span(&ending(to, from)),
                code_span(&ending(from, to))
            ),
        };
        pattern.trigger = format!("When you run {name}.");
        pattern.steps = vec![self.better_line.clone()];
        pattern.gate.actionability = mark(5, "it gives the command that worked");
        finding.subject = Some(self.worse.name.clone());
        finding.lessons.push(Lesson(format!(
            "change:{}:{}",
            self.worse.words[0],
            self.change.key()
        )));
        let escalates = self.better.words[0] == "sudo" && self.worse.words[0] != "sudo";
        let added = match self.change {
            Change::AddsOption(option) => format!("{} {option}", self.better.name),
            _ => String::new(),
        };
        if escalates || [&self.better_line, &added].iter().any(|line| risk(line) == Risk::Unsafe) {
            finding.veto = Some(format!(
                "What worked, {}, discards work or skips a check.",
                code_span(&self.better_line)
            ));
        }
    }
}

/// `path` from a little before where it departs from `other`.
fn ending(path: &str, other: &str) -> String {
    let shared = path.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count();
    path.split('/').skip(shared.saturating_sub(3)).collect::<Vec<_>>().join("/")
}

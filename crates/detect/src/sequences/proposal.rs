//! Words a sequence as a proposal, and marks it for the gate.

use std::collections::BTreeSet;

use patternd_model::figures::day_number;
use patternd_model::text::{code_span, count, series};
use patternd_model::{Form, Gate, Kind, Lesson, Level, Mark, Pattern, Step};

use super::{Corpus, Occurrence, Scorer, Sequence, is_particular};
use crate::analysis::{describe_intent, usual_intent};
use crate::detectors::{Finding, Member, mark};
use crate::steps::safety::{Risk, risk};
use crate::steps::{Role, command_line, generalise, role};
use crate::words::phrasing;

const LISTED_FILES: usize = 8;
const TITLE_CHARS: usize = 72;

pub(crate) fn finding(corpus: &Corpus, sequence: &Sequence, scorer: &Scorer) -> Finding {
    let names = corpus.names(sequence);
    let uses = Uses::of(corpus, sequence);
    let steps = match corpus.level {
        Level::Steps => uses.command_lines(corpus),
        Level::Tools => uses.tool_instructions(corpus, &names),
    };
    let is_own =
        |(_, uses): &(&&str, &Vec<Use>)| uses.first().is_some_and(|it| is_particular(it.step()));
    let own: Vec<&str> = names.iter().zip(&uses.0).filter(is_own).map(|(name, _)| *name).collect();
    let main = if own.is_empty() || corpus.level == Level::Tools { &names } else { &own };
    let spans = |all: &[&str]| all.iter().map(|text| code_span(text)).collect::<Vec<_>>();

    let (confidence, confidence_parts) = scorer.score(corpus, sequence, names.len());
    let mut files = corpus.files(sequence, sequence.sessions() / 2 + 1);
    files.truncate(LISTED_FILES);
    let in_order: Vec<_> = steps.iter().map(|step| code_span(step)).collect();
    let pattern = Pattern {
        kind: Kind::Workflow,
        form: Form::Skill,
        name: name(main),
        title: title(&spans(&names)),
        trigger: trigger(corpus, sequence, &spans(&main[..main.len().min(2)])),
        action: format!("Run {}, in that order.", series(&in_order, "and")),
        gate: Gate {
            specificity: specificity(own.len(), names.len()),
            actionability: actionability(&steps),
            scope_fit: scope_fit(corpus, sequence),
        },
        steps,
        files,
        confidence,
        confidence_parts,
        ..Pattern::default()
    };
    let all_lines = uses.0.iter().flatten().map(|it| command_line(it.step()));
    let unsafe_step =
        pattern.steps.iter().cloned().chain(all_lines).find(|it| risk(it) == Risk::Unsafe);
    Finding {
        veto: unsafe_step
            .map(|step| format!("{} discards work or skips a check.", code_span(&step))),
        members: sequence.once_a_session().filter_map(|at| member(corpus, sequence, at)).collect(),
        lessons: vec![Lesson(format!("steps:{}", names.join(" > ")))],
        pattern,
        ..Finding::default()
    }
}

fn member(corpus: &Corpus, sequence: &Sequence, at: Occurrence) -> Option<Member> {
    let items = corpus.spelled(&sequence.symbols, at);
    let lines: Vec<String> = match corpus.level {
        Level::Steps => items
            .iter()
            .filter_map(|item| corpus.call(at, item).get(item.step))
            .map(command_line)
            .collect(),
        Level::Tools => corpus.names(sequence).into_iter().map(String::from).collect(),
    };
    let excerpt = corpus.project.checkouts().relative(&lines.join(" → ")).into_owned();
    Some(Member::new(corpus.sighting(at, items.first()?), &excerpt))
}

/// A call's steps, up to and including the one that is meant.
#[derive(Clone, Copy)]
struct Use<'a>(&'a [Step], &'a Step);

impl<'a> Use<'a> {
    fn step(self) -> &'a Step {
        self.1
    }
}

/// For each step of a sequence, how each session ran it.
struct Uses<'a>(Vec<Vec<Use<'a>>>);

impl<'a> Uses<'a> {
    fn of(corpus: &Corpus<'a>, sequence: &Sequence) -> Self {
        let mut uses = vec![Vec::new(); sequence.symbols.len()];
        for at in sequence.once_a_session() {
            for (uses, item) in uses.iter_mut().zip(corpus.spelled(&sequence.symbols, at)) {
                let call = corpus.call(at, item);
                let acting =
                    (item.step..call.len()).find(|&index| role(&call[index]) != Role::Looking);
                uses.extend(acting.map(|index| Use(&call[..index], &call[index])));
            }
        }
        Self(uses)
    }

    /// Each step as most sessions typed it, after the `cd` that most of them needed for it.
    fn command_lines(&self, corpus: &Corpus) -> Vec<String> {
        let common = |steps: Vec<&Step>| generalise(&steps, corpus.project.checkouts());
        let mut lines = Vec::new();
        for uses in &self.0 {
            let moves = uses.iter().filter_map(|it| it.0.last().filter(|step| step.name == "cd"));
            let moves =
                Some(moves.collect::<Vec<_>>()).filter(|moves| moves.len() * 2 > uses.len());
            let is_needed =
                |line: &String| line != "cd ." && !line.contains('<') && !lines.contains(line);
            lines.extend(moves.map(common).filter(is_needed));
            lines.push(common(uses.iter().map(|it| it.step()).collect()));
        }
        lines
    }

    /// A tool's name says little, so a call stands as its command where most sessions agree on one.
    fn tool_instructions(&self, corpus: &Corpus, tools: &[&str]) -> Vec<String> {
        let describe = |(tool, uses): (&&str, &Vec<Use>)| {
            let usual =
                phrasing::by_frequency(uses.iter().map(|it| &it.step().name)).into_iter().next();
            let same: Vec<_> =
                uses.iter().map(|it| it.step()).filter(|it| Some(&it.name) == usual).collect();
            match same.len() * 2 > uses.len() {
                true => generalise(&same, corpus.project.checkouts()),
                false => (*tool).to_owned(),
            }
        };
        tools.iter().zip(&self.0).map(describe).collect()
    }
}

fn title(steps: &[String]) -> String {
    let whole = format!("Run {}", steps.join(", then "));
    match steps {
        [first, _, .., last] if whole.chars().count() > TITLE_CHARS => {
            format!("Run the {} steps from {first} to {last}", steps.len())
        }
        _ => whole,
    }
}

/// The last word of a step is the task rather than what runs it.
fn name(steps: &[&str]) -> String {
    let tasks = steps.iter().filter_map(|step| step.rsplit([' ', '/']).next()?.rsplit("__").next());
    let stems = tasks.map(|task| task.split_once('.').map_or(task, |(stem, _)| stem));
    match stems.collect::<Vec<_>>()[..] {
        [first, _, _, .., last] => phrasing::name(&format!("{first} to {last}")),
        ref few => phrasing::name(&few.join(" ")),
    }
}

fn trigger(corpus: &Corpus, sequence: &Sequence, main_steps: &[String]) -> String {
    let turns = sequence.once_a_session().map(|at| {
        let item = &corpus.items(at.strand)[at.first];
        &corpus.session(at).sightings[item.turn..item.sighting]
    });
    let occasion = usual_intent(turns).map(|it| format!(", usually while {}", describe_intent(it)));
    format!("When the work calls for {}{}", series(main_steps, "or"), occasion.unwrap_or_default())
}

fn specificity(own: usize, steps: usize) -> Mark {
    match own {
        0 => mark(1, "any agent runs these steps unprompted, in any project"),
        1 if steps == 2 => {
            mark(2, "one step of the project's own, beside one stock step, is hardly a routine")
        }
        1 => mark(3, "one step is particular to the project"),
        _ => mark(4 + u8::from(own == steps), format!("{own} steps are particular to the project")),
    }
}

fn actionability(steps: &[String]) -> Mark {
    match steps.iter().filter(|step| step.contains('<')).count() {
        0 => mark(5, "every step can be run as it stands"),
        open => mark(
            if open * 2 > steps.len() { 3 } else { 4 },
            format!("{} with a slot", count(open, "step")),
        ),
    }
}

fn scope_fit(corpus: &Corpus, sequence: &Sequence) -> Mark {
    let time = |at: Occurrence| corpus.sighting(at, &corpus.items(at.strand)[at.first]).at;
    let days: BTreeSet<_> = sequence.once_a_session().map(|at| day_number(time(at))).collect();
    let is_attended =
        |at: Occurrence| corpus.session(at).sightings.iter().any(|it| !it.origin.unattended);
    match days.len() {
        _ if !sequence.once_a_session().any(is_attended) => {
            mark(2, "only unattended runs did this, and they have their own instructions")
        }
        1 => mark(3, "seen on one day, so it may belong to one task"),
        days => mark(if days < 4 { 4 } else { 5 }, format!("seen in this project on {days} days")),
    }
}

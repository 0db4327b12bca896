//! Words a verdict as a rule.

use patternd_model::text::{code_span, series, shorten};
use patternd_model::{Gate, Kind, Lesson, Pattern, Step, StepKind};

use super::cause::Cause;
use super::quote::common_message;
use super::recovery::Recovery;
use super::strike::Strike;
use super::verdict::{Remedy, Verdict};
use crate::Checkouts;
use crate::detectors::contrast::Contrast;
use crate::detectors::{Finding, Member, mark};
use crate::steps::safety::{Risk, risk};
use crate::steps::{Change, Role, command_line, generalise, role};
use crate::words::phrasing;

pub(super) fn describe(strikes: &[&Strike], verdict: &Verdict, checkouts: &Checkouts) -> Finding {
    let names = phrasing::by_frequency(strikes.iter().map(|strike| &strike.step.name));
    let error = common_message(strikes);
    let is_frequent = |name: &String| {
        strikes.iter().filter(|strike| strike.step.name == *name).count() * 3 >= strikes.len()
    };
    let second = names.get(1).filter(|name| is_frequent(name) && strikes.len() > 3);
    let subject =
        series(&Vec::from_iter([names[0]].iter().chain(second).map(|name| code_span(name))), "or");
    let mut finding = Finding {
        pattern: Pattern {
            kind: Kind::Fix,
            title: format!("{} fails with \"{}\"", code_span(names[0]), shorten(&error, 50)),
            trigger: format!("When {subject} fails with \"{error}\"."),
            gate: Gate {
                specificity: mark(4, "it names the command and its error"),
                actionability: mark(4, "the error says what to do"),
                scope_fit: mark(4, "the failure is this project's or this machine's"),
            },
            ..Pattern::default()
        },
        members: strikes.iter().map(|strike| strike.member.clone()).collect(),
        lessons: phrasing::by_frequency(
            strikes.iter().map(|strike| Lesson(format!("fix:{}", strike.signature))),
        ),
        of_machine: matches!(
            strikes[0].cause,
            Cause::Missing | Cause::NeedsUser | Cause::Denied | Cause::UnmatchedGlob
        ),
        subject: Some(names[0].clone()),
        ..Finding::default()
    };
    match verdict {
        Verdict::Remedied(Remedy::Change(change), uses) => {
            let pairs: Vec<_> =
                uses.iter().map(|(strike, recovery)| (&strike.step, &recovery.step)).collect();
            let contrast = Contrast::new(change, &pairs, checkouts);
            contrast.word(&mut finding);
            let is_experiment = matches!(change, Change::AddsOption(_))
                && pairs.iter().all(|(worse, _)| !worse.variables.is_empty());
            if is_experiment && finding.days() < 3 {
                finding.pattern.gate.scope_fit =
                    mark(2, "it needs special variables, and lasted a day or two");
            }
            finding.pattern.action = match change {
                // A sandbox denies in some sessions and not in others.
                Change::SetsVariable(_) if strikes[0].cause == Cause::Denied => format!(
                    "When {} fails with \"{error}\", a sandbox or a permission is the cause. {}",
                    code_span(&strikes[0].step.words[0]),
                    contrast.instruction(None)
                ),
                _ => contrast.instruction(Some(&error)),
            };
        }
        Verdict::Remedied(Remedy::Step(name), uses) => {
            step_between(&mut finding, name, uses, checkouts)
        }
        Verdict::Known(cause) => known(&mut finding.pattern, *cause, strikes, &error),
        Verdict::LintRule(rule) => {
            let pattern = &mut finding.pattern;
            pattern.title = format!("Write code that passes the {} check", code_span(rule));
            pattern.trigger = "When you write or change code.".into();
            pattern.action = format!(
                "Write code that passes the {} check the first time: {subject} keeps reporting \"{error}\".",
                code_span(rule)
            );
            pattern.gate.actionability = mark(3, "it names the check, but not the edit");
            pattern.gate.specificity = mark(3, "it names one rule of the linter");
            finding.lessons.push(Lesson(format!("check:{rule}")));
        }
        Verdict::Nothing(reason) => {
            finding.pattern.action = "No remedy is known.".into();
            finding.pattern.gate.actionability = mark(1, *reason);
        }
    }
    // Two unlike failures do not become a pattern by sharing a guess at the remedy.
    if finding.sessions() < 2 {
        finding.lessons.truncate(1);
    }
    finding
}

fn step_between(
    finding: &mut Finding,
    name: &str,
    uses: &[(&Strike, &Recovery)],
    checkouts: &Checkouts,
) {
    let steps: Vec<&Step> =
        uses.iter().filter_map(|(_, recovery)| recovery.step_named(name)).collect();
    let (remedy, failing) =
        (generalise(&steps, checkouts), code_span(finding.subject.as_deref().unwrap_or_default()));
    // A remedy can take several steps, such as loading a tool and then using it.
    let in_most = |other: &&String| {
        uses.iter().filter(|(_, recovery)| recovery.step_named(other).is_some()).count() * 4
            >= uses.len() * 3
    };
    let together = uses[0].1.between.iter().map(|(other, _)| other).filter(|other| {
        *other == name || uses.len() > 1 && !other.starts_with("cd ") && in_most(other)
    });
    let line_of = |other: &String| {
        generalise(
            &Vec::from_iter(uses.iter().filter_map(|(_, recovery)| recovery.step_named(other))),
            checkouts,
        )
    };
    let lines: Vec<_> = together.map(line_of).collect();
    let pattern = &mut finding.pattern;
    let when = pattern.trigger.trim_end_matches('.');
    if steps[0].name == "cd" {
        let folder = remedy.trim_start_matches("cd ");
        let folder = if folder == "." { "the repository root".into() } else { code_span(folder) };
        pattern.title = format!("Run {failing} from {folder}");
        pattern.action = format!(
            "Run {failing} from {folder}. Elsewhere it {}.",
            when.split_once("` fails").map_or("fails".into(), |(_, rest)| format!("fails{rest}"))
        );
    } else {
        pattern.title = match name.strip_prefix("rm ") {
            Some(path) => format!("Clear {} when {failing} fails", code_span(path)),
            None => format!("Run {} when {failing} fails", code_span(name)),
        };
        let run = code_span(&lines.join(" && "));
        pattern.action = match name.strip_prefix("rm ") {
            Some(path) => format!(
                "{when}, leftovers in {} are the cause, not the code. {run} clears them.",
                code_span(path)
            ),
            None => format!("{when}, run {run} and try again."),
        };
        pattern.steps.clone_from(&lines);
        finding.lessons.push(Lesson(format!("remedy:{name}")));
    }
    pattern.gate.actionability = mark(5, "the same step repaired it each time");
    if role(steps[0]) == Role::Stock && name.split(' ').any(|word| word == "git") {
        pattern.gate.specificity = mark(2, "any agent knows this git routine");
    }
    if let Some(remedy) = lines.iter().find(|line| risk(line) == Risk::Unsafe) {
        finding.veto =
            Some(format!("The remedy, {}, discards work or skips a check.", code_span(remedy)));
    }
}

fn known(pattern: &mut Pattern, cause: Cause, strikes: &[&Strike], error: &str) {
    let step = &strikes[0].step;
    let speaker = step.words.iter().find(|word| {
        strikes
            .iter()
            .all(|strike| strike.step.words.contains(word) && strike.line.contains(word.as_str()))
    });
    let names = phrasing::by_frequency(strikes.iter().map(|strike| &strike.step.name));
    let subject = code_span(speaker.filter(|_| cause != Cause::Denied).unwrap_or(names[0]));
    (pattern.title, pattern.action) = match cause {
        Cause::Missing if step.kind == StepKind::Skill => {
            let name = code_span(step.name.trim_start_matches('/'));
            (
                format!("There is no skill named {name}"),
                format!(
                    "There is no skill named {name}, so do that work directly. Loading it fails with \"{error}\"."
                ),
            )
        }
        Cause::Missing => (
            format!("{subject} is not installed"),
            format!(
                "Don't call {subject}: it is not installed here, and fails with \"{error}\". Use something else, or ask the user to install it."
            ),
        ),
        Cause::NeedsUser => (
            format!("Leave {subject} to the user"),
            format!(
                "Don't run {subject} yourself: it fails with \"{error}\". Give the user the command, and ask them to run it."
            ),
        ),
        Cause::UnknownOption => {
            let is_blamed = |word: &&String| {
                word.starts_with('-')
                    && (strikes[0].line.contains(word.as_str())
                        || strikes[0].line.ends_with(&format!("-- {}", &word[1..])))
            };
            let Some(option) = step.words.iter().find(is_blamed) else {
                pattern.gate.actionability = mark(1, "the error names none of the command's flags");
                return;
            };
            if Member::days(strikes.iter().map(|strike| &strike.member)) < 3 {
                pattern.gate.scope_fit = mark(
                    2,
                    "no remedy was seen, and a day or two of it may be a test of that flag",
                );
            }
            let (program, option) = (
                code_span(if names.len() > 1 { &step.words[0] } else { names[0] }),
                code_span(option),
            );
            (
                format!("Run {program} without {option}"),
                format!("Run {program} without {option}, which fails here with \"{error}\"."),
            )
        }
        Cause::UnmatchedGlob => {
            pattern.gate.specificity = mark(3, "it holds for any user of this shell");
            pattern.trigger = "When an argument holds `*`, `?` or `[`.".into();
            (
                "Quote globs and URLs, because the shell is zsh".into(),
                "The shell is zsh, which stops with \"no matches found\" when a pattern matches no file. Quote URLs that hold `?` or `[`. For files that may not exist, pass a quoted pattern to the program, as in `find . -name '*.log'`.".into(),
            )
        }
        Cause::WrongFolder => {
            pattern.trigger = "When you change folder in a command.".into();
            let example =
                phrasing::by_frequency(strikes.iter().map(|strike| command_line(&strike.step)))
                    .remove(0);
            if example.contains(" /") || example.contains(" ~") {
                pattern.gate.actionability = mark(1, "the folder was simply not there");
            }
            (
                "Give `cd` an absolute path".into(),
                format!(
                    "Give `cd` an absolute path. The shell stays in the folder of the last command, so {} fails with \"No such file or directory\".",
                    code_span(&example)
                ),
            )
        }
        _ => (
            format!("Ask for permission when {subject} is denied"),
            format!(
                "When {subject} fails with \"{error}\", the sandbox or a permission is the cause, not the code. Ask the user to approve or run it."
            ),
        ),
    };
}

//! What the human had to say twice: bans, choices, reminders and reports of a failing check.

use patternd_model::text::code_span;
use patternd_model::{Gate, Kind, Mark, Pattern};

use super::group::Group;
use super::key::Key;
use crate::detectors::{Finding, mark};

use crate::words::{Mood, phrasing};

/// `failing_check` is the command behind a complaint such as "the build is failing".
pub(super) fn describe(group: &Group, failing_check: Option<String>) -> Finding {
    let wordings = group.wordings(3);
    let order = phrasing::sentence(&phrasing::as_rule(&wordings[0]));
    let refused = phrasing::by_frequency(
        group.members.iter().filter_map(|each| Some(&each.refused.as_ref()?.name)),
    );
    let refused = refused.first().filter(|_| group.share(|each| each.refused.is_some()) > 0.5);
    let folder = group.members.iter().find_map(|each| each.refused.as_ref()?.folder.as_ref());
    let mut pattern =
        Pattern { kind: Kind::Correction, title: phrasing::title(&order), ..Pattern::default() };
    let mut actionability = match group.typical()[0].reading.mood {
        Mood::Order if matches!(group.key, Key::Objection(_)) => {
            mark(3, "it is an instruction in one session, and an objection in others")
        }
        Mood::Order if !group.reports_failure() => mark(4, "it is an instruction"),
        Mood::Fragment if group.share(|each| each.reading.corrects) > 0.5 => {
            mark(3, "it is put as an objection")
        }
        _ => mark(2, "it says what is wrong, but not what to do"),
    };
    match (group.key, folder, refused, &failing_check) {
        (Key::Folder(_), Some(folder), ..) => {
            pattern.title = format!("Ask before adding to {}", code_span(folder));
            pattern.trigger =
                format!("Before you create or commit anything in {}.", code_span(folder));
            pattern.action = format!(
                "Ask before you create or commit anything in {}. The user has stopped that to say {}.",
                code_span(folder),
                phrasing::quoted_list(&wordings, "and")
            );
        }
        (.., Some(check)) => {
            pattern.title = format!("Run {} before handing work back", code_span(check));
            pattern.trigger = "Before you commit, push or report a change as done.".into();
            pattern.action = format!(
                "Run {} and fix what it reports before you commit, push or report a change as done.",
                code_span(check)
            );
            pattern.steps = vec![check.clone()];
            actionability = mark(5, "one command prevents it");
        }
        (_, _, Some(step), _) => {
            pattern.trigger = format!("Before you run {}.", code_span(step));
            pattern.action =
                format!("Before you run {}: {}.", code_span(step), phrasing::lower_first(&order));
        }
        _ => {
            pattern.trigger = "Whenever you work in this project.".into();
            pattern.action = phrasing::full_stop(&order);
            // With only one word in common, a second ban may name what the first leaves out.
            let other = group.typical().into_iter().skip(1).find(|each| {
                each.reading.words.iter().any(|word| word.negated) && each.is_lasting_order()
            });
            let other = other
                .map(|each| &each.reading.wording)
                .filter(|other| group.is_loose() && **other != wordings[0]);
            pattern.notes.extend(other.map(|other| format!("The user has also said \"{other}\".")));
        }
    }
    pattern.gate =
        Gate { specificity: specificity(group), actionability, scope_fit: scope_fit(group) };
    Finding { pattern, ..Finding::default() }
}

fn specificity(group: &Group) -> Mark {
    let is_explicit = group.share(|each| each.reading.corrects) >= 0.5;
    let is_brief = group.share(|each| each.reading.words.len() <= 4) >= 0.5;
    match group.key {
        Key::Folder(_) if group.members.iter().any(|each| each.reading.corrects) => {
            mark(4, "it was said on refusing changes to one folder")
        }
        Key::Objection(_) => mark(3, "the word comes up only when the user objects"),
        Key::Folder(_) => mark(2, "the refusals had different reasons"),
        Key::Refusal { .. } if group.cohesion >= 0.5 => {
            mark(5, "it was said on refusing the same step")
        }
        Key::Choice { negated: true, .. } if group.is_about_process() => {
            mark(5, "it rules out a part of the development process")
        }
        Key::Choice { .. } if group.cohesion >= 0.7 || group.cohesion >= 0.35 && is_brief => {
            mark(4, "it names what to use or avoid")
        }
        _ if group.cohesion < 0.6 => {
            mark(2, "the clauses share a word but object to different things")
        }
        _ if group.is_about_process() => mark(4, "it names a part of the development process"),
        _ if is_explicit && group.cohesion >= 0.7 => {
            mark(3, "it is said in nearly the same words each time")
        }
        _ => mark(2, "it is a topic of the work, not a way of working"),
    }
}

fn scope_fit(group: &Group) -> Mark {
    match group.days() {
        1 => mark(3, "nothing limits it to one occasion"),
        2 | 3 => mark(4, "it had to be said on several days"),
        _ => mark(5, "it had to be said on many days"),
    }
}

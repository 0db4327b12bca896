//! What the human keeps asking for: a skill where steps follow it, else a rule.

use patternd_model::text::code_span;
use patternd_model::{Form, Gate, Kind, Mark, Pattern};

use super::follow_up::{FollowUp, FollowingStep};
use super::group::{Group, MOST_WORDINGS};
use super::key::Key;
use super::utterance::{Moment, Utterance};
use crate::detectors::{Finding, mark};
use crate::steps::Role;
use crate::words::{Class, Mood, Term, Word, phrasing, words_of};

/// Clauses this much alike are a habit whatever their subject.
const VERBATIM: f64 = 0.75;

const COHESIVE: f64 = 0.6;
/// What may be right when asked for, but never unasked.
const RASH_WORDS: &str = "amend deploy force merge publish release reset revert skip";

pub(super) fn describe(group: &Group, follow_up: &FollowUp) -> Finding {
    let wordings = group.wordings(MOST_WORDINGS);
    let order = phrasing::as_rule(&with_real_paths(&wordings[0], &follow_up.named_files));
    let is_procedure = is_procedure(group, &follow_up.steps);
    let mut pattern = Pattern {
        kind: Kind::Request,
        title: phrasing::title(&order),
        files: follow_up.files.clone(),
        ..Pattern::default()
    };
    if is_procedure {
        pattern.form = Form::Skill;
        pattern.trigger = phrasing::trigger_for(&wordings);
        pattern.action = match pattern.title.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
        {
            true => phrasing::full_stop(&pattern.title),
            false => format!("{} with the steps that have worked here before.", pattern.title),
        };
        pattern.steps = follow_up.steps.iter().map(|step| step.line.clone()).collect();
        pattern.edits_after =
            follow_up.edits_after.filter(|index| (1..pattern.steps.len()).contains(index));
    } else {
        let occasion = occasion(group, follow_up, &order);
        let order = phrasing::lower_first(&phrasing::sentence(&order));
        pattern.trigger = format!("{occasion}.");
        pattern.action = format!("{occasion}, {order}. Don't wait to be asked.");
    }
    pattern.notes = follow_up.remarks.iter().map(|remark| phrasing::instruction(remark)).collect();
    pattern.notes.extend(where_to_stop(group, &pattern));
    let related = follow_up.related_skill.iter().filter(|_| is_procedure);
    pattern.notes.extend(related.map(|name| {
        format!(
            "These steps add to the skill {}. Load that too, if it is there.",
            code_span(name.trim_start_matches('/'))
        )
    }));
    pattern.gate = Gate {
        specificity: specificity(group, follow_up),
        actionability: actionability(group, follow_up, &wordings[0], is_procedure),
        scope_fit: scope_fit(group),
    };
    let is_rash = !is_procedure
        && words_of(RASH_WORDS).iter().any(|rash| group.has(rash.term) && is_verb(group, rash));
    let own = follow_up.steps.iter().filter(|step| step.is_own && step.role == Role::Particular);
    Finding {
        pattern,
        step_names: follow_up.steps.iter().map(|step| step.name.clone()).collect(),
        own_steps: own.map(|step| step.name.clone()).collect(),
        veto: is_rash.then(|| "It should stay your decision each time.".into()),
        ..Finding::default()
    }
}

/// Whether the request is a task with steps of its own, and not a way of doing every task.
fn is_procedure(group: &Group, steps: &[FollowingStep]) -> bool {
    // Saving the work is what ends most turns, so it makes no procedure.
    let saves = |step: &FollowingStep| {
        ["git add", "git commit", "git push", "git checkout"]
            .iter()
            .any(|name| step.name.ends_with(name))
    };
    let own = || steps.iter().filter(|step| step.is_own && !saves(step));
    let opens_sessions = group.share(|each| each.moment == Moment::Opening) > 0.5;
    matches!(group.key, Key::Cue(_))
        || own().any(|step| step.role == Role::Particular)
        || own().any(|step| step.role == Role::Stock && step.name.contains("git "))
        || opens_sessions && !reads_notes(group) && !steps.is_empty()
}

/// "Read the handover notes first."
fn reads_notes(group: &Group) -> bool {
    group.has(Term::of("check")) && group.share(|each| each.reading.wording.contains('.')) >= 0.5
}

/// When the user usually has to ask, which is when the agent should act instead.
fn occasion(group: &Group, follow_up: &FollowUp, order: &str) -> String {
    let is_early = ["first", "before", "new "].iter().any(|word| order.contains(word));
    match &follow_up.companion {
        _ if group.share(|each| each.moment == Moment::Opening) > 0.5 && reads_notes(group) => {
            "At the start of a session".into()
        }
        None if group.has(Term::of("pr")) => "When a branch is ready for a PR".into(),
        _ if group.has(Term::of("test")) && group.has(Term::of("make")) => {
            "When you add behaviour or fix a bug".into()
        }
        _ if group.has(Term::of("branch")) && group.has(Term::of("make")) => {
            "When you start on work that does not belong to the current branch".into()
        }
        None if group.has(Term::of("commit")) => "As you work".into(),
        Some(other) => format!("When you {}", phrasing::lower_first(&phrasing::sentence(other))),
        None if group.share(|each| each.moment == Moment::AfterEdits) >= 0.5 && !is_early => {
            "When you finish a piece of work".into()
        }
        None => "With each piece of work".into(),
    }
}

/// `wording` with a loosely typed file name spelt as the project has it.
fn with_real_paths(wording: &str, files: &[String]) -> String {
    let real = |word: &'_ str| {
        let is_meant = |path: &&String| {
            let name = path.rsplit('/').next().unwrap_or(path);
            name.eq_ignore_ascii_case(word)
        };
        files.iter().find(is_meant).cloned().unwrap_or_else(|| word.to_owned())
    };
    let wording = wording.split(' ').map(real).collect::<Vec<_>>().join(" ");
    files.iter().fold(wording, |wording, path| wording.replace(&format!("the {path}"), path))
}

/// "Release it", as opposed to "write the release notes".
fn is_verb(group: &Group, word: &Word) -> bool {
    word.class == Class::Open
        || group
            .share(|each| each.reading.words.first().is_some_and(|first| first.term == word.term))
            >= 0.5
}

fn specificity(group: &Group, follow_up: &FollowUp) -> Mark {
    let has_own_steps =
        follow_up.steps.iter().any(|step| step.is_own && step.role == Role::Particular);
    let names_a_step = follow_up
        .steps
        .iter()
        .any(|step| step.is_own && step.is_named && step.role == Role::Particular);
    let opens_pr = |word: &Word| {
        word.term == Term::of("pr")
            && (group.core.len() == 1
                || group.has(Term::of("make")) && is_plain_replay(&follow_up.steps))
    };
    let is_everyday = |word: &Word| !word.is_telling() || word.is_everyday() || opens_pr(word);
    let is_verbatim = group.members.len() > 1
        && group.share(|each| each.reading.mood == Mood::Order && group.fit(each) >= VERBATIM)
            > 0.6;
    let telling = group.core.iter().filter(|word| word.is_telling()).count();
    match () {
        () if follow_up.steps.iter().any(|step| {
            step.is_named && step.name.starts_with('/') && !step.name[1..].contains('/')
        }) =>
        {
            mark(2, "it only calls a skill that exists")
        }
        () if matches!(group.key, Key::Cue(_)) => {
            mark(4, "the same rare step follows it, whatever the wording")
        }

        () if group.core.iter().all(is_everyday) => {
            mark(1, "it is shorter to type than any skill, and the agent does it right")
        }
        () if matches!(group.key, Key::Order(_))
            && !(names_a_step || has_own_steps && group.is_about_process()) =>
        {
            mark(2, "it is one word, and no particular steps follow it")
        }
        () if group.cohesion < if group.sessions() > 3 { COHESIVE } else { VERBATIM } => {
            mark(2, "the clauses share a phrase but ask for different things")
        }
        () if names_a_step || has_own_steps && group.is_about_process() => {
            mark(5, "the same particular steps follow it")
        }
        () if group.is_about_process() && group.core.len() > 1 => {
            mark(4, "it names a part of the development process")
        }
        () if is_verbatim && (telling > 1 || has_own_steps) => {
            mark(3, "it is said in nearly the same words each time")
        }
        () => mark(2, "it is a topic of the work, not a way of working"),
    }
}

fn actionability(group: &Group, follow_up: &FollowUp, wording: &str, is_procedure: bool) -> Mark {
    let points_at_something =
        wording.split(' ').any(|word| ["his", "her", "their", "those"].contains(&word));
    let ordered = group.share(|each| each.reading.mood == Mood::Order);

    match () {
        () if group.members.len() == 1 && !(is_procedure && ordered > 0.0) => {
            mark(2, "asked once, it is a task and not yet a way of working")
        }
        () if ordered < 0.3 && !is_procedure => mark(2, "it is seldom put as an instruction"),
        () if !is_procedure && points_at_something => {
            mark(2, "it points at something in the conversation")
        }
        () if is_procedure => mark(5, "it comes with the commands that carry it out"),
        () if follow_up.companion.is_some()
            || group.share(|each| each.moment == Moment::Other) <= 0.5 =>
        {
            mark(4, "it is an instruction, with a usual moment")
        }
        () => mark(3, "it is an instruction"),
    }
}

fn scope_fit(group: &Group) -> Mark {
    match group.days() {
        1 if group.cohesion < VERBATIM => mark(2, "it came up on one day only, as a task does"),
        1 | 2 => mark(3, "it recurs across sessions"),
        3 | 4 => mark(4, "it recurs over several days"),
        _ => mark(5, "it recurs over many days"),
    }
}

/// Being asked to look at something is no leave to change and publish it.
fn where_to_stop(group: &Group, pattern: &Pattern) -> Option<String> {
    let verb = |each: &Utterance| each.reading.words.first().map(|word| word.term);
    let only_looks =
        group.share(|each| [Term::of("check"), Term::of("review")].map(Some).contains(&verb(each)));
    match pattern.edits_after {
        _ if pattern.form == Form::Rule || only_looks < 0.2 => None,
        Some(step) => Some(format!(
            "If the user only asks you to look, stop after step {step} and report what you found."
        )),
        None if only_looks < 0.6 => None,
        None => Some(
            "Read all that the steps show, then report what you found, the most important first."
                .into(),
        ),
    }
}

/// Two steps, the last of which holds no choice: each of its flags only takes a slot.
fn is_plain_replay(steps: &[FollowingStep]) -> bool {
    let has_no_choice =
        |step: &FollowingStep| step.line.matches(" --").count() <= step.line.matches('<').count();
    steps.len() <= 2 && steps.last().is_none_or(has_no_choice)
}

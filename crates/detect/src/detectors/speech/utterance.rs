//! A clause together with the moment at which it was said.

use std::sync::Arc;

use patternd_model::{Channel, RecordId, RunResult, SightingBody, Step};

use crate::detectors::Member;
use crate::steps::{Role, role};
use crate::words::{Mood, Reading, Term};
use crate::{Checkouts, Session};

/// In a prompt of up to this many clauses, one objection colours them all.
const SHORT_PROMPT: usize = 3;
/// Beyond this a prompt is a plan or a review, whose bans are for that task.
const LONG_PROMPT: usize = 7;

#[derive(Debug, PartialEq)]
pub(super) struct Utterance {
    pub member: Member,
    pub reading: Reading,
    /// How many prompts and skill calls the session has had, with this one.
    pub turn: usize,
    pub moment: Moment,
    /// The user was setting the agent right, here or elsewhere in a short prompt.
    pub objects: bool,
    /// It was said on refusing a call.
    pub is_feedback: bool,
    /// The step that the user refused in saying this.
    pub refused: Option<Refused>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moment {
    /// The session's first prompt.
    Opening,
    /// The agent had changed files in the turns just before.
    AfterEdits,
    /// On a refusal or an interrupt, or while the agent worked.
    Stopping,
    Other,
}

#[derive(Debug, PartialEq)]
pub(super) struct Refused {
    pub name: String,
    /// The folder that the step was about to act on, when it is two levels deep or more.
    pub folder: Option<String>,
}

pub(super) fn all_in(session: &Session, checkouts: &Checkouts) -> Vec<Arc<Utterance>> {
    let mut utterances = Vec::<Utterance>::new();
    let mut refusals = Vec::<(RecordId, &[Step])>::new();
    let (mut turn, mut prompts) = (0, 0);
    let (mut edited_in, mut interrupted, mut moment) = (None, false, Moment::Opening);
    for sighting in &session.sightings {
        match &sighting.body {
            SightingBody::Edit(_) => edited_in = Some(turn),
            SightingBody::Interrupt => interrupted = true,
            SightingBody::SkillUse(_) => turn += 1,
            SightingBody::Run(run) if run.result == RunResult::Refused => {
                refusals.push((sighting.id.0, &run.steps))
            }
            SightingBody::Clause(clause) => {
                if sighting.id.1 == 0 {
                    moment = match clause.channel {
                        Channel::Feedback(_) | Channel::MidTurn => Moment::Stopping,
                        _ if interrupted => Moment::Stopping,
                        _ if edited_in.is_some_and(|edited| edited + 1 >= turn) => {
                            Moment::AfterEdits
                        }
                        _ if prompts == 0 => Moment::Opening,
                        _ => Moment::Other,
                    };
                    turn += 1;
                    (prompts, interrupted) = (prompts + 1, false);
                }
                let refusal =
                    refusals.iter().rfind(|(call, _)| clause.channel == Channel::Feedback(*call));
                let text = checkouts.relative(&clause.text);
                utterances.push(Utterance {
                    objects: false,
                    is_feedback: matches!(clause.channel, Channel::Feedback(_)),
                    member: Member::new(sighting, &text),
                    reading: Reading::of(&text),
                    turn,
                    moment,
                    refused: refusal.and_then(|(_, steps)| Refused::among(steps, checkouts)),
                });
            }
            _ => {}
        }
    }
    for prompt in utterances.chunk_by_mut(|a, b| a.turn == b.turn) {
        let is_vexed = |each: &Utterance| {
            each.reading.corrects
                || each.reading.is_outright
                || each.reading.is_vexed
                || each.is_feedback && each.reading.mood > Mood::Remark
        };
        let is_objection = prompt.len() <= SHORT_PROMPT && prompt.iter().any(is_vexed);
        let is_typed = prompt.len() <= LONG_PROMPT;
        prompt.iter_mut().for_each(|each| {
            each.objects =
                is_objection && each.reading.mood > Mood::Remark || is_typed && is_vexed(each)
        });
    }
    utterances.into_iter().map(Arc::new).collect()
}

impl Refused {
    fn among(steps: &[Step], checkouts: &Checkouts) -> Option<Self> {
        let step =
            steps.iter().filter(|step| role(step) > Role::Looking).max_by_key(|step| role(step))?;
        let paths = steps
            .iter()
            .flat_map(|step| step.words.iter().skip(1))
            .map(|word| checkouts.relative(word));
        let folder = paths.filter(|path| !path.contains(['=', ' ', ':', '"'])).find_map(|path| {
            let (parent, name) = path.rsplit_once('/')?;
            let folder = if name.contains('.') { parent } else { &path };
            (folder.contains('/') && !folder.starts_with(['/', '~', '.']))
                .then(|| folder.to_owned())
        });
        Some(Self { name: step.name.clone(), folder })
    }
}

impl Utterance {
    /// `others` must be oldest first.
    pub fn is_among(&self, others: &[Arc<Self>]) -> bool {
        let position = |each: &Self| (each.member.at, each.member.id);
        others.binary_search_by_key(&position(self), |each| position(each)).is_ok()
    }

    pub fn subjects(&self) -> impl Iterator<Item = Term> {
        self.reading
            .words
            .iter()
            .filter(|word| word.is_telling() && !word.is_everyday())
            .map(|word| word.term)
    }

    /// Whether it rules `term` out, or lays down a standing rule on it.
    pub fn is_outright_about(&self, term: Term) -> bool {
        let reading = &self.reading;
        let is_chosen = || {
            reading
                .choices()
                .chain(reading.words.iter().filter(|word| word.negated))
                .any(|word| word.term == term)
        };
        self.is_lasting_order() && reading.is_outright && (reading.is_standing || is_chosen())
    }

    /// An order that names no ticket, number or single occasion.
    pub fn is_lasting_order(&self) -> bool {
        let is_particular = self.reading.wording.contains(|c: char| c.is_ascii_digit() || c == '<');
        self.reading.mood == Mood::Order && !self.reading.is_passing && !is_particular
    }

    /// Whether the user was setting the agent right, by their words or by stopping it.
    pub fn corrects(&self) -> bool {
        self.reading.corrects || self.refused.is_some()
    }
}

//! The handles by which a clause can meet others that mean the same.

use std::collections::BTreeSet;

use patternd_model::Lesson;

use super::utterance::Utterance;
use crate::words::{Class, Mood, Term, Word};

/// Two words further apart than this are not one phrase.
const PHRASE_REACH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// Two words close together, in either order.
    Phrase { terms: [Term; 2], negated: bool },
    /// "Use this" or "not that".
    Choice { term: Term, negated: bool },
    /// An order with a single subject: "deploy".
    Order(Term),
    /// Said on refusing a step.
    Refusal { step: Term, term: Term },
    /// Said on refusing to let the agent touch a folder.
    Folder(Term),
    /// Any use of a word. The keys after this are worked out from these, and not indexed.
    Mention(Term),
    /// Said before a rare step.
    Cue(Term),
    /// A word that comes up only in objections.
    Objection(Term),
}

pub(super) fn keys(utterance: &Utterance) -> impl Iterator<Item = Key> + use<> {
    let reading = &utterance.reading;
    let telling = || reading.words.iter().filter(|word| word.is_telling());
    let mut keys: BTreeSet<_> = utterance.subjects().map(Key::Mention).collect();
    if reading.mood == Mood::Remark || reading.is_passing {
        return keys.into_iter();
    }
    for (index, a) in reading.words.iter().enumerate() {
        let after = &reading.words[index + 1..];
        let partners = match a.class {
            Class::Light => object_of(after),
            _ => &after[..after.len().min(PHRASE_REACH)],
        };
        let is_phrase = |b: &&Word| {
            a.term != b.term && a.negated == b.negated && (a.is_telling() || b.is_telling())
        };
        keys.extend(partners.iter().filter(is_phrase).map(|b| Key::Phrase {
            terms: [a.term.min(b.term), a.term.max(b.term)],
            negated: a.negated,
        }));
    }

    let choices = reading.choices().filter(|word| reading.mood > Mood::Complaint || !word.negated);
    keys.extend(choices.map(|word| Key::Choice { term: word.term, negated: word.negated }));
    if reading.mood == Mood::Complaint {
        return keys.into_iter();
    }
    if let [only] = telling().collect::<Vec<_>>()[..] {
        keys.extend((!only.negated && reading.words.len() == 1).then_some(Key::Order(only.term)));
    }
    if let Some(refused) = &utterance.refused {
        let step = Term::of(&refused.name);
        keys.extend(telling().map(|word| Key::Refusal { step, term: word.term }));
        let folder = refused.folder.as_deref().filter(|_| reading.mood == Mood::Order);
        keys.extend(folder.map(|folder| Key::Folder(Term::of(folder))));
    }
    keys.into_iter()
}

/// A verb's object is the last noun before the next preposition: "a short release *note*".
fn object_of(after_verb: &[Word]) -> &[Word] {
    let length = 1 + after_verb.iter().skip(1).take_while(|word| !word.starts_phrase).count();
    let phrase = &after_verb[..length.min(after_verb.len()).min(PHRASE_REACH + 1)];
    phrase.iter().rposition(Word::is_telling).map_or(&[], |last| &phrase[last..=last])
}

impl Key {
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Phrase { terms, .. } => terms,
            Self::Choice { term, .. }
            | Self::Order(term)
            | Self::Refusal { term, .. }
            | Self::Folder(term)
            | Self::Mention(term)
            | Self::Cue(term)
            | Self::Objection(term) => std::slice::from_ref(term),
        }
    }

    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Phrase { terms, negated } => Some(Self::Phrase { terms, negated: !negated }),
            Self::Choice { term, negated } => Some(Self::Choice { term, negated: !negated }),
            _ => None,
        }
    }

    pub fn lesson(self) -> Option<Lesson> {
        let sign = |negated| if negated { "not" } else { "do" };
        Some(Lesson(match self {
            Self::Phrase { terms: [a, b], negated } => {
                format!("{}:{:x}+{:x}", sign(negated), a.0, b.0)
            }
            Self::Choice { term, negated } => format!("{}:{:x}", sign(negated), term.0),
            Self::Order(term) => format!("order:{:x}", term.0),
            Self::Refusal { step, term } => format!("refused:{:x}+{:x}", step.0, term.0),
            Self::Folder(folder) => format!("refused:{:x}", folder.0),
            Self::Cue(step) => format!("cue:{:x}", step.0),
            Self::Objection(term) => format!("objection:{:x}", term.0),

            Self::Mention(_) => return None,
        }))
    }
}

//! A clause, understood as far as word lists allow.

use super::lead_in::{without_ending, without_lead_in};
use super::lexicon;
use super::mood::{Mood, mood};
use super::terms::{Term, Word, slot_for, words_of};

/// A negation further into a clause qualifies the order, and is not its point.
const NEGATION_REACH: usize = 3;

const STANDING: &[&str] = &[
    "always", "never", "every time", "whenever", "immer", "niemals", "toujours", "jamais",
    "siempre", "sempre", "nunca", "всегда", "никогда", "总是", "以后", "每次", "永远", "必ず",
    "常に", "항상",
];
const OUTRIGHT: &[&str] = &[
    "always ", "ask before ", "ask me before ", "avoid ", "do not ", "don't ", "dont ", "never ",
    "not ", "only ", "prefer ", "stop ", "use ",
];
const VEXED: &[&str] = &[
    "again", "ugh", "seriously", "!!", "told you", "wtf", "get rid of", "take it out", "undo that",
    "why did you", "i didn't ask", "you keep", "schon wieder", "encore", "otra vez", "de novo",
    "опять", "又", "说过", "また",
];
const PASSING: &[&str] = &[
    "this time", "for now", "just once", "this once", "yet", "right now", "today", "diesmal",
    "cette fois", "esta vez", "这次", "暂时", "今回", "이번",
];
/// What follows these explains the order, and is not part of it.
pub(super) const REASON_LINKS: &[&str] = &[
    " because ", " otherwise ", " since ", " so that ", " so we ", " so you ", " so i ", " - it",
    ", it ", ", it's ",
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    /// The clause without its greetings and pleas.
    pub wording: String,
    pub words: Vec<Word>,
    pub mood: Mood,
    /// It objects, forbids or reminds.
    pub corrects: bool,
    /// It says "always", "never" or "remember".
    pub is_standing: bool,
    /// It lays down the law from its first word, or the first after a comma.
    pub is_outright: bool,
    /// It shows that this has happened before, and should not have.
    pub is_vexed: bool,

    /// It is meant for this once.
    pub is_passing: bool,
}

impl Reading {
    pub fn of(clause: &str) -> Self {
        let whole = clause.to_lowercase();
        let (lead_in, rest) = without_lead_in(clause);
        let wording = without_ending(rest);
        let wording = as_imperative(wording);
        let lower = wording.to_lowercase().replace('’', "'");
        let reason = REASON_LINKS
            .iter()
            .filter(|link| lower.contains(**link))
            .filter_map(|link| lower.find(link))
            .min();
        let order = &lower[..reason.unwrap_or(lower.len())];
        let words = words_of(order);
        let is_bare_ban = (order.starts_with("no ") || order.contains(", no "))
            && words.iter().any(|word| word.negated);
        let is_question = rest
            .trim_end()
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？".contains(c))
            .ends_with(['?', '？', '吗']);
        let is_standing = STANDING.iter().any(|phrase| holds(order, phrase));
        let mood = if is_bare_ban && !is_question {
            Mood::Order
        } else {
            mood(order, &words, lead_in.asks, is_question)
        };
        // "Let's not" decides one matter, and lays down no rule.
        let opens_outright = !rest.starts_with("not ")
            && order.split(", ").any(|part| {
                OUTRIGHT.iter().any(|start| part.trim_start_matches("we ").starts_with(start))
            });
        let forbids = mood >= Mood::Fragment
            && words
                .iter()
                .take(if is_bare_ban || opens_outright { words.len() } else { NEGATION_REACH })
                .any(|word| word.negated)
            && (opens_outright || is_bare_ban || !holds(order, "without"));
        Self {
            wording: tidied(&wording),
            corrects: order.starts_with("ask ") && holds(order, "before")
                || lead_in.objects
                || lead_in.reminds
                || forbids
                || is_standing
                || holds(order, "instead"),
            is_vexed: VEXED.iter().any(|phrase| holds(&whole, phrase)),
            is_outright: lead_in.reminds
                || is_bare_ban
                || opens_outright
                || lexicon::is_foreign(order) && (forbids || is_standing),
            is_standing: is_standing || lead_in.reminds,
            is_passing: !is_standing && PASSING.iter().any(|phrase| holds(&whole, phrase)),
            words,
            mood,
        }
    }

    /// What the clause says to use, and what it rules out.
    pub fn choices(&self) -> impl Iterator<Item = &Word> {
        let reach = if self.corrects { self.words.len() } else { 1 };
        let uses = self
            .words
            .windows(2)
            .take(reach)
            .find(|pair| pair[0].term == Term::of("use") && !pair[0].negated);
        let negated =
            self.words.iter().skip_while(|word| !(word.negated && word.is_telling())).enumerate();
        let phrase = negated
            .take_while(|(index, word)| word.negated && (*index == 0 || !word.starts_phrase));
        let ruled_out = phrase
            .map(|(_, word)| word)
            .filter(|word| word.is_telling() && (self.is_standing || !word.is_everyday()))
            .take(if self.corrects { 3 } else { 0 });
        let chosen = uses.map(|pair| &pair[1]).filter(|word| word.is_telling() && !word.negated);
        chosen.into_iter().chain(ruled_out)
    }
}

/// Whether `text` has `phrase` as whole words.
fn holds(text: &str, phrase: &str) -> bool {
    text.contains(phrase)
        && text.match_indices(phrase).any(|(start, _)| {
            let is_letter = |c: char| c.is_ascii_alphabetic();
            !text[..start].ends_with(is_letter)
                && !text[start + phrase.len()..].starts_with(is_letter)
        })
}

/// The wording with slots for tickets and links, and file names without mention marks or quotes.
fn tidied(wording: &str) -> String {
    let tidy = |token: &'_ str| match slot_for(token) {
        Some(slot) if !token.contains('`') => {
            format!("{slot}{}", if token.ends_with(',') { "," } else { "" })
        }
        _ if token.contains('.') => token.trim_start_matches('@').trim_matches('\'').to_owned(),
        _ => token.trim_start_matches('@').to_owned(),
    };
    let words: Vec<_> = wording.split_whitespace().map(tidy).collect();
    let pleas = [" pls", " please", " plz"];
    let mut tidied = pleas.iter().fold(words.join(" "), |text, plea| text.replace(plea, ""));
    tidied.shrink_to_fit();
    tidied
}

/// Puts a decision as an order, and mends what is left of "let's not" once the opening is gone.
fn as_imperative(wording: &str) -> String {
    const REWORDINGS: &[(&str, &str)] = &[
        ("be using ", "use "),
        ("not be ", "don't be "),
        ("we dropped ", "don't use "),
        ("we moved away from ", "don't use "),
        ("we no longer use ", "don't use "),
    ];
    let switch = ["switch from ", "we switched from ", "we moved from "]
        .iter()
        .find_map(|start| wording.strip_prefix(start));
    if let Some((old, new)) = switch.and_then(|rest| rest.split_once(" to ")) {
        return format!("use {new}, not {old}");
    }
    let reworded = REWORDINGS
        .iter()
        .find_map(|(old, new)| Some(format!("{new}{}", wording.strip_prefix(old)?)));
    let is_verb =
        |rest: &&str| lexicon::starts_an_order(rest.split([' ', '/']).next().unwrap_or_default());
    let ban = || Some(format!("don't {}", wording.strip_prefix("not ").filter(is_verb)?));
    reworded.or_else(ban).unwrap_or_else(|| wording.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pleas_are_dropped_from_the_wording() {
        let reading = Reading::of("Ok, can you also bump the version please? :)");
        assert_eq!((reading.wording.as_str(), reading.mood), ("bump the version", Mood::Order));
    }

    #[test]
    fn only_an_objection_corrects() {
        let corrects = |clause| Reading::of(clause).corrects;
        assert!(!corrects("no worries, carry on") && !corrects("这样可以吗？"));
        assert!(corrects("不对，用 pnpm，别用 npm") && corrects("Nein, nimm pnpm statt npm"));
    }

    #[test]
    fn questions_and_complaints_are_no_orders() {
        assert_eq!(Reading::of("do we use the cache?").mood, Mood::Remark);
        assert_eq!(Reading::of("build failing again").mood, Mood::Complaint);
    }
}

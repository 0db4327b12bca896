//! What a clause does: order, forbid, complain or merely ask.

use super::lexicon::{self, Class, starts_an_order};
use super::terms::{Term, Word, slot_for, words_of};

/// A negation further into a clause qualifies the order, and is not its point.
const NEGATION_REACH: usize = 5;

/// Openings that only keep the conversation going.
const GLUE: &[&str] = &[
    "no worries",
    "no problem",
    "thank you",
    "i think",
    "i guess",
    "ok",
    "okay",
    "yes",
    "yeah",
    "yep",
    "yup",
    "sure",
    "cool",
    "great",
    "nice",
    "good",
    "perfect",
    "alright",
    "right",
    "thanks",
    "hmm",
    "oh",
    "ah",
    "um",
    "so",
    "and",
    "but",
    "also",
    "now",
    "then",
    "next",
    "just",
    "maybe",
    "first",
    "finally",
    "hey",
    "well",
    "sorry",
    "btw",
    "ja",
    "oui",
    "sí",
    "好的",
    "好",
    "然后",
];
/// Openings that make what follows an order.
const ASKS: &[&str] = &[
    "can you",
    "could you",
    "would you",
    "will you",
    "can we",
    "could we",
    "can u",
    "let's",
    "let’s",
    "lets",
    "let us",
    "please",
    "pls",
    "go ahead and",
    "i want you to",
    "i need you to",
    "i'd like you to",
    "i'd like to",
    "i would like to",
    "i want to",
    "we need to",
    "you need to",
    "we should",
    "you should",
    "we must",
    "you must",
    "we have to",
    "time to",
    "bitte",
    "por favor",
    "请",
    "帮我",
    "пожалуйста",
];
/// Openings that say it has been said before, or should hold from now on.
const REMINDERS: &[&str] = &[
    "remember to",
    "remember",
    "don't forget to",
    "dont forget to",
    "do not forget to",
    "make sure to",
    "make sure you",
    "be sure to",
    "from now on",
    "as i said",
    "like i said",
    "i told you to",
    "i said",
    "you forgot to",
    "again",
    "记得",
    "记住",
    "以后",
];
/// Openings that object to what the agent did. They need punctuation after them.
const DISSENT: &[&str] = &[
    "no",
    "nope",
    "wait",
    "wrong",
    "stop",
    "actually",
    "ugh",
    "nein",
    "falsch",
    "non",
    "não",
    "нет",
    "不对",
    "不是",
    "不行",
    "错了",
    "違う",
    "いや",
    "いいえ",
    "아니",
    "아니요",
];
const ENDINGS: &[&str] = &[
    "please",
    "pls",
    "thanks",
    "thank you",
    "as well",
    "too",
    "again",
    "now",
    "then",
    "for me",
    "yeah",
    "ok",
    "bitte",
    "por favor",
];
const STANDING: &[&str] = &[
    "always",
    "never",
    "every time",
    "whenever",
    "immer",
    "niemals",
    "toujours",
    "jamais",
    "siempre",
    "sempre",
    "nunca",
    "всегда",
    "никогда",
    "总是",
    "每次",
    "永远",
    "必ず",
    "常に",
    "항상",
];
const PASSING: &[&str] = &[
    "this time",
    "for now",
    "just once",
    "this once",
    "yet",
    "right now",
    "today",
    "diesmal",
    "cette fois",
    "esta vez",
    "这次",
    "暂时",
    "今回",
    "이번",
];
/// What follows these explains the order, and is not part of it.
pub(super) const REASON_LINKS: &[&str] = &[
    " because ",
    " otherwise ",
    " since ",
    " so that ",
    " so we ",
    " so you ",
    " so i ",
    " - it",
    ", it ",
    ", it's ",
];
const QUESTION_STARTS: &[&str] = &[
    "am",
    "any",
    "are",
    "aren't",
    "can",
    "could",
    "couldn't",
    "does",
    "doesn't",
    "has",
    "how",
    "is",
    "isn't",
    "q",
    "should",
    "shouldn't",
    "was",
    "were",
    "what",
    "what's",
    "when",
    "where",
    "which",
    "who",
    "why",
    "will",
    "would",
    "warum",
    "wie",
    "pourquoi",
    "почему",
    "为什么",
];
/// "Did you add tests?" is a request that the agent failed to foresee.
const REPROACHES: &[&str] = &[
    "are you using ",
    "you can use ",
    "did you ",
    "did we ",
    "didn't you ",
    "have you ",
    "why didn't you ",
    "you didn't ",
    "we didn't ",
];
const STATEMENT_WORDS: &[&str] = &[
    "i", "i'm", "i've", "we", "we're", "it", "it's", "its", "this", "that", "that's", "the",
    "there", "there's", "you", "you're", "they", "our", "my", "a", "if", "not", "looks", "seems",
];
const STATEMENT_VERBS: &[&str] =
    &["is", "are", "was", "were", "has", "isn't", "doesn't", "didn't", "seems", "looks", "works"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mood {
    /// A question or remark, which asks for no habit.
    Remark,
    /// Says that something is broken or was left undone.
    Complaint,
    /// No verb that we know, as in "draft PR please".
    Fragment,
    Order,
}

/// A clause, understood as far as word lists allow.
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
    /// It is meant for this once.
    pub is_passing: bool,
}

#[derive(Default)]
pub(super) struct LeadIn {
    pub asks: bool,
    objects: bool,
    reminds: bool,
}

impl Reading {
    pub fn of(clause: &str) -> Self {
        let (lead_in, rest) = without_lead_in(clause);
        let wording = without_ending(rest);
        let lower = wording.to_lowercase().replace('’', "'");
        let reason = REASON_LINKS.iter().filter_map(|link| lower.find(link)).min();
        let order = &lower[..reason.unwrap_or(lower.len())];
        let is_bare_ban = order.starts_with("no ") && order.split(' ').count() <= 5;
        let words =
            words_of(&if is_bare_ban { order.replacen("no", "not", 1) } else { order.to_owned() });
        let is_question = rest
            .trim_end()
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？".contains(c))
            .ends_with(['?', '？', '吗']);
        let is_standing = STANDING.iter().any(|phrase| holds(order, phrase));
        let mood =
            if is_bare_ban { Mood::Order } else { mood(order, &words, lead_in.asks, is_question) };
        let forbids = mood >= Mood::Fragment
            && words.iter().take(NEGATION_REACH).any(|word| word.negated)
            && !holds(order, "without");
        Self {
            wording: tidied(wording),
            corrects: lead_in.objects
                || lead_in.reminds
                || forbids
                || is_standing
                || holds(order, "instead"),
            is_standing: is_standing || lead_in.reminds,
            is_passing: !is_standing
                && PASSING.iter().any(|phrase| holds(&clause.to_lowercase(), phrase)),
            words,
            mood,
        }
    }

    /// What the clause says to use, and the first thing that it rules out.
    pub fn choices(&self) -> impl Iterator<Item = &Word> {
        let reach = if self.corrects { self.words.len() } else { 1 };
        let uses = self
            .words
            .windows(2)
            .take(reach)
            .find(|pair| pair[0].term == Term::of("use") && !pair[0].negated);
        let ruled_out = self.words.iter().find(|word| word.negated && word.is_telling());
        let chosen = uses.map(|pair| &pair[1]).filter(|word| word.is_telling() && !word.negated);
        chosen.into_iter().chain(ruled_out)
    }
}

fn mood(order: &str, words: &[Word], asks: bool, is_question: bool) -> Mood {
    let tokens: Vec<_> = order.split([' ', ',', ':']).filter(|token| !token.is_empty()).collect();
    let first = tokens.first().copied().unwrap_or_default();
    let has_trouble = words.iter().any(|word| word.class == Class::Trouble);
    let asks_about_us = ["do we ", "do you ", "do i ", "have we ", "don't we ", "don't you "]
        .iter()
        .any(|start| order.starts_with(start));
    let is_statement = tokens.iter().take(4).any(|token| STATEMENT_VERBS.contains(token));
    let names_failure = words.get(1).is_some_and(|word| word.class == Class::Trouble)
        && words[0].class == Class::Process;
    let commands = starts_an_order(first)
        || ["always", "never", "don't", "dont", "stop", "avoid", "only", "have"].contains(&first);
    // An unknown word in front of "the" is a verb, unless it is a past or running form.
    let takes_object = tokens
        .get(1)
        .is_some_and(|second| ["a", "all", "an", "every", "my", "our", "the"].contains(second))
        && first.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && !["ed", "ing", "s", "got"].iter().any(|ending| first.ends_with(ending))
        && !lexicon::is_filler(first);
    let after_condition = ["after", "before", "once", "when", "whenever"].contains(&first)
        && order.split_once(", ").is_some_and(|(_, rest)| {
            starts_an_order(without_lead_in(rest).1.split(' ').next().unwrap_or_default())
        });
    match () {
        () if asks || after_condition => Mood::Order,
        () if commands && !asks_about_us && !is_statement && !names_failure => Mood::Order,
        () if has_trouble || REPROACHES.iter().any(|start| order.starts_with(start)) => {
            Mood::Complaint
        }
        () if ["we use ", "we always ", "we never ", "we don't use ", "i prefer "]
            .iter()
            .any(|start| order.starts_with(start)) =>
        {
            Mood::Order
        }
        () if is_question || asks_about_us || is_statement => Mood::Remark,
        () if QUESTION_STARTS.contains(&first) || STATEMENT_WORDS.contains(&first) => Mood::Remark,
        () if takes_object || lexicon::is_foreign(order) && !order.contains(": ") => Mood::Order,
        () => Mood::Fragment,
    }
}

pub(super) fn without_lead_in(clause: &str) -> (LeadIn, &str) {
    let mut lead_in = LeadIn::default();
    let mut rest = clause;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",.:!，、！…".contains(c));
        let after = |phrases: &[&str]| phrases.iter().find_map(|phrase| after_phrase(rest, phrase));
        if let Some(next) = after(GLUE) {
            rest = next;
        } else if let Some(next) = after(ASKS) {
            (rest, lead_in.asks) = (next, true);
        } else if let Some(next) = after(REMINDERS) {
            (rest, lead_in.asks, lead_in.reminds) = (next, true, true);
        } else if let Some(next) = after(DISSENT).filter(|next| {
            next.is_empty()
                || next.starts_with([',', '.', '!', '，', '、', '！'])
                || next.starts_with(" -")
        }) {
            (rest, lead_in.objects) = (next.trim_start_matches([' ', '-']), true);
        } else {
            return (lead_in, rest);
        }
    }
}

fn after_phrase<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(phrase.len())?;
    let matches = start.eq_ignore_ascii_case(phrase)
        || !phrase.is_ascii() && !start.is_ascii() && start.to_lowercase() == phrase;
    let is_whole = phrase.starts_with(super::terms::is_unspaced)
        || !rest.starts_with(|c: char| c.is_alphanumeric() || "'-_".contains(c));
    (matches && is_whole).then_some(rest)
}

fn without_ending(clause: &str) -> &str {
    let mut rest = clause;
    loop {
        rest = rest
            .trim_end_matches(":)")
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"`\"')/*".contains(c));
        let before = |phrase: &&str| {
            let (start, end) = rest.split_at_checked(rest.len().checked_sub(phrase.len())?)?;
            (end.eq_ignore_ascii_case(phrase) && start.ends_with(' ') && !start.ends_with(" for "))
                .then_some(start)
        };
        match ENDINGS.iter().find_map(before) {
            Some(start) => rest = start,
            None => return rest,
        }
    }
}

/// Whether `text` has `phrase` as whole words.
fn holds(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(start, _)| {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        !text[..start].ends_with(is_letter) && !text[start + phrase.len()..].starts_with(is_letter)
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
    wording.split_whitespace().map(tidy).collect::<Vec<_>>().join(" ")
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

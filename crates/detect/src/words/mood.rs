//! Tells orders from complaints, questions and remarks.

use super::lead_in::without_lead_in;
use super::lexicon::{self, Class, starts_an_order};
use super::terms::Word;

const QUESTION_STARTS: &[&str] = &[
    "am", "any", "are", "aren't", "can", "could", "couldn't", "does", "doesn't", "has", "how",
    "is", "isn't", "q", "should", "shouldn't", "was", "were", "what", "what's", "when", "where",
    "which", "who", "why", "will", "would", "warum", "wie", "pourquoi", "почему", "为什么",
];
/// "Did you add tests?" is a request that the agent failed to foresee.
const REPROACHES: &[&str] = &[
    "are you using ", "you can use ", "did you ", "did we ", "didn't you ", "have you ",
    "why didn't you ", "you didn't ", "we didn't ",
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

/// `order` is in lower case, and `asks` says that a plea stood in front of it.
pub(super) fn mood(order: &str, words: &[Word], asks: bool, is_question: bool) -> Mood {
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
        () if asks
            || after_condition
            || order.contains(", always ")
            || order.contains(", never ") =>
        {
            Mood::Order
        }
        () if commands && !asks_about_us && !is_statement && !names_failure => Mood::Order,
        () if has_trouble || REPROACHES.iter().any(|start| order.starts_with(start)) => {
            Mood::Complaint
        }
        () if [
            "we use ", "we always ", "we never ", "we don't use ", "we dont use ", "we don't do ",
            "we dont do ", "we do not ", "i prefer ",
        ]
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

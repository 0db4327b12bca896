//! The greetings, pleas and objections around what a clause says.

/// Openings that only keep the conversation going.
const GLUE: &[&str] = &[
    "no worries", "no problem", "thank you", "i think", "i guess", "ok", "okay", "yes", "yeah",
    "yep", "yup", "sure", "cool", "great", "nice", "good", "perfect", "alright", "right", "thanks",
    "hmm", "oh", "ah", "um", "so", "and", "but", "also", "now", "then", "next", "just", "maybe",
    "first", "finally", "hey", "dude", "well", "sorry", "btw", "ja", "oui", "sí", "好的", "好",
    "然后",
];
/// Openings that make what follows an order.
const ASKS: &[&str] = &[
    "can you", "could you", "would you", "will you", "can we", "could we", "can u", "let's",
    "let’s", "lets", "let us", "please", "pls", "go ahead and", "i want you to", "i need you to",
    "i'd like you to", "i'd like to", "i would like to", "i want to", "we need to", "you need to",
    "we should", "you should", "we must", "you must", "we have to", "time to", "it's fine to",
    "it is fine to", "it's ok to", "it's okay to", "feel free to", "you may", "bitte", "por favor",
    "请", "帮我", "пожалуйста",
];
/// Openings that say it has been said before, or should hold from now on.
const REMINDERS: &[&str] = &[
    "remember to", "remember", "don't forget to", "dont forget to", "do not forget to",
    "make sure to", "make sure you", "be sure to", "from now on", "as i said", "like i said",
    "i told you to", "i told you", "i said", "you forgot to", "记得", "记住", "以后",
];
/// Openings that object to what the agent did. They need punctuation after them.
const DISSENT: &[&str] = &[
    "no", "nope", "wait", "wrong", "stop", "actually", "again", "ugh", "nein", "falsch", "non",
    "não", "нет", "不对", "不是", "不行", "错了", "違う", "いや", "いいえ", "아니", "아니요",
];
const ENDINGS: &[&str] = &[
    "please", "pls", "plz", "thanks", "thank you", "as well", "too", "again", "now", "then",
    "for me", "yeah", "ok", "bitte", "por favor",
];

#[derive(Default)]
pub(super) struct LeadIn {
    pub asks: bool,
    pub objects: bool,
    pub reminds: bool,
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

pub(super) fn without_ending(clause: &str) -> &str {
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

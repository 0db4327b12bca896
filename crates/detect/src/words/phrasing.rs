//! Turns the user's phrases into titles, sentences and names.

use std::collections::BTreeMap;

use patternd_model::sha256_hex;
use patternd_model::text::{code_span, series};

use super::lexicon::starts_an_order;
use super::reading::REASON_LINKS;
use super::terms::{Term, words_of};

const TITLE_CHARS: usize = 72;
const NAME_CHARS: usize = 48;
const NAME_WORDS: usize = 6;
const DANGLING: &[&str] =
    &["-after", "-and", "-before", "-for", "-from", "-in", "-not", "-of", "-to", "-with"];
const LEFT_OUT_OF_NAMES: &[&str] =
    &["a", "an", "the", "this", "that", "these", "your", "our", "my", "it", "at", "have"];

/// Distinct values, the most frequent first.
pub(crate) fn by_frequency<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counted: Vec<_> = counts.into_iter().collect();
    counted.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counted.into_iter().map(|(value, _)| value).collect()
}

/// `phrase` with a capital and without closing punctuation.
pub(crate) fn sentence(phrase: &str) -> String {
    let phrase =
        phrase.trim().trim_end_matches(['.', '!', '?', ',', ';', ':', '。', '！', '？', ' ']);
    let first_word = phrase.split(' ').next().unwrap_or_default();
    let mut letters = phrase.chars();
    match letters.next() {
        Some(first) if !first_word.contains(['.', '/', '_']) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => phrase.to_owned(),
    }
}

/// `phrase` as a sentence, cut at a word if it is too long for one line.
pub(crate) fn title(phrase: &str) -> String {
    let sentence = sentence(without_reference(gist(phrase)));
    let Some((limit, _)) = sentence.char_indices().nth(TITLE_CHARS) else { return sentence };
    let ends = sentence[..limit].rmatch_indices(' ').map(|(end, _)| end);
    let end = ends.into_iter().find(|&end| sentence[..end].matches('`').count().is_multiple_of(2));
    format!("{}…", sentence[..end.unwrap_or(limit)].trim_end_matches([',', ';']))
}

/// `sentence` as it reads in the middle of another. An acronym keeps its capitals.
pub(crate) fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => sentence.to_owned(),
    }
}

/// A valid skill name: lower-case ASCII words joined by hyphens.
pub(crate) fn name(title: &str) -> String {
    let lower = title.to_lowercase().replace(['\'', '’'], "");
    let main_part = lower.split(" when ").next().unwrap_or_default();
    let words = main_part.split(|c: char| !c.is_ascii_alphanumeric());
    let mut name = String::new();
    for word in
        words.filter(|word| !word.is_empty() && !LEFT_OUT_OF_NAMES.contains(word)).take(NAME_WORDS)
    {
        if name.len() + word.len() >= NAME_CHARS {
            break;
        }
        name.extend([if name.is_empty() { "" } else { "-" }, word]);
    }
    while let Some(shorter) = DANGLING.iter().find_map(|word| name.strip_suffix(word)) {
        name.truncate(shorter.len());
    }
    // Words in another script are lost, so a hash keeps two such names apart.
    match lower.chars().any(|c| c.is_alphabetic() && !c.is_ascii()) || name.is_empty() {
        true => format!(
            "{}-{}",
            if name.is_empty() { "lesson" } else { &name },
            &sha256_hex(title.as_bytes())[..4]
        ),
        false => name,
    }
}

/// The user's `phrases` in quotation marks, as a list.
pub(crate) fn quoted_list(phrases: &[String], last_link: &str) -> String {
    series(&phrases.iter().map(|phrase| format!("\"{phrase}\"")).collect::<Vec<_>>(), last_link)
}

/// `sentence` with the full stop of its script.
pub(crate) fn full_stop(sentence: &str) -> String {
    format!("{sentence}{}", if sentence.contains(super::terms::is_unspaced) { '。' } else { '.' })
}

/// The user's order as a rule states it: about "the user", with file names as code.
pub(crate) fn as_rule(order: &str) -> String {
    let reword = |word: &str| {
        let is_file = word.rsplit_once('.').is_some_and(|(name, ending)| {
            name.len() > 1
                && (1..5).contains(&ending.len())
                && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        });
        match word {
            "me" => "the user".to_owned(),
            "my" => "the user's".to_owned(),
            _ if is_file && !order.contains('`') => code_span(word),
            _ => word.to_owned(),
        }
    };
    without_reference(&order.replace("get me ", "get ").replace("write me ", "write "))
        .split(' ')
        .map(reword)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Drops a closing "for this", which pointed at one occasion.
fn without_reference(order: &str) -> &str {
    let endings = [" for this", " for that", " for it", " for these", " on this", " here"];
    endings.iter().find_map(|ending| order.strip_suffix(ending)).unwrap_or(order)
}

/// `phrase` without the grumble before its instruction, or the reason or aside after it.
fn gist(phrase: &str) -> &str {
    let is_outside_code = |end: &usize| phrase[..*end].matches('`').count().is_multiple_of(2);
    let is_order =
        |text: &str| starts_an_order(&text.split(' ').next().unwrap_or_default().to_lowercase());
    let instruction = [", always ", ", never ", ", no "].iter().find_map(|link| phrase.find(link));
    if let Some(start) = instruction.filter(|start| is_outside_code(start) && !is_order(phrase)) {
        return &phrase[start + 2..];
    }
    let contrasts = |end: &usize| {
        words_of(&phrase[*end..])
            .first()
            .is_some_and(|word| word.negated || word.term == Term::of("use"))
    };
    let asides =
        [", ", " (", " before i ", " so they "].iter().filter_map(|link| phrase.find(link));
    let asides = asides.filter(|end| {
        phrase[..*end].matches(' ').count() > usize::from(phrase[*end..].starts_with(','))
            && is_order(phrase)
            && !contrasts(end)
    });
    let reasons = REASON_LINKS.iter().filter_map(|link| phrase.find(link));
    &phrase[..asides.chain(reasons).filter(is_outside_code).min().unwrap_or(phrase.len())]
}

/// An added order as a note. `forget` finds a session's words by their quotation marks.
pub(crate) fn instruction(order: &str) -> String {
    format!("Do as the user has asked: \"{order}\".")
}

/// The trigger of a skill that the user asks for in any of `phrases`.
pub(crate) fn trigger_for(phrases: &[String]) -> String {
    format!("When the user says {}.", quoted_list(phrases, "or"))
}

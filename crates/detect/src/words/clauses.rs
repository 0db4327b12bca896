//! Cuts a prompt into clauses, and leaves out what was pasted into it.

use super::lead_in::without_lead_in;
use super::lexicon::{NEGATIONS, starts_an_order};
use super::reading::REASON_LINKS;
use super::terms::is_unspaced;

const MOST_CLAUSES: usize = 16;
const LONGEST_CLAUSE: usize = 240;
/// In a long prompt the user's own words stand around the paste, this many lines at each end.
const EDGE_LINES: usize = 5;
const LONGEST_LINE: usize = 2000;

/// Where one order may end and another begin, longest first.
const LINKS: &[&str] = &[
    ", and then ", " and then ", ", and ", ", then ", ", but ", " and ", " then ", ", ", " + ",
    " & ",
];
/// How scripts word a prompt that only checks whether the agent answers.
const PROBES: &[&str] = &[
    "reply with exactly", "reply with the exact", "reply with only", "reply with ok",
    "respond with exactly", "say hello",
];
const PASTE_STARTS: &[char] =
    &['$', '>', '❯', '➜', '[', '{', '}', '<', '#', '|', '+', '⏺', '⎿', '│', '"', '='];

pub(crate) fn split(prompt: &str) -> Vec<String> {
    let opening = prompt[..prompt.floor_char_boundary(LONGEST_CLAUSE)].to_lowercase();
    if PROBES.iter().any(|probe| opening.contains(probe)) {
        return Vec::new();
    }
    let mut in_fence = false;
    let mut lines: Vec<_> = prompt
        .lines()
        .filter(|line| {
            let is_fence = line.trim_start().starts_with("```");
            in_fence ^= is_fence;
            !in_fence && !is_fence && !line.trim().is_empty()
        })
        .collect();
    if lines.len() > 2 * EDGE_LINES {
        lines.drain(EDGE_LINES..lines.len() - EDGE_LINES);
    }
    let mut in_paste = false;
    let typed = lines.into_iter().filter(|line| {
        // Once a paste has begun, only words that address the agent end it.
        in_paste = is_pasted(line) || in_paste && !addresses_agent(without_bullet(line));
        !in_paste
    });
    let sentences = typed.flat_map(|line| {
        sentences(without_bullet(&line[..line.floor_char_boundary(LONGEST_LINE)]))
    });
    let clauses = sentences.flat_map(orders).map(str::trim);
    let prose = clauses.filter(|clause| clause.len() <= LONGEST_CLAUSE && is_prose(clause));
    prose.take(MOST_CLAUSES).map(String::from).collect()
}

fn is_pasted(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_location = first.contains(':')
        && (first.contains(['@', '/']) || first.contains(|c: char| c.is_ascii_digit()));
    let is_report =
        ["error:", "fatal:", "warning:", "traceback"].contains(&first.to_lowercase().as_str());
    line.starts_with("    ")
        || line.starts_with('\t')
        || first.starts_with(PASTE_STARTS)
        || is_report
        || is_location && !first.contains("://")
        || first.ends_with("Error:")
        || line.len() > 40 && !is_prose(line) && !addresses_agent(line)
}

fn addresses_agent(line: &str) -> bool {
    let rest = without_lead_in(line).1;
    let first = rest.split(' ').next().unwrap_or_default().to_lowercase();
    rest.len() < line.len()
        || line.ends_with(['?', '？', '。'])
        || starts_an_order(&first)
        || NEGATIONS.contains(&first.as_str())
        || first == "always"
}

fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let is_bullet = |mark: &str| {
        matches!(mark, "-" | "*" | "•")
            || mark.len() <= 3
                && mark.ends_with(['.', ')'])
                && !mark.starts_with("ok")
                && !mark.starts_with("no")
    };
    line.split_once(' ').filter(|(mark, _)| is_bullet(mark)).map_or(line, |(_, rest)| rest)
}

fn sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let (mut start, mut in_code) = (0, false);
    for (index, c) in line.char_indices() {
        in_code ^= c == '`';
        let end = index + c.len_utf8();
        let (before, after) = (&line[start..index], &line[end..]);
        let ends_here = match c {
            '。' | '！' | '？' | '；' => true,
            '.' => {
                after.starts_with(' ')
                    && !["e.g", "i.e", " vs"].iter().any(|short| before.ends_with(short))
            }
            '\u{1f300}'..='\u{1faff}' | '!' | '?' | ';' => after.starts_with(' '),
            ':' => after.starts_with(' ') && !is_prose(after),
            '-' | '—' => {
                let gives_reason = REASON_LINKS.iter().any(|link| {
                    line[index.saturating_sub(usize::from(before.ends_with(' ')))..]
                        .starts_with(link)
                });
                before.ends_with(' ') && after.starts_with(' ') && !gives_reason
            }
            _ => false,
        };
        if ends_here && !in_code {
            sentences.push(line[start..end].trim_end_matches(['-', '—', ':', ';']));
            start = end;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

/// Splits "commit, then open a PR" in two. A negation keeps what it may cover.
fn orders(sentence: &str) -> Vec<&str> {
    let mut orders = Vec::new();
    let mut start = 0;
    for (index, _) in sentence.match_indices([',', ' ']) {
        let Some(link) =
            LINKS.iter().find(|link| index > start && sentence[index..].starts_with(**link))
        else {
            continue;
        };
        let (left, right) = (&sentence[start..index], &sentence[index + link.len()..]);
        let (lead_in, next) = without_lead_in(right);
        let verb = next
            .split(' ')
            .next()
            .unwrap_or_default()
            .trim_end_matches(['?', '.', ','])
            .to_lowercase();
        let negates = left.split(' ').any(|word| NEGATIONS.contains(&word.to_lowercase().as_str()));
        let stands_alone = !without_lead_in(left).1.is_empty()
            && left.matches('`').count() % 2 == 0
            && !is_condition(left);
        if stands_alone && (lead_in.asks || starts_an_order(&verb) && !negates) {
            orders.push(left);
            start = index + link.len();
        }
    }
    orders.push(&sentence[start..]);
    orders
}

/// "When you are done" belongs to the order after it.
fn is_condition(clause: &str) -> bool {
    let first = without_lead_in(clause).1.split(' ').next().unwrap_or_default().to_lowercase();
    ["after", "before", "if", "once", "when", "whenever"].contains(&first.as_str())
        && !clause.contains(',')
}

/// Mostly words, as opposed to code, logs or data. What stands in backticks counts as one word.
fn is_prose(clause: &str) -> bool {
    let tokens = clause.split('`').step_by(2).flat_map(str::split_whitespace).take(40);
    let (mut plain, mut other) = (0, 0);
    for token in tokens {
        let word = token.trim_matches(|c: char| !c.is_alphanumeric());
        let is_word = word.chars().all(|c| c.is_alphabetic() || "'’-".contains(c))
            || word.contains(is_unspaced);
        match () {
            () if token.contains(['{', '}', '=', '[', '\\', '|']) => other += 3,
            () if word.is_empty() => {}
            () if is_word => plain += 1,
            () => other += 1,
        }
    }
    plain > 0 && plain >= other
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_is_a_clause() {
        let clauses =
            split("Ok, bump the version and tag it. Use tabs, not spaces - it is the style");
        assert_eq!(
            clauses,
            ["Ok, bump the version", "tag it.", "Use tabs, not spaces - it is the style"]
        );
    }

    #[test]
    fn pasted_text_is_left_out() {
        let prompt =
            "why this?\n```\nnever use grep\n```\n$ make\nsrc/a.c:1: always fails\nport=80 host=db";
        assert_eq!(split(prompt), ["why this?"]);
    }
}

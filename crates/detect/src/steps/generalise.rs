//! Writes many uses of one step as a single command line, with slots where they differ.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use patternd_model::{Step, StepKind};

use crate::Checkouts;

/// A value is kept when this share of the uses agree on it.
const AGREEMENT: f64 = 0.6;
const CHOICE_AGREEMENT: f64 = 0.9;

/// Where the uses disagree on one of these, the agent can as well choose for itself.
const OUTPUT_FLAGS: &[&str] = &["--format", "--jq", "--json", "--limit"];

/// One use of a step, as it would be typed.
pub fn command_line(step: &Step) -> String {
    step.variables.iter().chain(&step.words).map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// A step's name, and for a call to a resource such as `orders/12/lines`, its last word.
pub fn identity(step: &Step) -> Cow<'_, str> {
    let resource = step.words.iter().find(|word| {
        word.contains('/') && !word.contains(['.', ' ']) && word.split('/').any(is_number)
    });
    match resource.and_then(|path| path.rsplit('/').find(|part| !is_number(part))) {
        Some(last) => {
            format!("{} {}", step.name, last.split(['?', '"', '\'']).next().unwrap_or(last)).into()
        }
        None => step.name.as_str().into(),
    }
}

/// The commonest shape of `uses`, with paths made relative. Pass one use from each session, so
/// that a retry loop cannot outvote the rest.
pub fn generalise(uses: &[&Step], checkouts: &Checkouts) -> String {
    let mut by_shape = BTreeMap::<Vec<String>, Vec<Vec<String>>>::new();
    for step in uses {
        let words = essential_words(step, checkouts);
        by_shape.entry(words.iter().map(|word| shape(word)).collect()).or_default().push(words);
    }
    let mut spelt = BTreeMap::<String, usize>::new();
    by_shape
        .values()
        .flatten()
        .flatten()
        .for_each(|word| *spelt.entry(word.clone()).or_default() += 1);
    let mut users = BTreeMap::<String, i64>::new();
    for (shape, lines) in &by_shape {
        let options: BTreeSet<_> = shape.iter().filter(|word| !word.is_empty()).collect();
        options
            .into_iter()
            .for_each(|option| *users.entry(option.clone()).or_default() += lines.len() as i64);
    }
    // A real use, with the options that most have and as few others as can be.
    let commonest = by_shape.into_iter().max_by_key(|(shape, lines)| {
        let votes = shape
            .iter()
            .filter_map(|word| users.get(word))
            .map(|users| 2 * users - uses.len() as i64);
        (votes.sum::<i64>(), lines.len(), -(shape.len() as i64))
    });
    let Some((shape, lines)) = commonest else { return String::new() };
    let mut words: Vec<String> = Vec::new();
    for column in 0..shape.len() {
        let values: Vec<_> = lines.iter().map(|line| line[column].as_str()).collect();
        // A flag's value is a choice, and one session that chose otherwise shows it to be open.
        let is_choice =
            words.last().is_some_and(|flag| flag.starts_with("--") && !flag.contains('='));
        let share = if is_choice { CHOICE_AGREEMENT } else { AGREEMENT };
        let is_usual = |word: &str| {
            spelt[word] as f64 >= share * uses.len() as f64
                && words.last().is_none_or(|last| last != "<file>")
        };
        let is_part_of_name =
            |word: &str| uses.iter().any(|step| step.name.split(' ').any(|part| part == word));
        let usual = agreed(&values).filter(|word| {
            is_usual(word) || is_part_of_name(word) || word.starts_with('-') && !word.contains('=')
        });
        let is_passing = |word: &&str| {
            word.split('/').any(is_id)
                && (word.contains('/') || uses.len() == 1 || is_number(word) && word.len() > 3)
        };
        let word = usual
            .filter(|word| !is_passing(word))
            .map_or_else(|| slotted(&values, &words), String::from);
        let only_shapes_output =
            words.last().is_some_and(|flag| OUTPUT_FLAGS.contains(&flag.as_str()));
        if only_shapes_output && word.contains('<') {
            words.pop();
        } else if !word.starts_with('<') || words.last() != Some(&word) {
            words.push(word);
        }
    }
    words.join(" ")
}

/// The step's words, less `-C <checkout>`, which only says where the agent stood.
fn essential_words(step: &Step, checkouts: &Checkouts) -> Vec<String> {
    let all = step.variables.iter().chain(&step.words);
    let mut words: Vec<_> = all.map(|word| checkouts.relative(word).into_owned()).collect();
    let in_checkout = words.windows(2).position(|pair| pair == ["-C", "."]);
    if let Some(start) = in_checkout.filter(|_| step.kind == StepKind::Command) {
        words.drain(start..start + 2);
    }
    words
}

/// What two words must share to fill the same place: a flag or name, or just being an operand.
fn shape(word: &str) -> String {
    match key_of(word) {
        Some(key) => format!("{key}="),
        None if word.starts_with('-') => word.to_owned(),
        None if word.contains('/') && word.split('/').any(is_number) => {
            word.rsplit('/').take(3).map(|part| if is_number(part) { "0" } else { part }).collect()
        }
        None => String::new(),
    }
}

fn key_of(word: &str) -> Option<&str> {
    word.split_once('=').map(|(key, _)| key).filter(|key| !key.contains(['/', ' ', '"', '\'']))
}

/// What stands for `values` where they do not agree.
fn slotted(values: &[&str], before: &[String]) -> String {
    if let Some(key) = key_of(values[0]) {
        let values: Vec<_> = values.iter().map(|word| &word[key.len() + 1..]).collect();
        let is_variable = !key.contains(char::is_lowercase);
        // For a variable any value that worked will do, and is more use than a slot.
        let value = commonest(&values).filter(|_| is_variable).map(|(value, _)| value.to_owned());
        return format!(
            "{key}={}",
            value.unwrap_or_else(|| format!("<{}>", key.trim_matches('-')))
        );
    }
    let flag =
        before.last().and_then(|word| word.strip_prefix("--")).filter(|flag| !flag.is_empty());
    common_path(values)
        .unwrap_or_else(|| slot(values, flag.filter(|flag| !flag.contains('=')), before))
}

/// `repos/shop/pulls/<id>`, or `tmp/jobs/<name>`: paths that differ only in some of their parts.
fn common_path(values: &[&str]) -> Option<String> {
    let paths: Vec<Vec<_>> =
        values.iter().map(|path| path.trim_end_matches('/').split('/').collect()).collect();
    let depth = paths.iter().map(Vec::len).max().filter(|depth| *depth > 2)?;
    let is_resource = paths[0].iter().any(|part| is_id(part));
    let parts = (0..depth).map(|column| {
        let parts: Vec<_> = paths.iter().filter_map(|path| path.get(column).copied()).collect();
        match agreed(&parts) {
            _ if parts.iter().all(|part| is_id(part)) => Some("<id>"),
            Some(part) if is_resource || parts.len() > 1 && column < depth - 1 => Some(part),
            _ => (is_resource || column > 1 && column == depth - 1 && !parts[0].contains('.'))
                .then_some("<name>"),
        }
    });
    let parts = parts.collect::<Option<Vec<_>>>()?;
    // Two ids in one path are told apart by what each belongs to.
    let has_several = parts.iter().filter(|part| **part == "<id>").count() > 1;
    let named = parts.iter().enumerate().map(|(index, part)| match index.checked_sub(1) {
        Some(before) if has_several && *part == "<id>" => {
            format!("<{}-id>", parts[before].trim_end_matches('s').trim_matches(['<', '>']))
        }
        _ => (*part).to_owned(),
    });
    Some(named.collect::<Vec<_>>().join("/"))
}

fn slot(values: &[&str], flag: Option<&str>, before: &[String]) -> String {
    let all = |test: fn(&str) -> bool| values.iter().all(|value| test(value));
    let follows = |words: &[&str]| before.iter().any(|word| words.contains(&word.as_str()));
    let name = match () {
        () if all(is_number) => "number",
        () if all(is_id) => "sha",
        () if all(|value| value.trim_start_matches('v').split('.').take(2).all(is_number)) => {
            "version"
        }
        () if follows(&["install", "add"]) && !follows(&["git"]) && flag.is_none() => "package",
        () if follows(&["git"])
            && follows(&["checkout", "fetch", "merge", "pull", "push", "rebase", "switch"]) =>
        {
            "branch"
        }
        () if all(|value| value.contains("://")) => "url",
        () if values.iter().any(|value| value.contains("..") && !value.contains("/."))
            && follows(&["git"]) =>
        {
            return "<base>...HEAD".into();
        }
        () if all(|value| value.starts_with(['"', '\'']))
            || before.last().is_some_and(|flag| flag == "-q")
                && all(|value| value.starts_with('.')) =>
        {
            return format!("\"<{}>\"", flag.unwrap_or("text"));
        }
        () if all(|value| {
            value.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && !end.contains('/'))
        }) =>
        {
            "file"
        }
        () if flag.is_none() && values.iter().any(|value| value.contains(['/', '.'])) => "path",
        () => flag.unwrap_or("name"),
    };
    let is_remote = name == "branch"
        && values.iter().filter(|value| value.starts_with("origin/")).count() * 2 > values.len();
    format!("{}<{name}>", if is_remote { "origin/" } else { "" })
}

fn agreed<'a>(values: &[&'a str]) -> Option<&'a str> {
    let (value, count) = commonest(values)?;
    (count as f64 >= AGREEMENT * values.len() as f64).then_some(value)
}

fn commonest<'a>(values: &[&'a str]) -> Option<(&'a str, usize)> {
    let count = |value: &'a str| (value, values.iter().filter(|other| **other == value).count());
    let distinct: BTreeSet<_> = values.iter().copied().collect();
    distinct.into_iter().rev().map(count).max_by_key(|(_, count)| *count)
}

/// `orders/<id>/lines` for `orders/12/lines`.
pub(super) fn without_ids(word: &str) -> String {
    let path = word.trim_matches('"').split('?').next().unwrap_or(word);
    path.split('/')
        .map(|part| if is_id(part) { "<id>" } else { part })
        .collect::<Vec<_>>()
        .join("/")
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number or hash that names one pull request, commit or run.
fn is_id(word: &str) -> bool {
    let is_hash = word.len() >= 7
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && word.contains(|c: char| c.is_ascii_digit());
    is_hash || is_number(word) && word.len() > 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::steps::parse;

    fn common(commands: &[&str]) -> String {
        let steps: Vec<_> = commands.iter().flat_map(|command| parse(command)).collect();
        generalise(&steps.iter().collect::<Vec<_>>(), &Checkouts::default())
    }

    #[test]
    fn what_differs_becomes_a_slot() {
        assert_eq!(common(&["pytest -q tests/a.py", "pytest -q tests/b.py"]), "pytest -q <file>");
        assert_eq!(
            common(&["git push -u origin a", "git push -u origin b"]),
            "git push -u origin <branch>"
        );
        assert_eq!(
            common(&["api get shop/orders/12/lines", "api get shop/orders/345/lines"]),
            "api get shop/orders/<id>/lines"
        );
    }

    #[test]
    fn what_agrees_is_kept() {
        assert_eq!(common(&["PORT=81 serve web", "PORT=81 serve web"]), "PORT=81 serve web");
    }
}

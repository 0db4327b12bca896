//! Reads a failure's own lines: its signature, and what sort of trouble it is.

use std::collections::BTreeSet;

use patternd_model::error_line::{after_position, after_shell_name};

/// What a failure's line says about where the trouble lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// The program, skill or tool does not exist.
    Missing,
    /// It needs a password, a login or a terminal.
    NeedsUser,
    /// A sandbox or file permissions forbid it.
    Denied,
    /// zsh refused a pattern that matched nothing.
    UnmatchedGlob,
    /// A `cd` to a folder that is not there.
    WrongFolder,
    /// The program does not know a flag.
    UnknownOption,
    /// A compiler, linter or test found fault with the code.
    Code,
    Other,
}

const OUTLINE_WORDS: usize = 4;

const CAUSES: &[(Cause, &[&str])] = &[
    (Cause::UnmatchedGlob, &["no matches found"]),
    (
        Cause::Missing,
        &["command not found", "unknown skill", "no such tool", "is not recognized as"],
    ),
    (
        Cause::NeedsUser,
        &["password", "terminal is required", "not a tty", "not logged in", "auth login"],
    ),
    (Cause::Denied, &["not permitted", "permission denied", "read-only file system"]),
    (
        Cause::UnknownOption,
        &[
            "unexpected argument", "unknown flag", "unknown option", "illegal option",
            "bad option", "invalid option", "unrecognized option", "unrecognized argument",
        ],
    ),
    (
        Cause::Code,
        &[
            "--- fail", "tests failed", "failing tests", "snapshot", "assert", "syntaxerror",
            "error[e", "error ts", "conflict",
        ],
    ),
];

pub(super) fn classify(line: &str) -> Cause {
    let line = without_shell_prefix(line).to_lowercase();
    let known =
        CAUSES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| line.contains(phrase)));
    match known {
        Some((cause, _)) => *cause,
        None if line.starts_with("cd:") => Cause::WrongFolder,
        None if line.ends_with(": not found") && line.split(' ').count() == 3 => Cause::Missing,
        None if after_position(&line).is_some() || line.starts_with("failed ") => Cause::Code,
        None => Cause::Other,
    }
}

/// The line's words without paths, numbers and prefixes, sorted because shells order them differently.
pub(super) fn signature(line: &str) -> String {
    match classify(line) {
        Cause::UnmatchedGlob => return "no matches found".into(),
        Cause::WrongFolder => return "cd no such folder".into(),
        _ => {}
    }
    if let Some(rule) = lint_rule(line) {
        return format!("check {rule}");
    }
    let text = message(line).to_lowercase();
    let is_variable = |word: &&str| word.contains(['/', '\\']) || is_number_like(word);
    let words = text.split_whitespace().filter(|word| !is_variable(word));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: BTreeSet<_> = words.filter(|word| !word.is_empty() && *word != "command").collect();
    Vec::from_iter(words).join(" ")
}

/// How the line starts, without quoted names, which is shared by failures that are alike but not the same.
pub(super) fn outline(line: &str) -> String {
    let unquoted: Vec<_> =
        message(line).split_whitespace().filter(|word| !word.contains(['\'', '"', '`'])).collect();
    signature(&unquoted[..unquoted.len().min(OUTLINE_WORDS)].join(" "))
}

/// The line as it is worth quoting.
pub(super) fn message(line: &str) -> &str {
    let line = without_shell_prefix(line);
    let line = after_position(line).unwrap_or(line).trim_start_matches(['×', '✖', '✗', ' ']);
    ["error: ", "Error: ", "ERROR: ", "fatal: ", "E   "]
        .iter()
        .find_map(|label| line.strip_prefix(label))
        .unwrap_or(line)
        .trim_start()
}

/// The linter's rule behind a diagnostic that ends in `(rule)` or `[rule]`.
pub(super) fn lint_rule(line: &str) -> Option<&str> {
    let rule = line.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?.1;
    let is_name =
        rule.len() > 2 && rule.chars().all(|c| c.is_ascii_lowercase() || "-_/".contains(c));
    // A linter passes the compiler's errors on under a rule of this name.
    let is_rule = is_name && !rule.contains("type");
    (is_rule && after_position(line).is_some()).then_some(rule)
}

/// A count, a time or a hash, but not a name such as `python3`.
fn is_number_like(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    digits > 2 || word.starts_with(|c: char| c.is_ascii_digit())
}

/// Drops `zsh:1: `, `(eval):4: ` and `/bin/bash: line 1: `.
fn without_shell_prefix(line: &str) -> &str {
    let Some(rest) = after_shell_name(line) else { return line };
    let rest = rest.trim_start().trim_start_matches("eval: ").trim_start_matches("line ");
    rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([':', ' '])
}

/// Whether `line` holds `word` whole.
pub(super) fn names(line: &str, word: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || "-_/.".contains(c);
    word.len() > 1
        && line.match_indices(word).any(|(start, _)| {
            !line[..start].ends_with(is_name) && !line[start + word.len()..].starts_with(is_name)
        })
}

/// Whether `line` holds the end of a variable's name, as "cache" does for `PIP_CACHE`.
pub(super) fn is_hinted_at(variable: &str, line: &str) -> bool {
    let ending = variable.get(variable.len().saturating_sub(5)..).unwrap_or(variable);
    line.to_lowercase().contains(&ending.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shell_gives_one_signature_for_a_missing_program() {
        let lines = [
            "zsh:1: command not found: jq",
            "(eval):4: command not found: jq",
            "/bin/bash: line 1: jq: command not found",
            "sh: 1: jq: not found",
        ];
        assert!(
            lines
                .iter()
                .all(|line| signature(line) == "found jq not" && classify(line) == Cause::Missing)
        );
    }

    #[test]
    fn paths_and_numbers_do_not_split_a_signature() {
        assert_eq!(signature("open /a/b: busy after 3s"), signature("open /c: busy after 12s"));
        assert_ne!(signature("KeyError: 'sku'"), signature("KeyError: 'price'"));
    }
}

//! Rewrites a command so that it holds no marker, and a shell still reads it the same way.

use patternd_model::Form;

use super::{ROLE_TAG, is_hidden};
use crate::static_regex;

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Single,
    Double,
    /// `$'…'`
    Escapes,
    /// `$(…)`, where quoting starts afresh.
    Parentheses,
    Backticks,
}

impl Quoting {
    /// What ends this quoting, and what starts it again.
    fn close_and_open(self) -> (&'static str, &'static str) {
        match self {
            Self::Single => ("'", "'"),
            Self::Double => ("\"", "\""),
            Self::Escapes => ("'", "$'"),
            Self::Bare | Self::Parentheses | Self::Backticks => ("", ""),
        }
    }

    fn is_bare(self) -> bool {
        self.close_and_open().0.is_empty()
    }
}

pub(super) fn requote(command: &str, form: Form) -> String {
    break_markers(&on_one_line(command), form)
}

/// Spells out line breaks and hidden characters.
fn on_one_line(command: &str) -> String {
    let mut out = String::with_capacity(command.len());
    for Letter { c, quoting, escaped, .. } in letters(&command.replace("\r\n", "\n")) {
        if c != '\n' && !is_hidden(c) {
            out.push(c);
            continue;
        }
        if escaped && (c == '\n' || quoting.is_bare()) {
            out.pop();
        } else if escaped {
            out.push('\\');
        }
        match c {
            '\n' if escaped => {}
            '\n' if quoting.is_bare() => {
                let continues = out.trim_end().ends_with(['|', '&', ';', '(', '{']);
                out.push_str(if continues { " " } else { "; " });
            }
            _ => {
                let (close, open) = quoting.close_and_open();
                let bytes = c.to_string().into_bytes();
                let spelled: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
                out.push_str(&format!("{close}$'{spelled}'{open}"));
            }
        }
    }
    out
}

fn break_markers(command: &str, form: Form) -> String {
    let variable = static_regex!(r"^\$(?:\d|ARGUMENTS(?-u:\w)*)");
    let claude = static_regex!(r"^\$\{(CLAUDE_(?-u:\w)*)\}");
    let splits_after_first = static_regex!(&format!(
        r"^(?:!`|{ROLE_TAG}|\$(?:\d|ARGUMENTS|\{{CLAUDE_\w*\}})|(?i:ultrathink))"
    ));
    let mut out = String::with_capacity(command.len());
    let mut done = 0;
    for Letter { c, at, quoting, escaped } in letters(command) {
        if at < done {
            continue;
        }
        let (before, rest) = command.split_at(at);
        let expands = c == '$' && !escaped && (quoting.is_bare() || quoting == Quoting::Double);
        let (close, open) = quoting.close_and_open();
        let nothing = || if quoting.is_bare() { "''".to_owned() } else { format!("{close}{open}") };

        let plain = |name: &&str| !name.to_lowercase().contains("ultrathink");
        let matched = |regex: &regex::Regex| regex.find(rest).map(|m| m.as_str()).filter(plain);
        if expands && let Some(token) = matched(variable) {
            out.push_str(&format!("${{{}}}", &token[1..]));
            done = at + token.len();
            continue;
        }
        if expands && let Some(token) = matched(claude) {
            out.push_str(&format!("{}-}}", &token[..token.len() - 1]));
            done = at + token.len();
            continue;
        }
        // A code span keeps a rule from importing a file, but not a skill from attaching one.
        let attaches = c == '@' && form == Form::Skill && before.ends_with(char::is_whitespace);
        if attaches && quoting.is_bare() {
            out.push('\\');
        } else if attaches
            || (c == '>' && before.ends_with("--"))
            || (c == '!' && before.ends_with("```"))
            || (rest.starts_with("--") && before.ends_with("<!"))
        {
            out.push_str(&nothing());
        }
        out.push(c);
        if "!<$uU".contains(c) && splits_after_first.is_match(rest) {
            out.push_str(&nothing());
        }
    }
    out
}

/// A character, with the quoting in force just before it.
struct Letter {
    c: char,
    at: usize,
    quoting: Quoting,
    escaped: bool,
}

fn letters(command: &str) -> Vec<Letter> {
    use Quoting::*;

    let mut open = Vec::new();
    let (mut escaped, mut after_dollar) = (false, false);
    let mut letters = Vec::new();
    for (at, c) in command.char_indices() {
        let quoting = open.last().copied().unwrap_or(Bare);
        letters.push(Letter { c, at, quoting, escaped });
        match (quoting, c) {
            _ if escaped => {}
            (Single | Escapes, '\'') | (Double, '"') | (Parentheses, ')') | (Backticks, '`') => {
                open.pop();
            }
            (Single | Escapes, _) | (Double, '\'') => {}
            (_, '\'') => open.push(if after_dollar { Escapes } else { Single }),
            (_, '"') => open.push(Double),
            (_, '`') => open.push(Backticks),
            (_, '(') if after_dollar || quoting == Parentheses => open.push(Parentheses),
            _ => {}
        }
        after_dollar = c == '$' && !escaped;
        escaped = c == '\\' && !escaped && quoting != Single;
    }
    letters
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    fn output_of(command: &str) -> Vec<u8> {
        let mut shell = Command::new("/bin/sh");
        shell.env_clear().env("ARGUMENTS", "all").env("CLAUDE_SESSION_ID", "s1");
        let output = shell.args(["-c", command, "name", "first"]).output().unwrap();
        assert!(output.status.success(), "{command}");
        output.stdout
    }

    #[test]
    fn a_shell_reads_the_rewritten_command_as_it_did_the_original() {
        for command in [
            r#"echo $1 "$1" '$1' \$1 "\$1" $10 $0"#,
            r#"echo "$(echo '{print $1}' "$1")" "`echo '$1'`""#,
            r#"echo $ARGUMENTS "$ARGUMENTS[0]" '$ARGUMENTS' $ARGUMENTS_X."#,
            r#"echo ${CLAUDE_SESSION_ID} "${CLAUDE_SESSION_ID}" '${CLAUDE_SESSION_ID}'"#,
            r#"echo hi!`echo there` '!`x`' "!`echo y`" '```!'"#,
            r#"echo @file 'a @b' "a @b" '<!-- x -->' "<system>" ultrathink"#,
            "echo a \\\n b &&\n echo c\necho d",
        ] {
            let rewritten = requote(command, Form::Skill);
            assert_ne!(rewritten, command);
            assert_eq!(output_of(&rewritten), output_of(command), "{rewritten}");
        }
    }

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(requote("printf '\x1b[2J'", Form::Rule), r"printf ''$'\x1b''[2J'");
        assert_eq!(requote("echo \"a\nb\"", Form::Rule), r#"echo "a"$'\x0a'"b""#);
    }
}
